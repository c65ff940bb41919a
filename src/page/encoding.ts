// Character encodings as the WHATWG standards have them: of pages, and of what a page sends back to its site.
import { normalizeEncoding, TextDecoder } from '@exodus/bytes/encoding.js';
import { percentEncodeAfterEncoding } from '@exodus/bytes/whatwg.js';
import { ResultType, Sniffer } from 'encoding-sniffer/sniffer';
import { bytesOf, isAscii, isUtf8, type Bytes } from '../syntax/platform.js';
import { quote, UsageError } from '../syntax/problem.js';
import { keepAlive } from './memory.js';
import { kindOf, SNIFFED_LENGTH } from './page-kind.js';

const SNIFFING_STEP = 128;
const BYTE_ORDER_MARK = [0xef, 0xbb, 0xbf];
/** The encodings in which bytes below 128 may mean something else than in ASCII. */
const UNLIKE_ASCII = /^(?:UTF-16|ISO-2022|replacement)/i;
/** What the URL standard escapes besides control characters and all that is not ASCII. */
const ESCAPED_IN_QUERY = ` "#'<>`;
const ESCAPED_IN_FORM = ' !"#$%&\'()+,/:;<=>?@[\\]^`{|}~';

export interface Decoded {
  /** Bytes that are sound UTF-8 already stay bytes, since the HTML parser reads those. */
  readonly content: Bytes | string;
  readonly encoding: string;
}

function checkEncoding(name: string): void {
  if (normalizeEncoding(name)) return;
  throw new UsageError({
    code: 'unknown-encoding',
    cause: `there is no encoding ${quote(name)}`,
    remedy: 'Name one that browsers know, such as utf-8, windows-1252 or shift_jis',
  });
}

/** How far a `<meta>` counts that is not at the start. A browser heeds one anywhere in the head of HTML. */
function reachOfDeclaration(bytes: Bytes, contentType: string, source: string): number {
  if ((kindOf(bytes.toString('latin1', 0, SNIFFED_LENGTH), contentType, source) ?? 'html') !== 'html') return 0;
  let body = bytes.indexOf('<body');
  if (body < 0) body = bytes.indexOf('<BODY');
  const head = bytes.toString('latin1', 0, body < 0 ? bytes.length : body);
  // The sniffer is slow, so it is spared a head that cannot declare anything.
  return /<meta[^<>]*charset/i.test(head) ? head.length : 0;
}

/** Decodes a page as a browser does, with UTF-8 as the default. */
export function decode(input: Uint8Array, contentType = '', userEncoding?: string, source = ''): Decoded {
  const bytes = bytesOf(input);
  if (userEncoding) checkEncoding(userEncoding);
  const sniffer = new Sniffer({
    // JSON may only quote a `<meta>`.
    maxBytes: /^\s*[[{]/.test(bytes.toString('latin1', 0, SNIFFING_STEP)) ? BYTE_ORDER_MARK.length : Infinity,
    userEncoding,
    transportLayerEncodingLabel: /charset\s*=\s*["']?([^\s"';]+)/i.exec(contentType)?.[1],
    defaultEncoding: 'utf-8',
  });
  // The sniffer looks for each tag with `indexOf`, which on a Buffer is a call into C++.
  const plain = new Uint8Array(input.buffer, input.byteOffset, input.length);
  // The first step finds a byte order mark. After that, nothing outranks a header or the first `<meta>`.
  for (let at = 0, reach = SNIFFED_LENGTH; at === 0 || (at < reach && sniffer.resultType > ResultType.META_TAG);) {
    sniffer.write(plain.subarray(at, (at = Math.min(reach, Math.max(2 * at, SNIFFING_STEP)))));
    if (at === SNIFFED_LENGTH) reach = reachOfDeclaration(bytes, contentType, source);
  }
  keepAlive('encoding', sniffer, 0);
  const { encoding } = sniffer;
  const isSound = /^utf-8$/i.test(encoding) ? isUtf8(bytes) : isAscii(bytes) && !UNLIKE_ASCII.test(encoding);
  if (!isSound)
    return { content: encoding === 'replacement' ? '\uFFFD' : new TextDecoder(encoding).decode(bytes), encoding };
  const hasMark = BYTE_ORDER_MARK.every((byte, index) => bytes[index] === byte);
  return { content: hasMark ? bytes.subarray(BYTE_ORDER_MARK.length) : bytes, encoding };
}

/**
 * The encoding in which to send text, for the first of these labels that names one. Nothing stands for UTF-8, which is
 * also what a page in UTF-16 sends.
 */
export function outputEncodingOf(...labels: readonly (string | undefined)[]): string | undefined {
  const name = labels.map((label) => label && normalizeEncoding(label)).find(Boolean);
  return name && !/^(?:utf-|replacement)/.test(name) ? name : undefined;
}

// In these three, a character that the encoding lacks is sent as `&#NUMBER;`.

export function encodeQuery(query: string, encoding: string): string {
  return percentEncodeAfterEncoding(encoding, query, ESCAPED_IN_QUERY);
}

export function encodeFormValue(text: string, encoding = 'utf-8'): string {
  return percentEncodeAfterEncoding(encoding, text, ESCAPED_IN_FORM, true);
}

export function encodeText(text: string, encoding: string): Uint8Array {
  const pieces = percentEncodeAfterEncoding(encoding, text, '%').match(/%..|./g) ?? [];
  return Uint8Array.from(pieces, (piece) => (piece.length > 1 ? parseInt(piece.slice(1), 16) : piece.charCodeAt(0)));
}
