import { WrapsmithError } from '../../syntax/problem.js';
import { placeAt, type Source } from '../../syntax/source.js';
import type { Limits } from '../limits.js';
import { lineFinder } from '../lines.js';
import { TreeBuilder } from '../tree-builder.js';
import type { Tree } from '../tree.js';
import { ITEM, LiteralReader } from './literal.js';
import { ScriptScanner } from './scanner.js';

/** What some servers put before their JSON so that it cannot run as a script. */
const GUARD = /\)\]\}',?|(?:while\s*\(1\)|for\s*\(;;\));/y;

/** Whether a page with no trustworthy label is meant as JSON. */
export function startsLikeJson(text: string): boolean {
  return /^\s*(?:\{\s*["}]|\[\s*(?:\{\s*["}]|["[]|(?:-?[\d.]+|true|false|null)\s*,|[\d.]*\s*\]\s*$))/.test(text);
}

function readValues(source: Source, limits: Partial<Limits> | undefined, asItems: boolean): Tree | undefined {
  const scanner = new ScriptScanner(source.text);
  const builder = new TreeBuilder('json', limits);
  const lineAt = lineFinder(source.text);
  scanner.accept(GUARD);
  while (scanner.peek() !== '') {
    builder.line = lineAt(scanner.offset);
    if (asItems) builder.open(ITEM);
    const failure = new LiteralReader(scanner, builder, { lineAt }).read();
    if (failure) {
      const isCutOff = scanner.peek() === '';
      throw new WrapsmithError({
        code: 'bad-json',
        at: placeAt(source, failure.offset),
        cause: `this is not valid JSON: expected ${failure.expected}${isCutOff ? ', but the text ends' : ''}`,
        remedy: isCutOff ? 'Save or fetch it again, since it seems cut off' : 'Correct it there',
      });
    }
    if (asItems) builder.close();
    else if (scanner.peek() !== '') return undefined;
  }
  return builder.finish();
}

/** Reads a JSON document. Several values in a row, as in JSON Lines, are read as the items of an array. */
export function parseJson(source: Source, limits?: Partial<Limits>): Tree {
  return readValues(source, limits, false) ?? readValues(source, limits, true)!;
}
