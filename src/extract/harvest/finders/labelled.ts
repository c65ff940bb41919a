// Values that a label introduces.
import { labelMarkupOf, labelsOf, trimMarks, valueAfter, type Label } from '../../../analysis/labels.js';
import { joined, type Features } from '../../../analysis/model.js';
import type { Span } from '../../../analysis/text-index.js';
import { NONE } from '../../../page/tree.js';
import { instancesIn } from '../../../records/ontology/instances.js';
import { shareOf } from '../../../values/statistics.js';
import { namingFeatures, propose, type Mention, type PageContext, type Proposal } from '../candidate.js';
import type { Naming } from '../request/request.js';
import type { Target } from '../request/targets.js';

/** A label that names a field. */
export interface FieldLabel extends Naming {
  readonly label: Label;
}

const MOST_WORDS = { colon: 6, alone: 4, lead: 4, trail: 2 };
export const MOST_LINES = { names: 12, lines: 4, prose: 60 };
const LONGEST_NAME = 50;
const LONGEST_LEAD_LINE = 120;
const REST_OF_SENTENCE = /^\p{Ll}+ \S+ \S+ \S/u;

export function fieldLabelsOf({ index, request }: PageContext): FieldLabel[] {
  return labelsOf(index, request.isLabel).flatMap((label) =>
    request
      .labelledBy(label.words)
      .filter(
        ({ place, target }) =>
          place === 'whole' ||
          (label.words.split(' ').length <= MOST_WORDS[target.field.many ? 'colon' : label.form] &&
            !request.instances.in(label.words).some((match) => match.place === 'whole')),
      )
      .map(({ target, origin, phrase, place, isLookalike }) => ({ target, origin, phrase, place, isLookalike, label })),
  );
}

/** An address, a description or some names may go on for several lines. Other values end with the first. */
export function readLines(context: PageContext, { kind, term }: Target, lines: readonly Span[]): Mention | undefined {
  const isListLike = kind === 'names' || (kind === 'text' && Boolean(term?.instances.length));
  const most = isListLike ? MOST_LINES.names : kind === 'lines' || kind === 'prose' ? MOST_LINES[kind] : 1;
  const parts = lines
    .slice(0, most)
    .map((line) => context.mentionAt(line, trimMarks(context.index.textOf(line))))
    .filter(({ text }) => text !== '');
  if (parts.length <= 1) return parts[0];
  if (isListLike && (lines.length > most || parts.some(({ text }) => text.length > LONGEST_NAME))) return parts[0];
  if (kind === 'text' && shareOf(parts, ({ text }) => instancesIn(text, term!).length) < 0.5) return parts[0];
  const span = { from: parts[0]!.span!.from, to: parts.at(-1)!.span!.to };
  return context.mentionAt(span, parts.map(({ text }) => text).join(kind === 'prose' ? ' ' : ', '));
}

export function labelFeatures({ index, tree }: PageContext, fieldLabel: FieldLabel, value?: Span): Features {
  const { label, phrase } = fieldLabel;
  const own = index.runs[label.run]!;
  const first = value && value.from > label.run ? index.runs[value.from] : undefined;
  const markup = first && labelMarkupOf(tree, own.node, first.node).kind;
  const [holder, next] = [tree.parent[own.node]!, first ? tree.parent[first.node]! : NONE];
  return joined([
    namingFeatures(fieldLabel),
    {
      labelHasColon: label.form === 'colon',
      labelLeads: label.form === 'lead',
      labelTrails: label.form === 'trail',
      labelIsDeclared: label.form === 'colon' || markup === 'declared',
      labelIsStressed: own.isBold || markup === 'stressed',
      labelIsHeading: own.heading !== NONE,
      // Menus and tabs use the same words as labels do, and set them like their neighbours.
      labelIsLink:
        own.link !== NONE && label.form !== 'colon' && index.runs[index.lines[own.line]!.from]!.link !== NONE,
      labelIsLikeValue:
        first !== undefined &&
        holder !== next &&
        tree.tag[holder] === tree.tag[next] &&
        tree.attribute(holder, 'class') === tree.attribute(next, 'class'),
      labelStartsLine: index.lines[own.line]!.from === label.run,
      // In "Company Overview" the first word is no label, as it is in "by Ann Lee" or "Weight 3 kg".
      labelIsCompound:
        label.form === 'lead' && phrase.length > 3 && !phrase.includes(' ') && !/^\W*\d|^ ?[-–—=]/.test(label.rest),
    },
  ]);
}

/** A link to another site whose own words are the label, as in "Visit website". */
function linkedSite({ index, page }: PageContext, { label, target }: FieldLabel): Mention | undefined {
  const { link } = index.runs[label.run]!;
  if (target.kind !== 'link' || link === NONE || label.form !== 'alone') return undefined;
  const text = page.tree.attribute(link, 'href')!.trim();
  const site = /^https?:\/\/[^/]+/.exec(text)?.[0];
  return !site || page.url?.startsWith(site)
    ? undefined
    : { text, node: link, span: index.spanOf(link), isMachine: true };
}

/** The value that a label introduces, wherever the page puts it. */
export function proposeLabelled(context: PageContext, fieldLabel: FieldLabel): Proposal | undefined {
  const { label, target, phrase, place } = fieldLabel;
  const proposal = (mention: Mention, features: Features): Proposal =>
    propose(mention, {
      target,
      rule: 'label',
      source: 'label',
      synonym: phrase,
      features: Object.assign(labelFeatures(context, fieldLabel, mention.span), features),
    });
  const site = linkedSite(context, fieldLabel);
  if (site) return proposal(site, { isPaired: true, labelIsLink: false, isLinkedSite: true });
  const value = valueAfter(context.index, label);
  if (!value || (label.form === 'lead' && value.text.length > LONGEST_LEAD_LINE)) return undefined;
  // In "Entry is free. Parking costs £5." the first word is no label, and sentences have their own finder.
  const isNumeric = target.kind === 'money' || target.kind === 'number';
  if (label.form === 'lead' && isNumeric && REST_OF_SENTENCE.test(value.text)) return undefined;
  const isInMenu = [label.run, value.span.from].every((run) => context.index.runs[run]!.link !== NONE);
  if (label.form === 'alone' && !value.isPaired && (place !== 'whole' || isInMenu)) return undefined;
  // Members on lines of their own are for the finder of lists.
  if (target.field.many && (value.lines?.length ?? 0) > 1) return undefined;
  const mention = value.lines ? readLines(context, target, value.lines) : context.mentionAt(value.span, value.text);
  return mention && proposal(mention, { isPaired: value.isPaired });
}
