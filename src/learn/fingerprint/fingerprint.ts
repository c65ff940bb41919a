// The stored form of what a wrapper found when it was known to be right.
import type { ElogExtractor } from '../../extract/elog/compile.js';
import { directivesOf } from '../../extract/elog/syntax/ast.js';
import { isFields, type Value } from '../../records/record.js';
import { UsageError } from '../../syntax/problem.js';
import { errorAt, placeAt } from '../../syntax/source.js';
import { newerVersion } from '../../syntax/version.js';
import type { PlaceProfile } from './place.js';
import type { ValueProfile } from './values.js';

const FINGERPRINT_VERSION = 1;

export interface Print extends ValueProfile {
  /** Absent if the part was never found. */
  readonly place?: PlaceProfile;
  /** For a field whose rules read different places: what each of them found, in their order. */
  readonly rules?: readonly Print[];
}

export interface Fingerprint {
  /** By the pattern of each kind of page. */
  readonly layouts: ReadonlyMap<string, string>;
  /** By the pattern of each part. */
  readonly prints: ReadonlyMap<string, Print>;
}

export const NO_FINGERPRINT: Fingerprint = { layouts: new Map(), prints: new Map() };

const NOTE = '% What the pages looked like, for wrapsmith check and repair. Refresh it with wrapsmith check --record.';

const areNumbers = (...values: (Value | undefined)[]): boolean => values.every((value) => typeof value === 'number');
const areTexts = (...values: (Value | undefined)[]): boolean => values.every((value) => typeof value === 'string');
const areLists = (...values: (Value | undefined)[]): boolean =>
  values.every((value) => Array.isArray(value) && areTexts(...value));

function isPlace(place: Value): boolean {
  if (!isFields(place)) return false;
  const { label = '', header = '', heading = '', before = '', after = '', attribute = '', cut = ['', ''] } = place;
  return (
    areNumbers(place.at, place.headline, place.link, place.alone, place.region) &&
    areTexts(place.position, label, header, heading, before, after, attribute) &&
    areLists(place.path, cut)
  );
}

function isPrint(print: Value): boolean {
  return (
    isFields(print) &&
    areNumbers(print.of, print.fill, print.count, print.length, print.digits, print.variety) &&
    areTexts(print.type) &&
    areLists(print.shapes, print.words, print.samples) &&
    (print.place === undefined || isPlace(print.place)) &&
    (print.rules === undefined ||
      (Array.isArray(print.rules) && print.rules.every((rule) => isPrint(rule) && isFields(rule) && rule.place)))
  );
}

/** Nothing, if the wrapper has none. */
export function fingerprintOf({ program }: ElogExtractor): Fingerprint | undefined {
  const [directive] = directivesOf(program, 'fingerprint');
  if (!directive) return undefined;
  const { version, layouts, prints } = isFields(directive.value)
    ? directive.value
    : { version: null, layouts: null, prints: null };
  if (typeof version === 'number' && version > FINGERPRINT_VERSION) {
    const at = placeAt(program.source, directive.start);
    throw new UsageError(newerVersion('the fingerprint', version, FINGERPRINT_VERSION, at));
  }
  if (
    isFields(layouts) &&
    isFields(prints) &&
    areTexts(...Object.values(layouts)) &&
    Object.values(prints).every(isPrint)
  )
    return {
      layouts: new Map(Object.entries(layouts)),
      prints: new Map(Object.entries(prints)),
    } as unknown as Fingerprint;
  const remedy = 'Delete this line, and record it again with wrapsmith check --record';
  throw errorAt(program.source, directive.start, 'bad-fingerprint', 'the fingerprint is damaged', remedy);
}

/** The wrapper's text with this fingerprint in place of any earlier one. */
export function withFingerprint({ program }: ElogExtractor, { layouts, prints }: Fingerprint): string {
  const { text } = program.source;
  const stored = {
    version: FINGERPRINT_VERSION,
    layouts: Object.fromEntries(layouts),
    prints: Object.fromEntries(prints),
  };
  const line = `@fingerprint ${JSON.stringify(stored)}`;
  const [earlier] = directivesOf(program, 'fingerprint');
  if (earlier) return text.slice(0, earlier.start) + line + text.slice(earlier.end);
  const lineEnd = text.includes('\r\n') ? '\r\n' : '\n';
  return [text.trimEnd(), '', NOTE, line, ''].join(lineEnd);
}
