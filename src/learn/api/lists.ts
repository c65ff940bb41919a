// The lists in JSON, and a field for each member of their items. Keys say all that layout has to in a page.
import { isObject, membersOf, plainKey, scalarOf } from '../../analysis/envelope.js';
import type { NodeId } from '../../page/tree.js';
import { quote } from '../../syntax/problem.js';
import { inferColumn } from '../../values/column.js';
import { addToGroup } from '../../values/groups.js';
import type { FieldPlan, Route } from '../plan/plan.js';
import { tagSelector } from '../selectors/marks.js';
import type { View } from '../view.js';

export interface DataList {
  readonly view: View;
  /** The key of the array. */
  readonly key: string;
  readonly route: Route;
  readonly records: readonly NodeId[];
  /** Whether its key says that it is no content, as with a menu or a search's facets. */
  readonly isBoilerplate: boolean;
}

/** One place in the items of a list. */
export interface DataColumn {
  readonly keys: readonly string[];
  readonly route: Route;
  readonly many: boolean;
  /** Its nodes in each item. */
  readonly cells: readonly (readonly NodeId[])[];
  /** Whether they are smaller records. */
  readonly isNested: boolean;
}

const BOILERPLATE =
  /nav|menu|facet|filter|breadcrumb|aggregation|footer|header|locale|language|countries|currencies|route|chunk|script|style|experiment|^(?:included|links|errors|sorts?|sortoptions|graph)$/;
const NAMES_RESULTS = /^(?:data|results?|items?|hits|edges|nodes|records|products)$/;
/** Keys that only wrap an item's members. */
const WRAPPER = /^(?:node|attributes|fields|source|data)$/;
const SCORE = { mostMembers: 12, results: 3, boilerplate: 0.1 };
const MOST_DEPTH = 12;
const MOST_COLUMNS = 100;
/** Rarer keys are data themselves, such as ids. */
const LEAST_FILL = 0.02;
const LONGEST_NUMBER = 15;

const routeOf = (selectors: readonly string[], keys: readonly string[]): Route => ({
  stages: [{ kind: 'select', css: selectors.map((selector) => `> ${selector}`).join(' ') }],
  basis: `the key ${quote(keys.join('.'))}`,
});

/** The nodes that one path of keys leads to. */
interface Place {
  readonly keys: readonly string[];
  readonly selectors: readonly string[];
  readonly nodes: readonly NodeId[];
}

function placesBelow(view: View, { keys, selectors, nodes }: Place): Place[] {
  const members = new Map<string, NodeId[]>();
  for (const node of nodes)
    for (const child of view.elementChildren(node)) addToGroup(members, view.tree.name(child), child);
  members.delete('');
  return [...(keys.length < MOST_DEPTH ? members : [])].map(([key, found]) => ({
    keys: [...keys, key],
    selectors: [...selectors, tagSelector(view, found[0]!)],
    nodes: found,
  }));
}

/** The arrays of objects, the likeliest to be the content first. */
export function dataListsOf(view: View): DataList[] {
  const { tree } = view;
  const lists: (DataList & { score: number })[] = [];
  const places = placesBelow(view, { keys: [], selectors: [], nodes: [0] });
  for (const place of places) {
    const below = placesBelow(view, place);
    for (const each of below) places.push(each);
    const isRows = below.length === 1 && below[0]!.keys.at(-1) === 'item' && tree.isItem(below[0]!.nodes[0]!);
    if (!tree.isItem(place.nodes[0]!) || below.length === 0 || isRows) continue;
    const key = place.keys.at(-1)!;
    // GraphQL puts each record into an edge.
    const { keys, selectors, nodes } = (key === 'edges' && below.find((each) => each.keys.at(-1) === 'node')) || place;
    const isBoilerplate = keys.some((each) => BOILERPLATE.test(plainKey(each)));
    const size = nodes.reduce((sum, node) => sum + Math.min(scalarsIn(view, node), SCORE.mostMembers), 0);
    const weight = isBoilerplate ? SCORE.boilerplate : NAMES_RESULTS.test(plainKey(key)) ? SCORE.results : 1;
    // The many small lists inside the records of another are not the content.
    const holders = new Set(place.nodes.map((node) => tree.parent[node])).size;
    lists.push({
      view,
      key,
      route: routeOf(selectors, keys),
      records: nodes,
      isBoilerplate,
      score: (size * weight) / holders,
    });
  }
  return lists.sort((a, b) => b.score - a.score);
}

