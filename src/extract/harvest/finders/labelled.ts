import { NONE } from '../../../page/tree.js';
import { labelsOf, valueAfter, type Label, type LabelledValue } from '../../../analysis/labels.js';
import type { Span } from '../../../analysis/text-index.js';
import { sectionOf } from '../evidence/regions.js';
import type { Naming } from '../request/request.js';
import { findOf, sightingAt, type Find, type Search } from './find.js';
import { readLines } from './lines.js';
import { bulletedLinesFrom, listItemsIn, membersIn } from './members.js';

/** A label that names a field. */
export interface FieldLabel extends Naming {
  readonly label: Label;
}

const WEIGHT_BY_FORM = { colon: 0.8, alone: 0.75, lead: 0.6, trail: 0.55 };
const MERELY_BELOW = { colon: 0.9, alone: 0.6, lead: 0.5, trail: 0 };
/** Menus and tabs use the same words as labels do. */
const IN_LINK = { colon: 0.9, alone: 0.4, lead: 0.5, trail: 0.5 };
const MOST_WORDS = { colon: 6, alone: 4, lead: 4, trail: 2 };
const MOST_CONTROLS = 8;
const LABELLED_LINK = 0.5;
const COMPOUND = 0.4;
const LONGEST_LEAD_LINE = 120;

export function fieldLabelsOf({ outline, request }: Search): FieldLabel[] {
  return labelsOf(outline, request.isLabel).flatMap((label) =>
    request
      .labelledBy(label.words)
      .filter(
        ({ isWhole }) =>
          isWhole ||
          (label.words.split(' ').length <= MOST_WORDS[label.form] &&
            !request.instances.in(label.words).some(({ place }) => place === 'whole')),
      )
      .map((naming) => ({
        ...naming,
        label,
        strength: naming.strength * (outline.runs[label.run]!.link === NONE ? 1 : IN_LINK[label.form]),
      })),
  );
}

/** In "Company Overview" the first word is no label, as it is in "by Ann Lee" or "Weight 3 kg". */
function isCompound({ phrase, target, label }: FieldLabel): boolean {
  const isWorded =
    target.kind === 'names' || (['name', 'text', 'prose'].includes(target.kind) && target.patterns.length === 0);
  return isWorded && phrase.length > 3 && !phrase.includes(' ') && !/^\W*\d|^ ?[-–—=]/.test(label.rest);
}

/** A list under a heading, where a note on servings or a button may come first. */
function listUnder(search: Search, { label, target, phrase, strength }: FieldLabel): Find | undefined {
  const { heading } = search.outline.runs[label.run]!;
  if (heading === NONE || !target.field.many || label.form === 'lead') return undefined;
  const { outline } = search;
  const from = outline.spanOf(heading).to;
  let section = sectionOf(outline, heading);
  // A heading often shares a bar with a few controls, and the list follows that.
  const bar = outline.nodeOf(section);
  if (section.to - from <= MOST_CONTROLS && listItemsIn(outline, section).length === 0)
    section = sectionOf(outline, bar, heading);
  const list = readLines(search, target, listItemsIn(outline, { from, to: section.to }));
  return (
    list &&
    findOf(list, { target, rule: 'section', family: 'label', synonym: phrase, weight: WEIGHT_BY_FORM.alone * strength })
  );
}

/** A link to another site whose own words are the label, as in "Visit website". */
function labelledLink({ outline, page }: Search, { label, target, phrase }: FieldLabel): Find | undefined {
  const { link } = outline.runs[label.run]!;
  if (target.kind !== 'link' || link === NONE || label.form !== 'alone') return undefined;
  const text = page.tree.attribute(link, 'href')!.trim();
  const site = /^https?:\/\/[^/]+/.exec(text)?.[0];
  if (!site || page.url?.startsWith(site)) return undefined;
  const sighting = { text, node: link, span: outline.spanOf(link), isMachine: true };
  return findOf(sighting, { target, rule: 'label', family: 'label', synonym: phrase, weight: LABELLED_LINK });
}

function membersBelow({ outline }: Search, { span, lines }: LabelledValue): Span[] {
  if (!lines) return [];
  const members = membersIn(outline, { from: span.from, to: lines.at(-1)!.to });
  return members.length > 1 ? members : bulletedLinesFrom(outline, outline.runs[span.from]!.line);
}

/** The value that a label introduces, wherever the page puts it. */
export function labelledFind(search: Search, fieldLabel: FieldLabel): Find | undefined {
  const { label, target, phrase, strength } = fieldLabel;
  const list = listUnder(search, fieldLabel) ?? labelledLink(search, fieldLabel);
  const value = list ? undefined : valueAfter(search.outline, label);
  if (!value || (label.form === 'lead' && value.text.length > LONGEST_LEAD_LINE)) return list;
  if (label.form === 'alone' && !fieldLabel.isWhole && !value.isPaired) return undefined;
  const items = target.field.many ? membersBelow(search, value) : [];
  const lines = items.length > 1 ? items : value.lines;
  const sighting = lines ? readLines(search, target, lines) : sightingAt(search, value.span, value.text);
  const isUnderHeading =
    search.outline.runs[label.run]!.heading !== NONE && (target.kind === 'prose' || target.field.many);
  const weight =
    WEIGHT_BY_FORM[label.form] *
    strength *
    (label.form === 'lead' && isCompound(fieldLabel) ? COMPOUND : 1) *
    (value.isPaired || isUnderHeading ? 1 : MERELY_BELOW[label.form]);
  return sighting && findOf(sighting, { target, rule: 'label', family: 'label', synonym: phrase, weight });
}
