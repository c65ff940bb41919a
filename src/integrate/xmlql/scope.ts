// Which variables each part of a query binds and needs.
import { errorAt, type Source } from '../../syntax/source.js';
import { suggest } from '../../syntax/suggest.js';
import type { Condition, Item, Operand, Path, Pattern, Query, Variable } from './ast.js';

const variablesAmong = (operands: readonly Operand[]): Variable[] =>
  operands.filter((operand) => operand.kind === 'variable');

function variablesOfPath(path: Path): Variable[] {
  if (path.kind === 'variable') return [path];
  if (path.kind === 'repeat') return variablesOfPath(path.part);
  return 'parts' in path ? path.parts.flatMap(variablesOfPath) : [];
}

export function variablesOfPattern({ path, attributes, children, elementAs, contentAs }: Pattern): Variable[] {
  return [
    ...variablesOfPath(path),
    ...variablesAmong(attributes.map(({ value }) => value)),
    ...children.flatMap((child) => (child.kind === 'pattern' ? variablesOfPattern(child) : variablesAmong([child]))),
    ...elementAs,
    ...contentAs,
  ];
}

function needsOf(condition: Condition): Variable[] {
  return variablesAmong(condition.kind === 'search' ? [condition.within] : [condition.left, condition.right]);
}

/**
 * The query with its conditions in an order that binds each variable before its use: comparisons as early as they
 * can be, and searches as written. Refuses a variable that no pattern binds.
 */
export function ordered(query: Query, outer: ReadonlySet<string>, source: Source): Query {
  const bound = new Set(outer);
  const check = (variables: readonly Variable[]): void => {
    const unbound = variables.find(({ name }) => !bound.has(name));
    if (!unbound) return;
    const remedy = bound.size > 0 ? suggest(unbound.name, bound) : 'Bind it in a pattern over a document';
    throw errorAt(source, unbound.start, 'unbound-variable', `no pattern binds ${unbound.name}`, remedy);
  };

  const waiting = new Set(query.conditions);
  const conditions = query.conditions.map(() => {
    const ready = [...waiting].filter((condition) => needsOf(condition).every(({ name }) => bound.has(name)));
    const next = ready.find(({ kind }) => kind === 'comparison') ?? ready[0];
    if (!next) check([...waiting].flatMap(needsOf));
    if (next!.kind === 'search') for (const { name } of variablesOfPattern(next!.pattern)) bound.add(name);
    waiting.delete(next!);
    return next!;
  });

  const orderedItem = (item: Item): Item => {
    if (item.kind === 'query') return ordered(item, bound, source);
    if (item.kind !== 'template') {
      check(variablesAmong([item]));
      return item;
    }
    check(variablesAmong([item.tag, ...(item.skolem?.args ?? []), ...item.attributes.map(({ value }) => value)]));
    return { ...item, children: item.children.map(orderedItem) };
  };
  check(query.order.map(({ variable }) => variable));
  return { ...query, conditions, items: query.items.map(orderedItem) };
}

/** The query and all that are nested in it. */
export function queriesIn(item: Item): Query[] {
  if (item.kind === 'template') return item.children.flatMap(queriesIn);
  return item.kind === 'query' ? [item, ...item.items.flatMap(queriesIn)] : [];
}
