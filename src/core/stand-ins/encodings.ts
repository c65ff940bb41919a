// What stands in for the library of encodings. Its tables take 100 kB gzipped, and every platform has its own.
import { quote, WrapsmithError } from '../../syntax/problem.js';

export { labelToName, normalizeEncoding } from '@exodus/bytes/encoding-browser.js';

export class TextDecoder extends globalThis.TextDecoder {
  /** Unless it is told to stream, Node.js 20 reads windows-1252 as Latin-1. */
  override decode(bytes: Uint8Array): string {
    return super.decode(bytes, { stream: true }) + super.decode();
  }
}

const MULTI_BYTE = /^(?:big5|euc-|gb|shift_jis)/;
const tables = new Map<string, Map<string, number[]>>();

/** Platforms can only decode, so each sequence of one or two bytes is tried. The standard's encoders avoid some. */
function tableOf(encoding: string): Map<string, number[]> {
  const table = new Map<string, number[]>();
  const decoder = new TextDecoder(encoding);
  const add = (...bytes: number[]): void => {
    const character = decoder.decode(Uint8Array.from(bytes));
    if (character !== '\uFFFD' && !table.has(character)) table.set(character, bytes);
  };
  for (let lead = encoding === 'big5' ? 0xa1 : 0x80; lead <= 0xff; lead++) {
    if (encoding === 'shift_jis' && lead >= 0xed && lead <= 0xef) continue;
    if (encoding !== 'gb18030') add(lead);
    if (MULTI_BYTE.test(encoding)) for (let trail = 0x40; trail < 0xff; trail++) add(lead, trail);
  }
  return table;
}

function bytesFor(character: string, encoding: string): number[] | undefined {
  if (encoding === 'utf-8' || character < '\x80') return [...new TextEncoder().encode(character)];
  if (!tables.has(encoding)) tables.set(encoding, tableOf(encoding));
  const bytes = tables.get(encoding)!.get(character);
  if (bytes || (encoding !== 'gb18030' && encoding !== 'iso-2022-jp')) return bytes;
  const cause = `wrapsmith/core cannot write ${quote(character)} into an address in ${encoding}`;
  throw new WrapsmithError({ code: 'unknown-encoding', cause, remedy: 'Use the main library for this page' });
}

/** "Percent-encode after encoding" of the URL standard. `encoding` is a name in lower case. */
export function percentEncodeAfterEncoding(encoding: string, text: string, escaped: string, asPlus = false): string {
  const written = (byte: number): string => {
    const character = String.fromCharCode(byte);
    if (asPlus && character === ' ') return '+';
    const isPlain = character >= ' ' && character <= '~' && !escaped.includes(character);
    return isPlain ? character : `%${byte.toString(16).toUpperCase().padStart(2, '0')}`;
  };
  return Array.from(
    text,
    (character) => bytesFor(character, encoding)?.map(written).join('') ?? `%26%23${character.codePointAt(0)}%3B`,
  ).join('');
}
