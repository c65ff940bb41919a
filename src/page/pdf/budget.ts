// Holds pdf.js to the limits of a page, by counting the bytes that it unpacks and parses.
import { brotliDecompressSync, inflateSync } from 'node:zlib';
import { WrapsmithError } from '../../syntax/problem.js';
import { DEFAULT_LIMITS, type Limits, withTimeLimit } from '../limits.js';
import { type DecodeStream, internals } from './pdfjs.js';

/** The drawing of a page takes memory in proportion to its length. */
const DRAWING_BYTES_PER_NODE = 4;
const BYTES_BETWEEN_CHECKS = 65_536;

/** What one document may still use. pdf.js swallows errors, so the first excess is kept and thrown again and again. */
export class Budget {
  readonly limits: Limits;
  private readonly deadline: number;
  /** The size of each stream, which counts once however many pages use it. */
  private readonly sizes = new Map<string, number>();
  private unpacked = 0;
  private heldForPage = 0;
  private parsedForPage = 0;
  private excess: WrapsmithError | undefined;

  constructor(limits: Partial<Limits> = {}) {
    const { maxPageBytes, maxNodes, maxSeconds } = DEFAULT_LIMITS;
    this.limits = {
      ...DEFAULT_LIMITS,
      maxPageBytes: limits.maxPageBytes ?? maxPageBytes,
      maxNodes: limits.maxNodes ?? maxNodes,
      maxSeconds: limits.maxSeconds ?? maxSeconds,
    };
    this.deadline = performance.now() + this.limits.maxSeconds * 1000;
  }

  /** Throws if a limit has been passed. */
  check(): void {
    if (performance.now() > this.deadline) this.excess ??= this.tooSlow();
    if (this.excess) throw this.excess;
  }

  startPage(): void {
    this.heldForPage = this.parsedForPage = 0;
  }

  /** Runs synchronous work in the time that is left. */
  inTime<T>(work: () => T): T {
    try {
      return withTimeLimit((this.deadline - performance.now()) / 1000, '', work);
    } catch (error) {
      throw error instanceof WrapsmithError && error.problem.code === 'too-slow' ? this.tooSlow() : error;
    }
  }

  /** A stream has grown to `size`. One that `isHeld` stays in memory until its page is read. */
  countUnpacked({ dict }: DecodeStream, size: number, isHeld = false): void {
    const known = dict?.objId === undefined ? Infinity : (this.sizes.get(dict.objId) ?? 0);
    if (size > known) this.sizes.set(dict!.objId!, size);
    this.unpacked += Math.max(0, size - known);
    if (isHeld) this.heldForPage += size;
    const { maxPageBytes } = this.limits;
    if (Math.max(size, this.unpacked, this.heldForPage) > maxPageBytes) {
      const cause = `the PDF unpacks to more than the limit of ${maxPageBytes / 1e6} MB`;
      this.excess ??= new WrapsmithError({ code: 'page-too-large', cause, remedy: 'Raise it with --max-page-size' });
    }
    this.check();
  }

  countParsed(bytes: number): void {
    this.parsedForPage += bytes;
    const most = this.limits.maxNodes * DRAWING_BYTES_PER_NODE;
    if (this.parsedForPage > most) {
      const cause = `a page of the PDF has more than the limit of ${most / 1e6} MB of drawing`;
      const remedy = 'Raise it with --max-nodes, or leave the page out with --pages';
      this.excess ??= new WrapsmithError({ code: 'too-many-nodes', cause, remedy });
    }
    this.check();
  }

  private tooSlow(): WrapsmithError {
    return new WrapsmithError({
      code: 'too-slow',
      cause: `reading the PDF took longer than the limit of ${this.limits.maxSeconds} s`,
      remedy: 'Raise it with --max-seconds, or read a part with --pages',
    });
  }
}

let current: Budget | undefined;
let queue: Promise<unknown> = Promise.resolve();

/** Documents take turns, so that the bytes are counted against the right one. They share one thread anyway. */
export function withBudget<T>(limits: Partial<Limits> | undefined, read: (budget: Budget) => Promise<T>): Promise<T> {
  const result = queue.then(() => read((current = new Budget(limits)))).finally(() => (current = undefined));
  queue = result.then(
    () => undefined,
    () => undefined,
  );
  return result;
}

/** The whole of a stream, or null if it is damaged. */
function unpack(stream: DecodeStream, format: string, packed: Uint8Array): Uint8Array | null {
  current?.check();
  const options = { maxOutputLength: current && Math.min(Math.ceil(current.limits.maxPageBytes), 2 ** 31) };
  let bytes: Uint8Array;
  try {
    bytes = format === 'brotli' ? brotliDecompressSync(packed, options) : inflateSync(packed, options);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE') current?.countUnpacked(stream, Infinity);
    return null;
  }
  current?.countUnpacked(stream, bytes.length, true);
  // pdf.js takes a stream to start where its buffer does.
  return bytes.byteOffset === 0 ? new Uint8Array(bytes.buffer, 0, bytes.length) : new Uint8Array(bytes);
}

const decoder = internals.DecodeStream.prototype;
const { ensureBuffer } = decoder;

decoder.ensureBuffer = function (length) {
  if (length > this.buffer.length) current?.countUnpacked(this, length);
  return ensureBuffer.call(this, length);
};

// Given null, pdf.js goes on with its own decoder, which reads a damaged stream as far as it can.
decoder.asyncGetBytesFromDecompressionStream = async function (format) {
  this.stream.reset();
  const compressed = this.stream.getBytes();
  return { decompressed: unpack(this, format, compressed), compressed };
};

internals.BrotliStream.prototype.readBlock = function () {
  this.eof = true;
  this.buffer = unpack(this, 'brotli', this.stream.getBytes()) ?? new Uint8Array();
  this.bufferLength = this.buffer.length;
};

const progress = { bytes: 0 };

internals.Lexer.prototype.nextChar = function () {
  if (++progress.bytes >= BYTES_BETWEEN_CHECKS) {
    current?.countParsed(BYTES_BETWEEN_CHECKS);
    progress.bytes = 0;
  }
  return (this.currentChar = this.stream.getByte());
};
