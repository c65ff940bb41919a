// A click on a wrong match narrows the pattern's filters, in a way that the user can see and take back.
import { addingCondition, replacing, spliced, type Splice } from '../../../extract/elog/edit/splices.js';
import type { Region } from '../../../extract/elog/matching/region.js';
import type { Rule } from '../../../extract/elog/syntax/ast.js';
import { marksOf, tagSelector } from '../../../learn/selectors/marks.js';
import { spread, viewOf, type View } from '../../../learn/view.js';
import type { NodeId } from '../../../page/tree.js';
import { escapeRegex } from '../../../syntax/regex.js';
import { writeString } from '../../../syntax/scanner.js';
import type { EditResult } from '../protocol.js';
import type { EditOf } from '../requests.js';
import type { Draft } from '../wrappers/draft.js';
import { instanceAt } from './include.js';
import { noRule } from './teaching.js';

/** What tells a wrong match from the right ones, and how a rule says so. */
interface Sign {
  readonly isOn: (region: Region) => boolean;
  readonly against: (rule: Rule) => Splice | undefined;
}

const MOST_INNER_NODES = 80;
const MOST_COMPARED = 200;
const LONGEST_TELLING_TEXT = 80;

const viewAt = ({ scope }: Region): View => viewOf(scope.page);

function innerNodes({ innerStart, end }: Region): NodeId[] {
  return Array.from({ length: Math.min(end - innerStart, MOST_INNER_NODES) }, (_, index) => innerStart + index);
}

function selectorsOf(view: View, node: NodeId): string[] {
  return view.tree.isElement(node) ? [...marksOf(view, node).map(({ css }) => css), tagSelector(view, node)] : [];
}

const innerSelectors = (region: Region): string[] =>
  innerNodes(region).flatMap((node) => selectorsOf(viewAt(region), node));

function ownSigns(wrong: Region): Sign[] {
  return selectorsOf(viewAt(wrong), wrong.first).map((css) => ({
    isOn: (region) => selectorsOf(viewAt(region), region.first).includes(css),
    against({ extraction }) {
      const step = extraction?.kind === 'subelem' ? extraction.path.steps.at(-1) : undefined;
      if (step?.kind !== 'css' || step.query.text.includes(',')) return undefined;
      return replacing(step, `css(${writeString(`${step.query.text}:not(${css})`)})`);
    },
  }));
}

const lacking = (context: string) => (rule: Rule) =>
  addingCondition(rule, `notcontains(${rule.head.instance.text}, ${context})`);

function innerSigns(wrong: Region): Sign[] {
  return [...new Set(innerSelectors(wrong))].map((css) => ({
    isOn: (region) => innerSelectors(region).includes(css),
    against: lacking(`css(${writeString(css)})`),
  }));
}

function textSigns(wrong: Region): Sign[] {
  const view = viewAt(wrong);
  const texts = wrong.hasNodes
    ? innerNodes(wrong)
        .filter((node) => view.tree.isText(node))
        .map((node) => view.text(node))
    : [];
  const parts = texts.filter((text) => text && text !== wrong.text && text.length <= LONGEST_TELLING_TEXT);
  const whole: Sign = {
    isOn: ({ text }) => text === wrong.text,
    against: (rule) => addingCondition(rule, `${rule.head.instance.text} != ${writeString(wrong.text)}`),
  };
  const contained = parts.map((part): Sign => ({
    isOn: ({ text }) => text.includes(part),
    against: lacking(writeString(escapeRegex(part))),
  }));
  return [...contained, whole];
}

export function exclude(draft: Draft, { pattern, pick, lesson }: EditOf<'exclude'>): EditResult {
  const wrong = instanceAt(draft, pattern, pick)?.region;
  if (!wrong) throw noRule(`this is no match of "${pattern}"`);
  const picks = (lesson?.picks ?? []).filter(({ page }) => draft.pages.some(({ id }) => id === page));
  const examples = picks
    .flatMap((example) => instanceAt(draft, pattern, example)?.region ?? [])
    .filter((region) => region !== wrong);
  const matches = draft.pages.flatMap((open) => draft.instancesOf(pattern, open).map(({ region }) => region));
  const others = spread(
    matches.filter((region) => region !== wrong),
    MOST_COMPARED,
  );
  const ranked = (signs: readonly Sign[]): Sign[] =>
    signs
      .filter((sign) => !examples.some(sign.isOn))
      .map((sign) => ({ sign, losses: others.filter(sign.isOn).length }))
      .filter(({ losses }) => losses === 0 || losses < others.length / 2)
      .sort((a, b) => a.losses - b.losses)
      .map(({ sign }) => sign);

  // Markup comes before text, since it also tells the like of the wrong match on other pages.
  const markup = wrong.hasNodes ? [...ranked(ownSigns(wrong)), ...ranked(innerSigns(wrong))] : [];
  for (const sign of [...markup, ...ranked(textSigns(wrong))]) {
    const changed = draft.with(
      spliced(
        draft.text,
        draft.pattern(pattern).rules.flatMap((rule) => sign.against(rule) ?? []),
      ),
    );
    if (instanceAt(changed, pattern, pick)?.region.key !== wrong.key) return { text: changed.text, pattern, lesson };
  }
  throw noRule('nothing tells this match from the others');
}
