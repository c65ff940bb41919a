// All that the code which reads pages takes from Node.js. In `wrapsmith/core`, core/stand-ins/platform.ts stands in for this file.
import { createContext, Script, type Context } from 'node:vm';

export { isAscii, isUtf8 } from 'node:buffer';

/** The part of a `Buffer` that every platform has. */
export interface Bytes extends Uint8Array {
  toString(encoding?: 'utf8' | 'latin1', start?: number, end?: number): string;
  /** A text to look for is in ASCII. */
  indexOf(sought: string | number, from?: number): number;
  lastIndexOf(sought: string | number, from?: number): number;
  subarray(start?: number, end?: number): Bytes;
}

/** The same memory, with no copy. */
export const bytesOf = (array: Uint8Array): Bytes => Buffer.from(array.buffer, array.byteOffset, array.length);

export const utf8Of = (text: string): Bytes => Buffer.from(text);

export function printWarning(message: string, code: string): void {
  process.emitWarning(message, { type: 'WrapsmithWarning', code });
}

const LONGEST_TIMEOUT_MS = 2 ** 32 - 1;
let sandbox: { context: Context; script: Script } | undefined;

/** Runs synchronous `work`. When the time is up, it is stopped and `tooSlow()` is thrown. */
export function runWithin<T>(seconds: number, work: () => T, tooSlow: () => Error): T {
  const { context, script } = (sandbox ??= { context: createContext({}), script: new Script('work()') });
  context.work = work;
  try {
    const timeout = Math.min(Math.max(1, Math.ceil(seconds * 1000)), LONGEST_TIMEOUT_MS);
    return script.runInContext(context, { timeout, displayErrors: false }) as T;
  } catch (error) {
    throw (error as NodeJS.ErrnoException | undefined)?.code === 'ERR_SCRIPT_EXECUTION_TIMEOUT' ? tooSlow() : error;
  } finally {
    context.work = undefined;
  }
}
