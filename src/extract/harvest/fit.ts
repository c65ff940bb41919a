// Whether a text can be a field's value, and which part of it.
import { trimMarks } from '../../analysis/labels.js';
import type { Features } from '../../analysis/model.js';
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
import { fold, squeezed } from '../../values/fold.js';
import { currencyOf } from '../../values/numbers/currency.js';
import { listOf, type Candidate, type Mention, type PageContext, type Proposal } from './candidate.js';
import { affirmedInstancesIn } from './finders/denied.js';
import { splitMembers } from './finders/split.js';
import { holdsWords } from './request/phrases.js';
import type { Kind } from './request/targets.js';

/** A reading of a text as a value. */
interface Fit extends Partial<Pick<Mention, 'isMachine' | 'parts'>> {
  readonly text: string;
  readonly key?: string;
  readonly features?: Features;
}

type Fitter = (proposal: Proposal, text: string, context: PageContext) => Fit[];

const LONGEST_TEXT = 200;
const NEAR_WORDS = 24;
const YEAR_LENGTH = 4;
const MOST_AMOUNTS = 3;
/** What pages put where they have no value. */
const PLACEHOLDER = /^(?:n a|na|none|null|undefined|unknown|not (?:available|specified|applicable)|tb[ad]|true|false)$/;
const PART_SEPARATOR = / [|•·] /;
const END_OF_ADDRESS = /(?<=\d.*)(?: \| |,? \p{L}{3,}: )/u;
const DAY_WITHOUT_YEAR =
  /^(?:\p{L}{3,9},? )?(?:\d\d?\S{0,2}[ -](?:of )?\p{L}{3,9}|\p{L}{3,9}\.?[ -]\d\d?(?:st|nd|rd|th)?|\d\d?[/.-]\d\d?)\.?$/u;
const SCHEMA_ORG = /^(?:https?:\/\/)?schema\.org\//;

const isStated = ({ source }: Proposal): boolean => source === 'entity' || source === 'meta' || source === 'analysis';

/** What the words around a value say of it. */
function nearWordFeatures({ target, source }: Proposal, text: string, start: number, end: number): Features {
  if (end - start === text.length) return {};
  const before = fold(text.slice(Math.max(0, start - NEAR_WORDS), start)).replace(/^.*\d/, '');
  const after = fold(text.slice(end, end + NEAR_WORDS))
    .split(/\d/)[0]!
    .split(' ', 2)
    .join(' ');
  const isOwn = target.synonyms.some((synonym) => synonym.includes(' ') && holdsWords(before, synonym));
  const isUnlike = (word: string): boolean =>
    holdsWords(before, word) || (target.kind === 'money' && holdsWords(after, word));
  // In "3 April | 5 min read" the date stands alone.
  const [left, right] = [text.slice(0, start).split(PART_SEPARATOR).at(-1)!, text.slice(end).split(PART_SEPARATOR)[0]!];
  return {
    besideLookalike: !isOwn && target.unlike.some(isUnlike),
    besideOwnWord: [...target.synonyms, ...target.labels].some((word) => holdsWords(`${before} ${after}`, word)),
    otherWords: source === 'label' ? start : left.length + right.length,
  };
}

const fitMoney: Fitter = (proposal, text, { hints, amountsIn }) => {
  const amounts = proposal.isMachine ? [] : amountsIn(text);
  if (amounts.length > 0 || proposal.source === 'shape') {
    return amounts.slice(0, MOST_AMOUNTS).flatMap(({ start, end, value }, earlierAmounts) => {
      const { amount } = value as Money;
      const features = {
        ...nearWordFeatures(proposal, text, start, end),
        earlierAmounts,
        isSpelledOut: /\p{Ll}{4}/u.test(text.slice(start, end)),
      };
      const mayBeWeight = proposal.source === 'shape' && /pounds?$/i.test(text.slice(start, end));
      return amount > 0 && !mayBeWeight ? { text: text.slice(start, end), key: String(amount), features } : [];
    });
  }
  const money = readColumn('money', [{ text, machine: proposal.isMachine }], hints)[0]!.value as Money | null;
  return money && money.amount > 0
    ? [{ text, key: String(money.amount), features: { isPartial: !proposal.isMachine && !isStated(proposal) } }]
    : [];
};

