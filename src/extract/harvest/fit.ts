// Whether a text can be a field's value, and which part of it.
import { addressOf, resolveAddress } from '../../page/address.js';
import { cellOf } from '../../page/cell.js';
import { Tag } from '../../page/tags.js';
import { NONE } from '../../page/tree.js';
import { convertColumn } from '../../records/clean/convert.js';
import { instancesIn } from '../../records/ontology/instances.js';
import type { Value } from '../../records/record.js';
import { lexicalForm } from '../../records/schema/xml.js';
import { readColumn, type Money } from '../../values/column.js';
import { findValues } from '../../values/find.js';
import { fold } from '../../values/fold.js';
import { currencyOf } from '../../values/numbers/currency.js';
import { trimMarks } from '../../analysis/labels.js';
import type { Find, Search, Sighting } from './finders/find.js';
import { holdsWords } from './request/phrases.js';
import type { Kind, Target } from './request/targets.js';

/** A find whose text fits its field. */
export interface Candidate extends Find {
  /** Equal for the spellings of one value. */
  readonly key: string;
  /** Names its field, rule and surroundings, alike on the pages of one template. It is empty until `placed` sets it. */
  readonly place: string;
}

interface Fit {
  readonly text: string;
  /** From 0 to 1. */
  readonly fit: number;
  readonly key?: string;
  readonly isMachine?: boolean;
}

const LONGEST_TEXT = 200;
const LONGEST_LABELLED_NAME = 100;
const BARE_AMOUNT = 0.7;
const LOOKALIKE = 0.3;
const OFF_PATTERN = 0.3;
const NO_INSTANCE = 0.8;
const NEAR_WORDS = 24;
const YEAR_LENGTH = 4;
/** What pages put where they have no value. */
const PLACEHOLDER = /^(?:n a|na|none|null|undefined|unknown|not (?:available|specified|applicable)|tb[ad]|true|false)$/;
const CODE = /^(?=\S*\d)(?:[\d./-]{5,}$|(?=\S*\p{Lu})[\p{Lu}\d./-]{3,}(?: \S+)?$)/u;
const PART_SEPARATOR = / [|•·] /;
const DAY_WITHOUT_YEAR =
  /^(?:\p{L}{3,9},? )?(?:\d\d?\S{0,2}[ -]\p{L}{3,9}|\p{L}{3,9}\.?[ -]\d\d?(?:st|nd|rd|th)?|\d\d?[/.-]\d\d?)\.?$/u;
const LONE_MEMBER = 0.55;
const SCHEMA_ORG = /^(?:https?:\/\/)?schema\.org\//;

const isStated = ({ family }: Find): boolean => family === 'entity' || family === 'meta';

/** A value amid other words is less likely to be the one sought, and still less next to a word for a lookalike. */
function amidWords({ target, family }: Find, text: string, start: number, end: number): number {
  if (end - start === text.length) return 1;
  const before = fold(text.slice(Math.max(0, start - NEAR_WORDS), start));
  const after = fold(text.slice(end, end + NEAR_WORDS))
    .split(/\d/)[0]!
    .split(' ', 2)
    .join(' ');
  const isOwn = target.synonyms.some((synonym) => synonym.includes(' ') && holdsWords(before, synonym));
  if (
    !isOwn &&
    target.unlike.some((word) => holdsWords(before, word) || (target.kind === 'money' && holdsWords(after, word)))
  )
    return LOOKALIKE;
  // In "3 April | 5 min read" the date stands alone.
  const [left, right] = [text.slice(0, start).split(PART_SEPARATOR).at(-1)!, text.slice(end).split(PART_SEPARATOR)[0]!];
  const others = family === 'label' ? start : left.length + right.length;
  return Math.max(0.5, 1 - others / 120);
}

function fitMoney(find: Find, text: string, { hints, amountsIn }: Search): Fit | undefined {
  const fits = (find.isMachine ? [] : amountsIn(text)).map(({ start, end, value }) => ({
    text: text.slice(start, end),
    fit: (value as Money).amount > 0 ? amidWords(find, text, start, end) : 0,
    key: String((value as Money).amount),
  }));
  if (fits.length > 0 || find.family === 'shape') return fits.find(({ fit }) => fit > LOOKALIKE) ?? fits[0];
  const amount = (readColumn('money', [{ text, machine: find.isMachine }], hints)[0]!.value as Money | null)?.amount;
  return amount && amount > 0
    ? { text, fit: find.isMachine || isStated(find) ? 1 : BARE_AMOUNT, key: String(amount) }
    : undefined;
}

/** The times of one day count as one date. */
const keyOfTyped = (kind: Kind, value: Value): string =>
  lexicalForm(value).slice(0, kind === 'date' ? 'yyyy-mm-dd'.length : undefined);

