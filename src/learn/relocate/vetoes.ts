// Signs that a likely place holds something else. Few training pages lose a field and keep a look-alike, so these are rules.
import { VALUE_TYPES } from '../../values/match.js';
import { REWORDED, textNodeBefore } from '../fingerprint/context.js';
import { findsOf } from '../fingerprint/parts.js';
import type { Sought } from './candidates.js';
import type { Described } from './features.js';

const FIGURES = new Set<string>(VALUE_TYPES);
/** A date often gains words such as "Posted on" and stays the same date. */
const AMOUNTS = new Set(['number', 'money']);
const LEAST_OLD_VALUES = 3;
const NEARLY_ALL = 0.8;

const isNamedByWords = ({ features }: Described): boolean =>
  Boolean(features.labelNamesField) || Number(features.labelLikeness) >= REWORDED;

const isNamedByMarkup = ({ features }: Described): boolean =>
  Boolean(features.markNamesField || features.sameMarks || features.samePath);

/** Whether the same bare words lead up to the values, as in `Postage <b>£2.99</b>`. */
function followsWords({ candidate, now, features }: Described): boolean {
  const { view, first } = findsOf(candidate)[0]!;
  const text = textNodeBefore(view, first);
  if (text === undefined || features.sameBefore || !/\p{L}{3}/u.test(now.place?.before ?? '')) return false;
  return view.tree.parent[text] === view.tree.parent[first];
}

/** Figures all look alike, so one under other words is taken for another figure, unless it is an old value. */
export function isOtherFigure({ print: { type } }: Sought, found: Described): boolean {
  const { hadLabel, hasLabel, exactOldValues } = found.features;
  if (!FIGURES.has(type) || exactOldValues !== 0 || isNamedByWords(found)) return false;
  if (hadLabel && hasLabel) return true;
  return AMOUNTS.has(type) && !isNamedByMarkup(found) && (Boolean(hasLabel) || followsWords(found));
}

const isTextOfRecords = ({ print, isAddress }: Sought, { features }: Described): boolean =>
  print.type === 'text' && !isAddress && Boolean(features.inRecord) && print.samples.length >= LEAST_OLD_VALUES;

/** Whether a field that tells records apart shows that the list still has the old ones. */
export function showsOldRecords(sought: Sought, found: Described): boolean {
  const areKept = sought.print.variety >= NEARLY_ALL && Number(found.features.exactOldValues) >= NEARLY_ALL;
  return areKept && isTextOfRecords(sought, found);
}

/** Old records keep their texts, so a nameless place with none of them holds another fact. */
export function isOtherText(sought: Sought, found: Described): boolean {
  const isNamed = isNamedByWords(found) || isNamedByMarkup(found);
  return isTextOfRecords(sought, found) && found.features.oldValues === 0 && !isNamed;
}