/** The times of one day count as one date. */
const keyOfTyped = (kind: Kind, value: Value): string =>
  lexicalForm(value).slice(0, kind === 'date' ? 'yyyy-mm-dd'.length : undefined);

const fitTyped: Fitter = (proposal, text, { hints, tree }) => {
  const { target, source, span, node, isMachine } = proposal;
  const { kind, field } = target;
  const time = kind === 'date' && span && tree.tag[node] === Tag.Time ? cellOf(tree, node) : undefined;
  if (time?.machine) return [{ text: time.text, key: time.text.slice(0, 10), isMachine: true }];
  if (kind === 'boolean' || field.xsdType === 'gYear' || isMachine) {
    const { value } = convertColumn([{ text, machine: isMachine }], field, hints)[0]!;
    if (value !== null) return [{ text, key: keyOfTyped(kind, value) }];
    if (kind !== 'date') return [];
  }
  const [found] = findValues(kind as 'number' | 'date' | 'duration', text, hints);
  if (!found) {
    // These lack a unit or a year. Raw output gives them, and typed output says why it cannot.
    const isPartial = kind === 'duration' ? /^\d{1,3}$/.test(text) : kind === 'date' && DAY_WITHOUT_YEAR.test(text);
    return isPartial && (source === 'label' || source === 'sentence') ? [{ text, features: { isPartial } }] : [];
  }
  const { start, end, value } = found;
  const isPartial = kind === 'date' && end - start === YEAR_LENGTH;
  if (isPartial && source === 'shape') return [];
  const features = { ...nearWordFeatures(proposal, text, start, end), isPartial };
  return [{ text: text.slice(start, end), key: keyOfTyped(kind, value), features }];
};

function fitPatterns(proposal: Proposal, text: string): Fit {
  const { patterns } = proposal.target;
  if (patterns.length === 0 || isStated(proposal)) return { text };
  for (const { regex, narrows, fit } of patterns) {
    const match = regex.exec(text);
    if (!match) continue;
    const around = nearWordFeatures(proposal, text, match.index, match.index + match[0].length);
    const isTelling = fit === 1;
    return {
      text: narrows ? match[0] : text,
      features: { ...(isTelling || narrows ? around : {}), patternMisfit: 1 - fit, isTelling },
    };
  }
  return { text, features: { patternMisfit: 1 } };
}

const fitNumber: Fitter = (proposal, text, context) => {
  const narrowed = proposal.source === 'sentence' ? { text } : fitPatterns(proposal, text);
  return fitTyped(proposal, narrowed.text, context).map((fit) => ({
    ...fit,
    features: { ...fit.features, ...narrowed.features },
  }));
};

const fitLink: Fitter = (proposal, text, { page, index }) => {
  const { source, target } = proposal;
  const span = proposal.isMachine ? undefined : proposal.span;
  const spelled = span && target.kind === 'link' ? fitPatterns(proposal, text) : undefined;
  const link = span && source !== 'shape' ? index.runs[span.from]!.link : NONE;
  let fit: Fit | undefined;
  if (spelled && spelled.features?.patternMisfit !== 1) fit = spelled;
  else if (link !== NONE) fit = { text: addressOf(page, link)!, features: { isPartial: true } };
  else if (!span && !text.includes(' ')) fit = { text: resolveAddress(page, text) };
  // Sites serve one picture in many sizes, which they name in the query.
  const noise = target.kind === 'image' ? /^(?:https?:)?\/\/(?:www\.)?|\?.*/g : /^(?:https?:\/\/)?(?:www\.)?|\/$/g;
  return fit ? [{ ...fit, key: fit.text.toLowerCase().replace(noise, '') }] : [];
};

/** A byline goes on after its names: with a role or an edition in brackets, a bar, a handle or a date. */
function namesIn(byline: string, { hints }: PageContext): string {
  const text = byline.replace(/ ?\([^)]*\)?/g, '').split(/ [|•·/–—-] |;| @|, \p{L}+:/u)[0]!;
  const date = /\d/.test(text) ? findValues('date', text, hints)[0] : undefined;
  const isDated = date !== undefined && date.end - date.start > YEAR_LENGTH;
  return trimMarks(isDated ? text.slice(0, date.start).replace(/ on $/, '') : text);
}

