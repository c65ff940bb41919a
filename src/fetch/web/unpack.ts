// Undoes the Content-Encoding of a body.
import { promisify } from 'node:util';
import { brotliDecompress, crc32, gunzip, inflate, inflateRaw, inflateRawSync, type ZlibOptions } from 'node:zlib';
import { pageTooLarge } from '../../page/limits.js';
import { WrapsmithError } from '../../syntax/problem.js';

type Decoder = (bytes: Buffer, options: ZlibOptions) => Promise<Buffer>;

/** What zlib gives with the option `info`. */
export interface Inflated {
  readonly buffer: Buffer;
  readonly engine: { readonly bytesWritten: number };
}

const UNPACKED_CHUNK_BYTES = 128 * 1024;
/** RFC 1952, section 2.3. */
export const GZIP = { headerBytes: 10, trailerBytes: 8, hasCrc: 2, hasExtra: 4, hasName: 8, hasComment: 16 };

export async function unpack(packed: Buffer, encodings: string, maxBytes: number): Promise<Buffer> {
  let bytes = packed;
  for (const encoding of encodings
    .toLowerCase()
    .split(/\s*,\s*/)
    .reverse()) {
    const undo = bytes.length > 0 && decoderOf(encoding, bytes);
    if (!undo) continue;
    bytes = await undo(bytes, { maxOutputLength: maxBytes, chunkSize: UNPACKED_CHUNK_BYTES }).catch(
      (error: unknown) => {
        if (isTooLarge(error)) throw pageTooLarge(maxBytes);
        const cause = `the ${encoding} data that the site sent is damaged`;
        throw new WrapsmithError({
          code: 'connection',
          cause,
          remedy: "Ask for none with -H 'Accept-Encoding: identity'",
        });
      },
    );
  }
  return bytes;
}

export const isTooLarge = (error: unknown): boolean => (error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE';

function decoderOf(encoding: string, bytes: Buffer): Decoder | undefined {
  if (encoding === 'gzip' || encoding === 'x-gzip') return gunzipLeniently;
  if (encoding === 'br') return promisify(brotliDecompress);
  // Servers disagree on whether deflate has zlib's header.
  if (encoding === 'deflate') return promisify((bytes[0]! & 0x0f) === 8 ? inflate : inflateRaw);
  return undefined;
}

/** Scripts often print something after their packed output, or leave out its trailer. zlib refuses both, and browsers neither. */
async function gunzipLeniently(bytes: Buffer, options: ZlibOptions): Promise<Buffer> {
  try {
    return await promisify(gunzip)(bytes, options);
  } catch (error) {
    if (isTooLarge(error) || !isGzipAt(bytes, 0)) throw error;
    const start = gzipHeaderLength(bytes);
    const unpacked = inflateRawSync(bytes.subarray(start), { ...options, info: true });
    const { buffer, engine } = unpacked as unknown as Inflated;
    const end = start + engine.bytesWritten;
    const isDamaged = end + GZIP.trailerBytes <= bytes.length && bytes.readUInt32LE(end) !== crc32(buffer);
    // A further member is more of the page, which must not be dropped.
    if (isDamaged || isGzipAt(bytes, end + GZIP.trailerBytes)) throw error;
    return buffer;
  }
}

export const isGzipAt = (bytes: Buffer, at: number): boolean => bytes[at] === 0x1f && bytes[at + 1] === 0x8b;

export function gzipHeaderLength(bytes: Buffer): number {
  const flags = bytes[3]!;
  let at = GZIP.headerBytes;
  if (flags & GZIP.hasExtra) at += 2 + bytes.readUInt16LE(at);
  for (const text of [GZIP.hasName, GZIP.hasComment]) if (flags & text) at = bytes.indexOf(0, at) + 1;
  return flags & GZIP.hasCrc ? at + 2 : at;
}
