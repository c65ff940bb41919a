// Loads pdf.js. Its build for Node.js 20 brings polyfills that replace working built-ins with far slower ones, for the
// whole process, so those are put back.
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type * as Pdfjs from 'pdfjs-dist/legacy/build/pdf.mjs';

interface Stream {
  readonly dict?: { readonly objId?: string };
  getByte(): number;
  getBytes(): Uint8Array;
  reset(): void;
}

export interface DecodeStream extends Stream {
  /** The packed bytes. */
  readonly stream: Stream;
  buffer: Uint8Array;
  bufferLength: number;
  eof: boolean;
  readBlock(): void;
  ensureBuffer: (this: DecodeStream, length: number) => Uint8Array;
  asyncGetBytesFromDecompressionStream(
    format: string,
  ): Promise<{ decompressed: Uint8Array | null; compressed: Uint8Array }>;
}

/** The classes through which every byte of a PDF passes. pdf.js has no limits of its own. */
interface Internals {
  readonly DecodeStream: { readonly prototype: DecodeStream };
  readonly BrotliStream: { readonly prototype: DecodeStream };
  readonly Lexer: { readonly prototype: { readonly stream: Stream; currentChar: number; nextChar(): number } };
}

/** The part of pdf.js that ships with Wrapsmith, as scripts/build-vendor.mjs has changed it. */
export const PDFJS_FOLDER = dirname(createRequire(import.meta.url).resolve('#vendor/pdfjs/pdf.mjs'));

const load = (name: string): Promise<unknown> => import(pathToFileURL(join(PDFJS_FOLDER, name)).href);

const builtIns = [
  [Array.prototype, 'push'],
  [JSON, 'parse'],
  [JSON, 'stringify'],
] as const;
const originals = builtIns.map(([owner, name]) => Object.getOwnPropertyDescriptor(owner, name)!);

export const pdfjs = (await load('pdf.mjs')) as typeof Pdfjs;
export const internals = (await load('pdf.worker.mjs')) as Internals;

builtIns.forEach(([owner, name], index) => Object.defineProperty(owner, name, originals[index]!));
