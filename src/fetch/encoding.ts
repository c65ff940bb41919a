// How a value is written into each part of a request, so that it stays a value.
import { encodeFormValue } from '../page/encoding.js';
import type { PageRequest } from './request.js';

export type Encode = (text: string) => string;

export const FORM_TYPE = 'application/x-www-form-urlencoded';

/** For a header, where a line break would start another header. */
export const oneLine: Encode = (text) => text.replace(/\p{Cc}+/gu, ' ');

function encoderForAddress(encoding?: string): Encode {
  return encoding ? (text) => encodeFormValue(text, encoding) : encodeURIComponent;
}

export function encoderForBody(contentType = '', encoding?: string): Encode {
  if (contentType.startsWith(FORM_TYPE)) return encoderForAddress(encoding);
  if (contentType.includes('json')) return (text) => JSON.stringify(text).slice(1, -1);
  if (contentType.includes('xml'))
    return (text) => text.replace(/[<>&"']/g, (character) => `&#${character.charCodeAt(0)};`);
  return String;
}

/** Changes the address, each header and the body. `change` is told how values are encoded there. */
export function mapTexts(request: PageRequest, change: (text: string, encode: Encode) => string): PageRequest {
  const { url, headers, body, encoding } = request;
  return {
    ...request,
    url: change(url, encoderForAddress(encoding)),
    ...(headers && {
      headers: Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, change(value, oneLine)])),
    }),
    ...(body !== undefined && { body: change(body, encoderForBody(headers?.['content-type'], encoding)) }),
  };
}
