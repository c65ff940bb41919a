// Finds the records of a WARC file by their places, so that any thread or machine can read one without the others.
import { createReadStream, createWriteStream, fstatSync, openSync, readSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { constants, crc32, createInflateRaw, inflateRawSync } from 'node:zlib';
import { AsyncIterReader, WARCParser, type WARCRecord } from 'warcio';
import { GZIP, gzipHeaderLength, isGzipAt, isTooLarge, type Inflated } from '../web/unpack.js';

export interface OpenFile {
  readonly path: string;
  readonly descriptor: number;
  readonly size: number;
}

interface Span {
  readonly start: number;
  readonly end: number;
}

/** A gzip member that is large, or holds several records, and the file that it was unpacked to. */
export type Bundle = Span & { readonly kind: 'bundle'; readonly unpacked: string; readonly isCut: boolean };

export type Stretch =
  Bundle | (Span & ({ readonly kind: 'record'; readonly record: WARCRecord } | { readonly kind: 'damage' }));

type Unpack = (start: number) => Promise<Bundle>;

const HEAD_BYTES = 64 * 1024;
const LARGEST_MEMBER_IN_MEMORY = 8 * 1024 * 1024;
const ROOMS_FOR_A_MEMBER = [256 * 1024, 4 * 1024 * 1024];
const BLANK_LINE = '\r\n\r\n';
const GZIP_START = Buffer.from([0x1f, 0x8b, 8]);
const RECORD_START = Buffer.from('WARC/');

export function openFile(path: string): OpenFile {
  const descriptor = openSync(path, 'r');
  return { path, descriptor, size: fstatSync(descriptor).size };
}

export function bytesAt({ descriptor, size }: OpenFile, start: number, length: number): Buffer {
  const bytes = Buffer.allocUnsafe(Math.max(0, Math.min(length, size - start)));
  return bytes.subarray(0, readSync(descriptor, bytes, 0, bytes.length, start));
}

/** A record and its whole length, from bytes that hold at least its headers. */
export async function recordIn(bytes: Buffer): Promise<{ record: WARCRecord; length: number }> {
  const headerEnd = bytes.indexOf(BLANK_LINE);
  const isRecord = headerEnd > 0 && startsRecord(bytes);
  const record = isRecord ? await WARCParser.parse(new AsyncIterReader([bytes], null)) : null;
  if (!record || !/^\d+$/.test(record.warcHeader('content-length') ?? '')) throw new Error('no record starts here');
  return { record, length: headerEnd + BLANK_LINE.length + record.warcContentLength };
}

/** The library reads on past damage without a word, or for ever. So each record's bounds are checked here first. */
export async function* stretchesOf(file: OpenFile, unpack?: Unpack): AsyncGenerator<Stretch> {
  const isPacked = isGzipAt(bytesAt(file, 0, 2), 0) || (/\.gz$/i.test(file.path) && !startsRecord(bytesAt(file, 0, 8)));
  let damagedFrom: number | undefined;
  for (let start = 0; (start = afterPadding(file, start)) < file.size;) {
    const stretch = await (isPacked && unpack ? memberAt(file, start, unpack) : recordAt(file, start)).catch(asDamage);
    if (!stretch) {
      damagedFrom ??= start;
      start = search(file, isPacked ? GZIP_START : RECORD_START, start + 1);
      continue;
    }
    if (damagedFrom !== undefined) yield { kind: 'damage', start: damagedFrom, end: start };
    damagedFrom = stretch.kind === 'bundle' && stretch.isCut ? start : undefined;
    yield stretch;
    start = stretch.end;
  }
  if (damagedFrom !== undefined) yield { kind: 'damage', start: damagedFrom, end: file.size };
}

/** A full disk is no fault of the archive's. */
function asDamage(error: unknown): undefined {
  if (error instanceof Error && 'syscall' in error) throw error;
  return undefined;
}

const startsRecord = (bytes: Buffer): boolean => bytes.subarray(0, RECORD_START.length).equals(RECORD_START);
const isPadding = (byte: number): boolean => byte === 0x0d || byte === 0x0a || byte === 0;

function afterPadding(file: OpenFile, from: number): number {
  for (let start = from, length = 16; start < file.size; start += length, length = HEAD_BYTES) {
    const at = bytesAt(file, start, length).findIndex((byte) => !isPadding(byte));
    if (at >= 0) return start + at;
  }
  return file.size;
}

function search(file: OpenFile, wanted: Buffer, from: number): number {
  for (let start = from; start < file.size; start += HEAD_BYTES) {
    const at = bytesAt(file, start, HEAD_BYTES + wanted.length).indexOf(wanted);
    if (at >= 0) return start + at;
  }
  return file.size;
}

async function recordAt(file: OpenFile, start: number): Promise<Stretch> {
  const { record, length } = await recordIn(bytesAt(file, start, HEAD_BYTES));
  const end = start + length;
  const after = bytesAt(file, end, BLANK_LINE.length).toString();
  if (end > file.size || !BLANK_LINE.startsWith(after)) throw new Error('the length is wrong');
  return { kind: 'record', record, start, end };
}

async function memberAt(file: OpenFile, start: number, unpack: Unpack): Promise<Stretch> {
  for (const room of ROOMS_FOR_A_MEMBER) {
    const member = inflated(bytesAt(file, start, room));
    if (!member) continue;
    const { record, length } = await recordIn(member.bytes);
    if (length > member.bytes.length) throw new Error('the length is wrong');
    if (!member.bytes.subarray(length).every(isPadding)) break;
    return { kind: 'record', record, start, end: start + member.length };
  }
  return unpack(start);
}

/** The gzip member at the start of `packed`, unless it goes on beyond, or is too large to hold. */
function inflated(packed: Buffer): { bytes: Buffer; length: number } | undefined {
  if (!isGzipAt(packed, 0)) throw new Error('no member starts here');
  const header = gzipHeaderLength(packed);
  try {
    const options = { info: true, maxOutputLength: LARGEST_MEMBER_IN_MEMORY, chunkSize: 2 * HEAD_BYTES };
    const { buffer: bytes, engine } = inflateRawSync(packed.subarray(header), options) as unknown as Inflated;
    const end = header + engine.bytesWritten;
    if (end + GZIP.trailerBytes > packed.length) return undefined;
    if (packed.readUInt32LE(end) !== crc32(bytes)) throw new Error('the checksum is wrong');
    return { bytes, length: end + GZIP.trailerBytes };
  } catch (error) {
    if (isCutOff(error) || isTooLarge(error)) return undefined;
    throw error;
  }
}

const isCutOff = (error: unknown): boolean => (error as NodeJS.ErrnoException).code === 'Z_BUF_ERROR';

/** Unpacks the gzip member at `start` into a file. What comes before a cut is sound, but other damage may be anywhere. */
export async function unpackMember(file: OpenFile, start: number, unpacked: string): Promise<Bundle> {
  const dataStart = start + gzipHeaderLength(bytesAt(file, start, HEAD_BYTES));
  const inflater = createInflateRaw({ chunkSize: HEAD_BYTES, finishFlush: constants.Z_SYNC_FLUSH });
  const input = createReadStream(file.path, { start: dataStart });
  let checksum = 0;
  async function* summed(): AsyncGenerator<Buffer> {
    for await (const chunk of input.on('error', (error) => inflater.destroy(error)).pipe(inflater)) {
      checksum = crc32(chunk as Buffer, checksum);
      yield chunk as Buffer;
    }
  }
  await pipeline(summed, createWriteStream(unpacked)).finally(() => input.destroy());
  const end = dataStart + inflater.bytesWritten + GZIP.trailerBytes;
  if (end > file.size)
    return { kind: 'bundle', start, end: search(file, GZIP_START, start + 1), unpacked, isCut: true };
  if (bytesAt(file, end - GZIP.trailerBytes, 4).readUInt32LE() !== checksum) throw new Error('the checksum is wrong');
  return { kind: 'bundle', start, end, unpacked, isCut: false };
}
