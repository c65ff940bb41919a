// Writes a plan as Elog.
import { DOCUMENT } from '../../extract/elog/syntax/ast.js';
import { ELOG_VERSION } from '../../extract/elog/syntax/directives.js';
import { quote } from '../../syntax/problem.js';
import { escapeRegex } from '../../syntax/regex.js';
import { writeString } from '../../syntax/scanner.js';
import type { DetailPlan, FieldPlan, Plan, Route, Selection, Stage } from './plan.js';

const LINE_WIDTH = 110;

/** Hands out pattern names that are valid and not yet taken. */
export class PatternNames {
  private readonly taken: Set<string>;

  constructor(taken: Iterable<string> = []) {
    this.taken = new Set([DOCUMENT, ...taken]);
  }

  claim(wish: string): string {
    const words = wish.match(/[\p{L}\p{M}\p{N}_]+/gu) ?? ['field'];
    const stem = words
      .map((word) => word.replace(/^\p{Lu}+/u, (capitals) => capitals.toLowerCase()))
      .join('_')
      .replace(/^(?!\p{L})/u, 'field_');
    let name = stem;
    for (let count = 2; this.taken.has(name); count++) name = `${stem}_${count}`;
    this.taken.add(name);
    return name;
  }
}

const pathOf = (css: string): string => (css ? `css(${writeString(css)})` : 'xpath(".")');
const wordsOf = (words: string): string => writeString(escapeRegex(words));
const comment = (text: string): string => `% ${text.replace(/\s+/g, ' ')}`;

function selectionAtoms({ css, content, label, text, followedBy, since, until }: Selection): string[] {
  const path = content ? `${css && pathOf(css)}.content` : pathOf(css);
  const target = text === undefined ? path : `(${path}, [(elementtext, ${writeString(text)}, regvar)])`;
  return [
    `subelem(S, ${target}, X)`,
    label && `labelled(X, ${writeString(label)})`,
    followedBy && `after(S, X, ${wordsOf(followedBy)}, 0, 0)`,
    since && `before(S, X, ${wordsOf(since)})`,
    until && `notbefore(S, X, ${wordsOf(until)})`,
  ].filter((atom): atom is string => Boolean(atom));
}

function atomsOf(stage: Stage): string[] {
  switch (stage.kind) {
    case 'select':
      return selectionAtoms(stage);
    case 'run':
      return [`subsq(S, ${pathOf(stage.css)}, ${pathOf(stage.first)}, ${stage.last ? pathOf(stage.last) : '_'}, X)`];
    case 'json':
      return [`subjson(S, ${pathOf(stage.css)}, X)`];
    case 'attribute':
      return [`subatt(S, ${writeString(stage.name)}, X)`];
    case 'cut':
      return [`subtext(S, ${writeString(stage.regex)}, X)`];
  }
}

function printRule(head: string, parentAtom: string, stage: Stage): string {
  const position = stage.kind === 'select' ? stage.position : undefined;
  const lines = [`${head}(S, X) <- ${parentAtom}`];
  for (const atom of atomsOf(stage)) {
    const line = lines.pop()!;
    lines.push(...(line.length + atom.length < LINE_WIDTH ? [`${line}, ${atom}`] : [`${line},`, `  ${atom}`]));
  }
  return `${lines.join('\n')}${position === undefined ? '' : ` [${position}, ${position}]`}.`;
}

const parentAtomOf = (parent: string, start?: string): string =>
  `${parent}(${start === undefined ? '_' : writeString(start)}, S)`;

/** The rules of a pattern, each under a comment, with a hidden pattern for every stage but the last. */
export function printRoutes(
  pattern: string,
  parent: string,
  routes: readonly Route[],
  names: PatternNames,
  options: { readonly linkingWord?: string; readonly start?: string } = {},
): string[] {
  const hidden: string[] = [];
  const lines = routes.flatMap(({ stages, basis }, index) => {
    let parentAtom = parentAtomOf(parent, options.start);
    const rules = stages.map((stage, depth) => {
      const head =
        depth === stages.length - 1 ? pattern : names.claim(`${pattern}_${stage.kind === 'json' ? 'data' : 'box'}`);
      if (head !== pattern) hidden.push(head);
      const rule = printRule(head, parentAtom, stage);
      parentAtom = parentAtomOf(head);
      return rule;
    });
    return [comment(`${index === 0 ? 'By' : `${options.linkingWord ?? 'And'} by`} ${basis}.`), ...rules];
  });
  return hidden.length > 0 ? [`@hide ${hidden.join(', ')}`, ...lines] : lines;
}

/** The declaration and the rules of a field. */
export function printField(
  field: FieldPlan,
  pattern: string,
  parent: string,
  names: PatternNames,
  start?: string,
): string[] {
  const settings = [
    field.type,
    field.many ? 'many' : 'one',
    field.locale && `locale ${writeString(field.locale)}`,
    !field.many && field.routes.length > 1 && 'fallback',
    field.trim && `replace ${writeString(field.trim)} ""`,
  ];
  return [
    `@field ${pattern} ${settings.filter(Boolean).join(' ')}`,
    ...(pattern === field.name ? [] : [`@label ${pattern} ${writeString(field.name)}`]),
    ...printRoutes(pattern, parent, field.routes, names, { linkingWord: field.many ? 'And' : 'Or else', start }),
  ];
}

function printDetails({ link, fields }: DetailPlan, linkPattern: string, names: PatternNames): string[][] {
  const page = names.claim(`${linkPattern}_page`);
  return [
    [
      comment(`The page that ${quote(link)} leads to. Its fields join the record.`),
      `@hide ${page}`,
      `${page}(S, X) <- ${linkPattern}(_, S), getDocument(S, X).`,
    ],
    ...fields.map((field) => printField(field, names.claim(field.name), page, names)),
  ];
}

function printNextPage({ route, follow }: NonNullable<Plan['nextPage']>, names: PatternNames): string[] {
  const pattern = names.claim('next_page');
  const rules = [
    ...printRoutes(pattern, DOCUMENT, [route], names).filter((line) => !line.startsWith('%')),
    `${DOCUMENT}(S, X) <- ${pattern}(_, S), getDocument(S, X).`,
  ];
  if (follow) return [comment(`The next page, by ${route.basis}.`), ...rules];
  const advice = 'To read the following pages too, remove the % from the lines below.';
  return [comment(advice), ...rules.map((rule) => rule.replace(/^/gm, '% '))];
}

export function printPlan(plan: Plan): string {
  const { fields, details = [], start } = plan;
  const names = new PatternNames();
  const patterns = new Map(fields.map(({ name }) => [name, names.claim(name)]));
  const isList = plan.records.length > 0;
  const record = isList ? names.claim('item') : DOCUMENT;
  const paragraphs = [
    [
      comment(plan.title),
      `@version ${ELOG_VERSION}`,
      ...(plan.browser ? [`@browser ${JSON.stringify(plan.browser === true ? [] : plan.browser)}`] : []),
    ],
    isList ? [`@record ${record}`, ...printRoutes(record, DOCUMENT, plan.records, names, { start })] : [],
    ...fields.map((field, index) =>
      printField(field, patterns.get(field.name)!, record, names, isList || index > 0 ? undefined : start),
    ),
    ...details.flatMap((detail) => printDetails(detail, patterns.get(detail.link)!, names)),
    plan.nextPage ? printNextPage(plan.nextPage, names) : [],
  ];
  return `${paragraphs
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n')}\n`;
}
