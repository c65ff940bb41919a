import { isAscii, isUtf8 } from 'node:buffer';
import { decodeBuffer } from 'encoding-sniffer';
import { ResultType, Sniffer } from 'encoding-sniffer/sniffer';
import { quote, UsageError } from '../syntax/problem.js';
import { keepSpecimen } from './memory.js';
import { SNIFFED_LENGTH } from './page-kind.js';

const SNIFFING_STEP = 128;
const BYTE_ORDER_MARK = Buffer.from('\uFEFF');
/** The encodings in which bytes below 128 may mean something else than in ASCII. */
const UNLIKE_ASCII = /^(?:UTF-16|ISO-2022|replacement)/i;

function checkEncoding(name: string): void {
  if (new Sniffer({ userEncoding: name }).resultType === ResultType.PASSED) return;
  throw new UsageError({
    code: 'unknown-encoding',
    cause: `there is no encoding ${quote(name)}`,
    remedy: 'Name one that browsers know, such as utf-8, windows-1252 or shift_jis',
  });
}

/**
 * Decodes a page as a browser does, with UTF-8 as the default. Bytes that are sound UTF-8 already stay bytes, since
 * the HTML parser reads those.
 */
export function decode(input: Uint8Array, contentType = '', userEncoding?: string): Buffer | string {
  const bytes = Buffer.from(input.buffer, input.byteOffset, input.length);
  if (userEncoding) checkEncoding(userEncoding);
  const sniffer = new Sniffer({
    userEncoding,
    transportLayerEncodingLabel: /charset\s*=\s*["']?([^\s"';]+)/i.exec(contentType)?.[1],
    defaultEncoding: 'utf-8',
  });
  // The first step finds a byte order mark. After that, nothing outranks a header or the first `<meta>`.
  for (let at = 0; at === 0 || (at < SNIFFED_LENGTH && sniffer.resultType > ResultType.META_TAG); at += SNIFFING_STEP) {
    sniffer.write(bytes.subarray(at, at + SNIFFING_STEP));
  }
  keepSpecimen('encoding', sniffer, 0);
  const { encoding } = sniffer;
  const isSound = /^utf-8$/i.test(encoding) ? isUtf8(bytes) : isAscii(bytes) && !UNLIKE_ASCII.test(encoding);
  if (!isSound) return decodeBuffer(bytes, { userEncoding: encoding });
  const hasMark = BYTE_ORDER_MARK.every((byte, index) => bytes[index] === byte);
  return hasMark ? bytes.subarray(BYTE_ORDER_MARK.length) : bytes;
}
