// Writes a plan as Elog.
import { DOCUMENT } from '../../extract/elog/syntax/ast.js';
import { ELOG_VERSION } from '../../extract/elog/syntax/directives.js';
import { escapeRegex } from '../../syntax/regex.js';
import { writeString } from '../../syntax/scanner.js';
import type {
  ApproachPlan,
  DetailPlan,
  FieldPlan,
  IndexPlan,
  NextPagePlan,
  Plan,
  Route,
  Selection,
  Stage,
} from './plan.js';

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

const xpath = (query: string): string => `xpath(${writeString(query)})`;
const pathOf = (css: string): string => (css ? `css(${writeString(css)})` : 'xpath(".")');
const withText = (path: string, regex: string): string => `(${path}, [(elementtext, ${writeString(regex)}, regvar)])`;
const wordsOf = (words: string): string => writeString(escapeRegex(words));
const printJson = (value: object): string =>
  JSON.stringify(value, undefined, 1).replace(/,\n */g, ', ').replace(/\n */g, '');
const comment = (text: string): string => `% ${text.replace(/\s+/g, ' ')}`;

function selectionAtoms({ css, content, label, text, followedBy, since, until, section }: Selection): string[] {
  const path = content ? `${css && pathOf(css)}.content` : pathOf(css);
  const target = text === undefined ? path : withText(path, text);
  const [own, next] = section?.map((heading) => withText(pathOf(heading.css), heading.text)) ?? [];
  return [
    `subelem(S, ${target}, X)`,
    label && `labelled(X, ${writeString(label)})`,
    followedBy && `after(S, X, ${wordsOf(followedBy)}, 0, 0)`,
    since && `before(S, X, ${wordsOf(since)})`,
    until && `notbefore(S, X, ${wordsOf(until)})`,
    own && `before(S, X, ${own})`,
    next && `notbefore(S, X, ${next})`,
  ].filter((atom): atom is string => Boolean(atom));
}

