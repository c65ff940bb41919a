import { NONE, type NodeId } from '../../../page/tree.js';
import { compileScan, inDocumentOrder, scanInside, type ChildStep } from '../../steps.js';
import type { AttributeTest, Context, ElementPath, Span, PathStep, Variable } from '../syntax/ast.js';
import { compileCssQuery, compileXPathQuery } from './queries.js';
import type { Region } from './region.js';
import { compileTextSearch, compileWholeMatch, variablesIn, type RegexEnvironment } from './text-pattern.js';

/** Finds regions inside one, in document order. It counts in `counts` what each of its checks let through. */
export type Finder = (within: Region, counts: number[]) => Region[];

/** Registers a check, and gives its place in the counts. */
export type AddCheck = (span: Span, failure: string) => number;

/** Keeps a region if it passes, and adds what it captures. */
type RegionTest = (region: Region) => boolean;

export function variablesOfContext(context: Context): Variable[] {
  if (context.kind === 'text') return variablesIn(context.regex);
  return context.attributes.flatMap(({ mode, value }) => (mode === 'regvar' ? variablesIn(value) : []));
}

/** Reads an attribute of regions as rules see it, with `elementtext` and a text node's ancestors. */
export function compileAttribute(name: string): (region: Region) => Region | undefined {
  if (name === 'elementtext') return (region) => region;
  const [part, lowerCase] = [`@${name}`, name.toLowerCase()];
  const hasCapitals = lowerCase !== name;
  return (region) => {
    if (region.kind !== 'node') return undefined;
    const { tree } = region.scope.page;
    if (tree.isText(region.first)) {
      const tag = tree.tagId(name);
      let ancestor = region.first;
      while (ancestor !== NONE && tree.tag[ancestor] !== tag) ancestor = tree.parent[ancestor]!;
      return ancestor === NONE ? undefined : region.textPart(part, '');
    }
    const value =
      tree.attribute(region.first, name) ??
      (hasCapitals && tree.hasHtmlNames ? tree.attribute(region.first, lowerCase) : undefined);
    return value === undefined ? undefined : region.textPart(part, value);
  };
}

function compileAttributeTest({ name, value, mode }: AttributeTest, environment: RegexEnvironment): RegionTest {
  const attributeOf = compileAttribute(name);
  if (mode === 'exact') return (region) => attributeOf(region)?.text === value.text;
  if (mode === 'substr') return (region) => attributeOf(region)?.text.includes(value.text) ?? false;
  const match = compileWholeMatch(value, environment);
  return (region) => {
    const attribute = attributeOf(region);
    const captures = attribute && match(attribute);
    if (captures?.length) region.captures = [...(region.captures ?? []), ...captures];
    return captures !== undefined;
  };
}

function compileChildStep(step: ChildStep, atAnyDepth: boolean, keepsSelf = false): (regions: Region[]) => Region[] {
  const scan = compileScan(step, atAnyDepth);
  return (regions) => {
    const [start] = regions;
    if (!start) return regions;
    const { tree } = start.scope.page;
    if (regions.length === 1 && start.hasNodes) {
      const found: NodeId[] = [];
      scan(tree, start.innerStart, start.end, found);
      const inside = start.nodes(found);
      return keepsSelf ? [start.copy(), ...inside] : inside;
    }
    const nodes = regions.filter(({ kind }) => kind === 'node').map(({ first }) => first);
    const found = scanInside(tree, nodes, scan, atAnyDepth);
    return start.nodes(keepsSelf ? inDocumentOrder([...nodes, ...found]) : found);
  };
}

/** Compiles the step at `index`. `?` is no step of its own but widens the next, unless it is the last. */
function compileStep(
  steps: readonly PathStep[],
  index: number,
  environment: RegexEnvironment,
): ((regions: Region[]) => Region[]) | undefined {
  const step = steps[index]!;
  switch (step.kind) {
    case 'css':
    case 'xpath': {
      const compile = step.kind === 'css' ? compileCssQuery : compileXPathQuery;
      const query = compile(step.query.text, () => environment.placeOf(step.query));
      return (regions) => query(regions[0]!);
    }
    case 'levels':
      return index < steps.length - 1 ? undefined : compileChildStep({ kind: 'element', names: [] }, true, true);
    default:
      return compileChildStep(step, steps[index - 1]?.kind === 'levels');
  }
}

export function compileElementPath(
  { steps, attributes }: ElementPath,
  environment: RegexEnvironment,
  addCheck?: AddCheck,
): Finder {
  const stages: { apply: (regions: Region[]) => Region[]; check?: number }[] = [];
  steps.forEach((step, index) => {
    const apply = compileStep(steps, index, environment);
    if (apply) stages.push({ apply, check: addCheck?.(step, 'finds nothing') });
  });
  for (const attribute of attributes) {
    const passes = compileAttributeTest(attribute, environment);
    stages.push({
      apply: (regions) => regions.filter(passes),
      check: addCheck?.(attribute, 'holds for no node of the path'),
    });
  }
  return (within, counts) => {
    if (!within.hasNodes) return [];
    let regions = [within];
    for (const { apply, check } of stages) {
      regions = apply(regions);
      if (check !== undefined) counts[check]! += regions.length;
    }
    return regions;
  };
}

/** What a condition looks for: a path, which matches at any depth, or a regular expression on the text. */
export function compileContext(context: Context, environment: RegexEnvironment): Finder {
  if (context.kind === 'text') return compileTextSearch(context.regex, environment, false);
  const first = context.steps[0]!;
  const steps: readonly PathStep[] =
    'query' in first ? context.steps : [{ ...first, kind: 'levels' }, ...context.steps];
  return compileElementPath({ ...context, steps }, environment);
}
