// Loads pdf.js. Its build for Node.js 20 brings polyfills that replace working built-ins with far slower ones, for the
// whole process, so those are put back.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import { compileFunction } from 'node:vm';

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

/** The classes through which every byte of a PDF passes. */
interface Internals {
  readonly DecodeStream: { readonly prototype: DecodeStream };
  readonly BrotliStream: { readonly prototype: DecodeStream };
  readonly Lexer: { readonly prototype: { readonly stream: Stream; currentChar: number; nextChar(): number } };
}

/** pdf.js has no limits of its own and does not export these classes, so its parser is run as a function that returns them. */
function loadParser(): Internals {
  const filename = createRequire(import.meta.url).resolve('pdfjs-dist/legacy/build/pdf.worker.mjs');
  const source = readFileSync(filename, 'utf8')
    .replaceAll('import.meta.url', 'moduleUrl')
    .replace(/^export \{ WorkerMessageHandler \};$/m, 'return { DecodeStream, BrotliStream, Lexer };');
  return compileFunction(`'use strict';${source}`, ['moduleUrl'], { filename })(
    pathToFileURL(filename).href,
  ) as Internals;
}

const builtIns = [
  [Array.prototype, 'push'],
  [JSON, 'parse'],
  [JSON, 'stringify'],
] as const;
const originals = builtIns.map(([owner, name]) => Object.getOwnPropertyDescriptor(owner, name)!);

export const pdfjs = await import('pdfjs-dist/legacy/build/pdf.mjs');
export const internals = loadParser();

builtIns.forEach(([owner, name], index) => Object.defineProperty(owner, name, originals[index]!));