function atomsOf(stage: Stage): string[] {
  switch (stage.kind) {
    case 'select':
      return [
        ...selectionAtoms(stage),
        ...(stage.isHarmless ? ['not isAction(X)'] : []),
        ...(stage.unless ? [`notcontains(S, ${pathOf(stage.unless)})`] : []),
      ];
    case 'run': {
      const endOf = stage.isXPath ? xpath : pathOf;
      return [`subsq(S, ${pathOf(stage.css)}, ${endOf(stage.first)}, ${stage.last ? endOf(stage.last) : '_'}, X)`];
    }
    case 'json':
      return [stage.css ? `subjson(S, ${pathOf(stage.css)}, X)` : 'subjson(S, X)'];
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

function printLabel(
  pattern: string,
  { name, type = 'text', locale }: Pick<FieldPlan, 'name' | 'type' | 'locale'>,
): string {
  const label = /^[a-z]\w*$/.test(name) ? name : writeString(name);
  return `@field ${pattern}.${label} ${type}${locale ? ` locale ${writeString(locale)}` : ''}`;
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
    field.labels ? 'labels' : field.many ? 'many' : 'one',
    field.locale && `locale ${writeString(field.locale)}`,
    !field.many && field.routes.length > 1 && 'fallback',
    field.trim && `replace ${writeString(field.trim)} ""`,
    field.around && `replace ".+" ${writeString(field.around.map((text) => text.replaceAll('$', '$$$$')).join('$&'))}`,
    field.scale && `scale ${field.scale}`,
  ];
  return [
    `@field ${pattern} ${settings.filter(Boolean).join(' ')}`,
    ...(field.labels ?? []).map((label) => printLabel(pattern, label)),
    ...(field.isThread ? [`@thread ${pattern}`] : []),
    ...(pattern === field.name ? [] : [`@label ${pattern} ${writeString(field.name)}`]),
    ...printRoutes(pattern, parent, field.routes, names, { linkingWord: field.many ? 'And' : 'Or else', start }),
    ...(field.fields ?? []).flatMap((inner) => printField(inner, names.claim(inner.name), pattern, names)),
  ];
}

const loading = (page: string, link: string): string => `${page}(S, X) <- ${link}(_, S), getDocument(S, X).`;

/** The same route, kept off links that look like actions. A hidden pattern has no `one`, so it may take its first itself. */
export function asLinkRoute(route: Route, isOne: boolean): Route {
  const last = route.stages.at(-1)!;
  if (last.kind !== 'select') return route;
  const position = last.position ?? (isOne ? 1 : undefined);
  return { ...route, stages: route.stages.with(-1, { ...last, isHarmless: true, position }) };
}

function printOneLink(
  pattern: string,
  parent: string,
  routes: readonly Route[],
  names: PatternNames,
  start?: string,
): string[] {
  const firsts = routes.map((route) => asLinkRoute(route, true));
  return [
    ...(routes.length > 1 ? [`@field ${pattern} fallback`] : []),
    ...printRoutes(pattern, parent, firsts, names, { linkingWord: 'Or else', start }),
  ];
}

function printDetail(
  { link, fields, detail }: DetailPlan,
  parent: string,
  names: PatternNames,
  start?: string,
): string[][] {
  const [pattern, page] = [names.claim('detail_link'), names.claim('detail_page')];
  return [
    [
      comment('A linked page, whose fields join the record.'),
      `@hide ${pattern}, ${page}`,
      ...printOneLink(pattern, parent, link, names, start),
      loading(page, pattern),
    ],
    ...fields.map((field) => printField(field, names.claim(field.name), page, names)),
    ...(detail ? printDetail(detail, page, names) : []),
  ];
}

/** The rules that lead from `parent` to `page`. */
export function printIndex(
  { links, entries }: IndexPlan,
  [stem, parent, page]: readonly [stem: string, parent: string, page: string],
  names: PatternNames,
  start?: string,
): string[] {
  const link = names.claim(`${stem}_link`);
  const entry = entries && names.claim(`${stem}_entry`);
  return [
    comment(`The page of each ${stem}.`),
    `@hide ${parent === page ? link : `${link}, ${page}`}`,
    ...(entry
      ? [
          ...printRoutes(entry, parent, entries.routes, names, { start }),
          ...entries.fields.flatMap((field) => printField(field, names.claim(field.name), entry, names)),
          ...printOneLink(link, entry, links, names),
        ]
      : [`@field ${link} many`, ...printRoutes(link, parent, links, names, { start })]),
    loading(page, link),
  ];
}

/** The rules that lead from the start page to `destination`. */
function printApproach(
  steps: readonly ApproachPlan[],
  destination: string,
  names: PatternNames,
  start?: string,
): string[][] {
  let from = DOCUMENT;
  return steps.map(({ route, values }, index) => {
    const source = names.claim(values ? 'form' : 'link');
    const page = index === steps.length - 1 ? destination : names.claim(`after_${source}`);
    const rules = printOneLink(source, from, [route], names, index === 0 ? start : undefined);
    const sending = `${page}(S, X) <- ${source}(_, S), submit(S, ${JSON.stringify(values)}, X).`;
    from = page;
    return [`@hide ${source}, ${page}`, ...rules, values ? sending : loading(page, source)];
  });
}

export function printNextPage(next: NextPagePlan | undefined, page: string, names: PatternNames): string[] {
  if (!next) return [];
  const { route, follow } = next;
  const pattern = names.claim('next_page');
  const rules = [
    ...(page === DOCUMENT ? [] : [`@hide ${pattern}`]),
    ...printRoutes(pattern, page, [route], names).filter((line) => !line.startsWith('%')),
    loading(page, pattern),
  ];
  if (follow) return [comment(`The next page, by ${route.basis}.`), ...rules];
  const advice = 'To read the following pages too, remove the % from the lines below.';
  return [comment(advice), ...rules.map((rule) => rule.replace(/^/gm, '% '))];
}

/** Where the list stands in a page's state, so does what leads on. */
function printPaging({ paging, records }: Plan, names: PatternNames): string[] {
  if (!paging) return [];
  const { basis, path, condition, request } = paging;
  const [title, how] = [comment(`The next page, by ${basis}.`), request ? `${printJson(request)}, ` : ''];
  const turning = (from: string): string => `${DOCUMENT}(S, X) <- ${from}(_, S), getDocument(S, ${how}X).`;
  if (path === undefined) return [title, turning(DOCUMENT)];
  const stages = records[0]!.stages.slice(0, records[0]!.stages.findIndex(({ kind }) => kind === 'json') + 1);
  const [state, pattern] = [stages.length > 0 ? names.claim('state') : DOCUMENT, names.claim('next_page')];
  const test = condition === undefined ? '' : `,\n  contains(S, ${xpath(condition)})`;
  return [
    title,
    ...(stages.length > 0 ? [`@hide ${state}, ${pattern}`] : []),
    ...(stages.length > 0 ? printRoutes(state, DOCUMENT, [{ stages, basis }], names) : []).filter(
      (line) => !line.startsWith('%'),
    ),
    `${pattern}(S, X) <- ${state}(_, S), subelem(S, ${xpath(path)}, X)${test}.`,
    turning(pattern),
  ];
}

export function printPlan(plan: Plan): string {
  const {
    fields,
    shared = [],
    approach = [],
    params = {},
    detail,
    departments,
    subdepartments,
    otherDepartments,
  } = plan;
  const names = new PatternNames();
  const patterns = new Map([...fields, ...shared].map(({ name }) => [name, names.claim(name)]));
  const isList = plan.records.length > 0;
  const page = departments
    ? names.claim('department_page')
    : approach.length > 0
      ? names.claim('results_page')
      : DOCUMENT;
  const record = isList ? names.claim('item') : DOCUMENT;
  const holder = isList ? record : page;
  // The first rule that is written names the start page.
  const starts = [plan.start];
  const paragraphs = [
    [
      comment(plan.title),
      `@version ${ELOG_VERSION}`,
      ...Object.entries(params).map(([name, value]) => `@param ${name} ${writeString(value)}`),
      ...(plan.encoding ? [`@encoding ${writeString(plan.encoding)}`] : []),
      ...(plan.browser ? [`@browser ${JSON.stringify(plan.browser === true ? [] : plan.browser)}`] : []),
      ...(plan.request ? [`@request ${printJson(plan.request)}`] : []),
      ...(!isList && (detail || fields.some((field) => field.fields)) ? [`@record ${DOCUMENT}`] : []),
    ],
    ...(approach.length > 0 ? printApproach(approach, page, names, starts.pop()) : []),
    departments ? printIndex(departments, ['department', DOCUMENT, page], names, starts.pop()) : [],
    subdepartments ? printIndex(subdepartments, ['subdepartment', page, page], names) : [],
    isList
      ? [
          `@record ${record}`,
          ...(plan.isThread ? [`@thread ${record}`] : []),
          ...printRoutes(record, page, plan.records, names, { start: starts.pop() }),
        ]
      : [],
    ...fields.map((field) => printField(field, patterns.get(field.name)!, holder, names, starts.pop())),
    ...(detail ? printDetail(detail, holder, names, starts.pop()) : []),
    ...shared.map((field) => printField(field, patterns.get(field.name)!, page, names)),
    printNextPage(plan.nextPage, page, names),
    printPaging(plan, names),
    printNextPage(departments?.nextPage, DOCUMENT, names),
    otherDepartments ? printIndex({ links: otherDepartments }, ['department', DOCUMENT, DOCUMENT], names) : [],
  ];
  return `${paragraphs
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n')}\n`;
}
