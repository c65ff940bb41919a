import { isUtf8 } from 'node:buffer';
import { readFile } from 'node:fs/promises';
import { dirname, isAbsolute, join } from 'node:path';
import { decodeBuffer } from 'encoding-sniffer';
import { problemOf, WrapsmithError } from '../syntax/problem.js';

/** Reads a user's file as text: by its byte order mark, else in `encoding`, else as UTF-8. */
export async function readTextFile(path: string, encoding?: string): Promise<string> {
  const bytes = await readFile(path).catch((error: unknown) => {
    throw new WrapsmithError(problemOf(error, path));
  });
  const text = decodeBuffer(bytes, { transportLayerEncodingLabel: encoding ?? 'utf-8' });
  const damage = text.indexOf('\uFFFD');
  if (damage >= 0 && !isUtf8(bytes)) {
    throw new WrapsmithError({
      code: 'bad-encoding',
      at: { file: path, line: text.slice(0, damage).split('\n').length },
      cause: `this is not ${encoding ?? 'UTF-8'} text`,
      remedy: 'Save it as UTF-8, or for a data file name its encoding, as in --encoding windows-1252',
    });
  }
  return text;
}

/** Where a path leads that is written in `file`. */
export function pathBeside(file: string, path: string): string {
  return isAbsolute(path) ? path : join(dirname(file), path);
}