const fitNames: Fitter = (proposal, text, context) => {
  const names = isStated(proposal) ? text : namesIn(text, context);
  return /\p{L}{2}/u.test(names) && !/^https?:/.test(names) ? [{ text: names }] : [];
};

const fitText: Fitter = (proposal, text) => {
  const { term, kind, field } = proposal.target;
  const fit = fitPatterns(proposal, kind === 'lines' && !isStated(proposal) ? text.split(END_OF_ADDRESS)[0]! : text);
  if (kind === 'code') return [{ ...fit, key: squeezed(fit.text) }];
  if (!term?.instances.length || kind === 'name') return [fit];
  const instances = instancesIn(fit.text, term);
  if (affirmedInstancesIn(fit.text, term).length < instances.length) return [];
  if (instances.length > 0)
    return [{ ...fit, key: fold(instances.join(' ')), features: { ...fit.features, isInstance: true } }];
  // Under its label, a value that the enumeration lacks is worth a warning.
  if (field.facets?.enumeration && proposal.source !== 'label') return [];
  return [{ ...fit, features: { ...fit.features, isNoInstance: true } }];
};

const fitCurrency: Fitter = (_proposal, text, { hints }) => {
  const code = currencyOf(text, hints);
  return code ? [{ text: code }] : [];
};

const fitProse: Fitter = (_proposal, text) => [{ text, key: fold(text.slice(0, 60)) }];

const fitMany: Fitter = (proposal, text) => {
  const { parts, target, source } = proposal;
  const isCut = parts && source !== 'entity' && source !== 'meta' && (parts.length > 1 || target.kind === 'prose');
  const members = isCut ? parts : splitMembers(parts ? proposal : { ...proposal, text }, target, source === 'sentence');
  if (members.length === 0) return [];
  const list = listOf(members);
  return [{ text: list.text, parts: members, key: members.map((member) => squeezed(member.text)).join(' ') }];
};

const FITTERS: Record<Kind, Fitter> = {
  money: fitMoney,
  currency: fitCurrency,
  number: fitNumber,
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
function withoutLabel({ text, source, target }: Proposal, { request }: PageContext): string {
  if (source !== 'markup' && source !== 'shape' && source !== 'label') return text;
  const [, label, rest] = /^([^:：]{1,40})[:：](?!\/\/) ?(.*)$/.exec(text) ?? /^(\p{L}+) (.*)$/u.exec(text) ?? [];
  const isOwn =
    label &&
    (source !== 'label' || text.includes(':')) &&
    request.labelledBy(fold(label)).some((naming) => naming.target === target && naming.place === 'whole');
  return isOwn && target.kind !== 'name' && (target.kind === 'names' || text[label.length] !== ' ') ? rest! : text;
}

function cannotBeValue({ target, source }: Proposal, text: string, words: string, { request }: PageContext): boolean {
  const { kind, term, disjoint } = target;
  const isLabel = (request.isLabel(words) && source !== 'instance' && source !== 'entity') || text.endsWith(':');
  if ((words === '' && kind !== 'currency') || isLabel || (PLACEHOLDER.test(words) && kind !== 'boolean')) return true;
  return disjoint.some((other) => instancesIn(text, other).length > 0) && !(term && instancesIn(text, term).length > 0);
}

export function candidatesFrom(proposal: Proposal, context: PageContext): Candidate[] {
  const { node, span, target, rule, source, synonym, entity, probability } = proposal;
  const text = withoutLabel(proposal, context).replace(SCHEMA_ORG, '');
  const words = fold(text.slice(0, LONGEST_TEXT));
  if (cannotBeValue(proposal, text, words, context)) return [];
  return (target.field.many ? fitMany : FITTERS[target.kind])(proposal, text, context).map((fit) => ({
    text: fit.text,
    node,
    span,
    isMachine: fit.isMachine ?? proposal.isMachine,
    parts: fit.parts,
    target,
    rule,
    source,
    features: fit.features ? { ...fit.features, ...proposal.features } : proposal.features,
    synonym,
    entity,
    probability,
    key: fit.key ?? (fit.text === text && text.length <= LONGEST_TEXT ? words : fold(fit.text)),
  }));
}