function fitTyped(find: Find, text: string, { hints, page }: Search): Fit | undefined {
  const { kind, field } = find.target;
  const time =
    kind === 'date' && find.span && page.tree.tag[find.node] === Tag.Time ? cellOf(page.tree, find.node) : undefined;
  if (time?.machine) return { text: time.text, fit: 1, key: time.text.slice(0, 10), isMachine: true };
  if (kind === 'boolean' || field.xsdType === 'gYear' || find.isMachine) {
    const { value } = convertColumn([{ text, machine: find.isMachine }], field, hints)[0]!;
    if (value !== null) return { text, fit: 1, key: keyOfTyped(kind, value) };
    if (kind !== 'date') return undefined;
  }
  const [found] = findValues(kind as 'number' | 'date' | 'duration', text, hints);
  if (!found) {
    // These lack a unit or a year. Raw output gives them, and typed output says why it cannot.
    const isPartial = kind === 'duration' ? /^\d{1,3}$/.test(text) : kind === 'date' && DAY_WITHOUT_YEAR.test(text);
    return isPartial && find.family === 'label' ? { text, fit: 0.6 } : undefined;
  }
  const { start, end, value } = found;
  const isBareYear = kind === 'date' && end - start === YEAR_LENGTH;
  if (isBareYear && find.family === 'shape') return undefined;
  return { text: text.slice(start, end), fit: amidWords(find, text, start, end), key: keyOfTyped(kind, value) };
}

function fitPatterns(find: Find, text: string): Fit | undefined {
  const { patterns } = find.target;
  if (patterns.length === 0 || isStated(find)) return { text, fit: 1 };
  for (const { regex, narrows, fit } of patterns) {
    const match = regex.exec(text);
    if (!match) continue;
    const amid = amidWords(find, text, match.index, match.index + match[0].length);
    return narrows ? { text: match[0], fit: fit * amid } : { text, fit: fit * Math.sqrt(amid) };
  }
  return { text, fit: OFF_PATTERN };
}

function fitLink(find: Find, text: string, { page, outline }: Search): Fit | undefined {
  const { family, target } = find;
  const span = find.isMachine ? undefined : find.span;
  const spelled = span && target.kind === 'link' ? fitPatterns(find, text) : undefined;
  const link = span && family !== 'shape' ? outline.runs[span.from]!.link : NONE;
  let fit: Fit | undefined;
  if (spelled && spelled.fit > OFF_PATTERN) fit = spelled;
  else if (link !== NONE) fit = { text: addressOf(page, link)!, fit: 0.7 };
  else if (!span && !text.includes(' ')) fit = { text: resolveAddress(page, text), fit: 1 };
  return (
    fit && { text: fit.text, fit: fit.fit, key: fit.text.toLowerCase().replace(/^(?:https?:\/\/)?(?:www\.)?|\/$/g, '') }
  );
}

/** A byline goes on after its names: with a role or an edition in brackets, a bar, a handle or a date. */
function namesIn(byline: string, { hints }: Search): string {
  const text = byline.replace(/ ?\([^)]*\)?/g, '').split(/ [|•·/–—-] |;| @|, \p{L}+:/u)[0]!;
  const date = /\d/.test(text) ? findValues('date', text, hints)[0] : undefined;
  const isDated = date !== undefined && date.end - date.start > YEAR_LENGTH;
  return trimMarks(isDated ? text.slice(0, date.start).replace(/ on $/, '') : text);
}

function fitNames(find: Find, text: string, search: Search): Fit | undefined {
  const names = isStated(find) ? text : namesIn(text, search);
  if (!/\p{L}{2}/u.test(names) || /^https?:/.test(names)) return undefined;
  const words = names.split(' ');
  const isSentence = words.filter((word) => /^\p{Ll}/u.test(word)).length > words.length / 2;
  return { text: names, fit: isSentence && !isStated(find) ? 0.4 : names.length > LONGEST_TEXT ? 0.6 : 1 };
}

