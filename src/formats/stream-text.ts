import type { Writable } from 'node:stream';
import { problemOf, WrapsmithError } from '../syntax/problem.js';

const WRITE_LENGTH = 1 << 16;

/**
 * Writes text to a stream that stays open, such as stdout. Pieces that come quickly are gathered into one write,
 * and go out as soon as their source has to wait. When the reader leaves, it throws the stream's EPIPE error.
 */
export async function streamText(pieces: Iterable<string> | AsyncIterable<string>, stream: Writable): Promise<void> {
  let waiting = '';
  let lastWrite = Promise.resolve();
  let failure: NodeJS.ErrnoException | undefined;
  let pause: NodeJS.Immediate | undefined;

  const noteFailure = (error?: Error | null): void => void (failure ??= error ?? undefined);
  const flush = (): void => {
    clearImmediate(pause);
    pause = undefined;
    const text = waiting;
    waiting = '';
    if (text && !failure) lastWrite = new Promise((done) => stream.write(text, (error) => done(noteFailure(error))));
  };

  stream.on('error', noteFailure);
  try {
    for await (const piece of pieces) {
      waiting += piece;
      if (waiting.length >= WRITE_LENGTH) flush();
      else pause ??= setImmediate(flush);
      await lastWrite;
      if (failure) break;
    }
  } finally {
    flush();
    await lastWrite;
    // A stream emits its error after the write's callback, so a failed one keeps the listener.
    if (!failure) stream.off('error', noteFailure);
  }
  if (failure) throw failure.code === 'EPIPE' ? failure : new WrapsmithError(problemOf(failure, 'standard output'));
}
