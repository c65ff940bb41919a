// How a value is written into each part of a request, so that it stays a value.
import type { PageRequest } from './request.js';

export type Encode = (text: string) => string;

export const FORM_TYPE = 'application/x-www-form-urlencoded';

/** For a header, where a line break would start another header. */
export const oneLine: Encode = (text) => text.replace(/\p{Cc}+/gu, ' ');

export function encoderForBody(contentType = ''): Encode {
  if (contentType.startsWith(FORM_TYPE)) return encodeURIComponent;
  if (contentType.includes('json')) return (text) => JSON.stringify(text).slice(1, -1);
  if (contentType.includes('xml')) return (text) => text.replace(/[<>&"']/g, (sign) => `&#${sign.charCodeAt(0)};`);
  return String;
}

/** Changes the address, each header and the body. `change` is told how values are encoded there. */
export function mapTexts(request: PageRequest, change: (text: string, encode: Encode) => string): PageRequest {
  const { url, headers, body } = request;
  return {
    ...request,
    url: change(url, encodeURIComponent),
    ...(headers && {
      headers: Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, change(value, oneLine)])),
    }),
    ...(body !== undefined && { body: change(body, encoderForBody(headers?.['content-type'])) }),
  };
}