function fitText(find: Find, text: string, { request }: Search): Fit | undefined {
  const { term, kind, patterns } = find.target;
  const fitted = fitPatterns(find, text);
  if (!fitted) return undefined;
  const instances = term ? instancesIn(fitted.text, term) : [];
  const isUnknown = kind !== 'name' && Boolean(term?.instances.length) && instances.length === 0;
  const isWordless =
    patterns.length === 0 && kind !== 'name' && find.family !== 'label' && !isStated(find) && !/\p{L}/u.test(text);
  const isCryptic =
    kind === 'name'
      ? find.family === 'label' && (CODE.test(text) || text.length > LONGEST_LABELLED_NAME)
      : isUnknown && text.length < 3;
  // A team's name is no player's.
  const isOfOtherField =
    kind === 'name' &&
    !request.instances.isEmpty &&
    request.instances.in(fold(text)).some(({ place, meaning }) => place === 'whole' && meaning !== find.target);
  const fit =
    fitted.fit *
    (isUnknown ? NO_INSTANCE : 1) *
    (isWordless || isCryptic || isOfOtherField ? 0.5 : 1) *
    (fitted.text.length > LONGEST_TEXT ? 0.4 : 1);
  return {
    text: fitted.text,
    fit,
    key: instances.length > 0 && kind !== 'name' ? fold(instances.join(' ')) : undefined,
  };
}

function fitCurrency(_find: Find, text: string, { hints }: Search): Fit | undefined {
  const code = currencyOf(text, hints);
  return code ? { text: code, fit: 1 } : undefined;
}

const fitProse = (_find: Find, text: string): Fit => ({
  text,
  fit: Math.min(1, 0.4 + text.length / 100),
  key: fold(text.slice(0, 60)),
});

const FITS: Record<Kind, (find: Find, text: string, search: Search) => Fit | undefined> = {
  money: fitMoney,
  currency: fitCurrency,
  number: (find, text, search) => {
    const narrowed = fitPatterns(find, text)!;
    const typed = fitTyped(find, narrowed.text, search);
    return typed && { ...typed, fit: typed.fit * narrowed.fit };
  },
  date: fitTyped,
  duration: fitTyped,
  boolean: fitTyped,
  link: fitLink,
  image: fitLink,
  names: fitNames,
  name: fitText,
  code: fitText,
  lines: fitText,
  text: fitText,
  prose: fitProse,
  article: fitProse,
};

/** An element named after a field often holds its label too. */
function withoutLabel({ text, family, target }: Find, { request }: Search): string {
  if (family !== 'markup' && family !== 'shape' && family !== 'label') return text;
  const [, label, rest] = /^([^:：]{1,40})[:：](?!\/\/) ?(.*)$/.exec(text) ?? /^(\p{L}+) (.*)$/u.exec(text) ?? [];
  const isOwn =
    label &&
    (family !== 'label' || text.includes(':')) &&
    request.labelledBy(fold(label)).some((naming) => naming.target === target && naming.isWhole);
  return isOwn && target.kind !== 'name' && (target.kind === 'names' || text[label.length] !== ' ') ? rest! : text;
}

/** Two lines under a label are as often a control and a note. Where members have a usual shape, most should fit it. */
function listLikeness({ patterns }: Target, parts: readonly Sighting[]): number {
  const shaped = parts.filter(({ text }) => patterns.length === 0 || patterns.some(({ regex }) => regex.test(text)));
  const shape = Math.min(1, OFF_PATTERN + (1.5 * shaped.length) / parts.length);
  return shape * Math.min(1, LONE_MEMBER + parts.length / 10);
}

export function candidateFrom(find: Find, { text, fit, key = fold(text), isMachine = find.isMachine }: Fit): Candidate {
  const { node, span, parts, target, rule, family, synonym, entity } = find;
  const weight = find.weight * fit;
  return { text, node, span, isMachine, parts, target, rule, family, weight, synonym, entity, key, place: '' };
}

export function candidateOf(find: Find, search: Search): Candidate | undefined {
  const { target, parts } = find;
  const text = withoutLabel(find, search).replace(SCHEMA_ORG, '');
  const words = fold(text.slice(0, LONGEST_TEXT));
  const isLabel =
    (search.request.isLabel(words) && find.family !== 'instance' && find.family !== 'entity') || text.endsWith(':');
  if ((words === '' && target.kind !== 'currency') || isLabel || (PLACEHOLDER.test(words) && target.kind !== 'boolean'))
    return undefined;
  if (
    target.disjoint.some((term) => instancesIn(text, term).length > 0) &&
    !(target.term && instancesIn(text, target.term).length > 0)
  )
    return undefined;
  if (parts && target.field.many) {
    const fit = isStated(find) ? 1 : listLikeness(target, parts);
    return candidateFrom(find, { text: find.text, fit, key: fold(parts[0]!.text) });
  }
  const fitted = FITS[target.kind](find, text, search);
  if (!fitted || fitted.fit === 0) return undefined;
  const isLoneMember = target.field.many && !isStated(find) && !/[,;]/.test(text);
  return candidateFrom(find, {
    text: fitted.text,
    fit: fitted.fit * (isLoneMember ? LONE_MEMBER : 1),
    key: fitted.key ?? (fitted.text === text ? words : undefined),
    isMachine: fitted.isMachine,
  });
}