/** The values of an object, less those in its arrays. */
function scalarsIn({ tree }: View, object: NodeId): number {
  let count = 0;
  for (let node = object + 1; node < tree.end[object]!; node++) {
    if (tree.isItem(node)) node = tree.end[node]! - 1;
    else if (tree.isText(node)) count++;
  }
  return count;
}

/** In the order of the keys. */
export function dataColumnsOf(view: View, records: readonly NodeId[]): DataColumn[] {
  const { tree } = view;
  const columnsBelow = (above: Place, holders: readonly (readonly NodeId[])[]): DataColumn[] =>
    placesBelow(view, above)
      .filter(({ keys, nodes }) => keys.at(-1) !== '__typename' && nodes.length >= LEAST_FILL * records.length)
      .slice(0, MOST_COLUMNS)
      .flatMap((place) => {
        const { keys, selectors, nodes } = place;
        const cells = holders.map((own) => own.flatMap((holder) => membersOf(tree, holder).get(keys.at(-1)!) ?? []));
        const [many, isNested] = [nodes.some((node) => tree.isItem(node)), nodes.some((node) => isObject(tree, node))];
        return isNested && !many
          ? columnsBelow(place, cells)
          : { keys, route: routeOf(selectors, keys), many, cells, isNested };
      });
  const holders = records.map((record) => [record]);
  return columnsBelow({ keys: [], selectors: [], nodes: records }, holders).slice(0, MOST_COLUMNS);
}

export const textsOf = ({ tree }: View, nodes: readonly NodeId[]): string[] =>
  nodes.flatMap((node) => scalarOf(tree, node) || []);

function nameOf(keys: readonly string[]): string {
  const named = keys.filter((key, index) => index === keys.length - 1 || !WRAPPER.test(plainKey(key)));
  const words = named
    .join(' ')
    .replace(/(\p{Ll}|\d)(\p{Lu})/gu, '$1 $2')
    .toLowerCase();
  return words.match(/[\p{L}\p{M}\p{N}]+/gu)?.join('_') ?? 'value';
}

function typeOf(view: View, { keys, cells }: DataColumn, locale?: string): Pick<FieldPlan, 'type' | 'locale'> {
  const nodes = cells.flat().filter((node) => scalarOf(view.tree, node));
  const texts = textsOf(view, nodes);
  if (texts.length === 0 || texts.some((text) => /^\d+$/.test(text) && text.length > LONGEST_NUMBER)) return {};
  if (nodes.every((node) => view.tree.isNumber(node + 1))) return { type: 'number' };
  // A code that is sent as a string may have letters further on.
  if (/(?:^|_)(?:id|sku|code|zip|isbn|ean|gtin|phone)$/.test(nameOf(keys))) return {};
  const { type, locale: spelling } = inferColumn(texts, { locale, language: view.page.language });
  return type === 'text' ? {} : { type, locale: spelling };
}

export function dataFieldsOf(view: View, records: readonly NodeId[], locale?: string): FieldPlan[] {
  const taken = new Set<string>();
  return dataColumnsOf(view, records).flatMap((column) => {
    const { keys, route, many, cells, isNested } = column;
    let name = nameOf(keys);
    for (let count = 2; taken.has(name); count++) name = `${nameOf(keys)}_${count}`;
    taken.add(name);
    const fields = isNested ? dataFieldsOf(view, cells.flat(), locale) : undefined;
    return fields?.length === 0
      ? []
      : { name, routes: [route], many, ...(fields ? { fields } : typeOf(view, column, locale)) };
  });
}
