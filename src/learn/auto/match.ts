// Matches the children of one element across all records, as a multiple alignment of sequences does.
import { openingLabelOf } from '../../analysis/labels.js';
import { classNumbersOf, formOf, shapeLikeness, shapesOf, type Shape } from '../../analysis/lists/shape.js';
import { HEADINGS, Tag, TagSet } from '../../page/tags.js';
import type { NodeId } from '../../page/tree.js';
import { groupBy, spread } from '../../values/groups.js';
import { setLikeness } from '../../values/similarity.js';
import { countsOf, mean, median } from '../../values/statistics.js';
import type { View } from '../view.js';
import { holdsMostly, recordCountOf, type Spot } from './slot.js';

/** A child, with what it is compared by. */
interface Child extends Spot {
  readonly tag: number;
  readonly marks: ReadonlySet<number | string>;
  readonly shape: Shape;
  /** Its first word, which is often the template's, as in "edited 3 May". */
  readonly opening?: string;
  readonly form: string;
  readonly label?: string;
  /** Whether every record has just one child with its tag. */
  readonly isSoleOfTag: boolean;
}

const ITEM_TAGS = new TagSet('li a span img');
const MARKING_ATTRIBUTES = ['itemprop', 'data-testid', 'data-label'];
const MOST_CHILDREN = 80;
const MOST_COLUMNS = 160;
const MEMBERS_COMPARED = 4;
const LEAST_LIKENESS = 0.6;

/** A `dt` is a label only where a record has several. A lone one is the term, such as the name of a post's author. */
function labelOf(view: View, node: NodeId, previous: NodeId | undefined, hasTerms: boolean): string | undefined {
  const own = view.length(node) < 200 ? openingLabelOf(view.text(node)) : undefined;
  if (own !== undefined || previous === undefined) return own;
  return (hasTerms && view.tree.name(previous) === 'dt') || /^.{1,25}:$/.test(view.text(previous))
    ? `after ${view.text(previous)}`
    : undefined;
}

function childrenOf(view: View, families: readonly (readonly Spot[])[]): Child[][] {
  const { tree } = view;
  const hasTerms = families.some((family) => family.filter(({ node }) => tree.name(node) === 'dt').length > 1);
  const labels = families.map((family) =>
    family.map(({ node }, at) => labelOf(view, node, family[at - 1]?.node, hasTerms)),
  );
  const labelCounts = countsOf(labels.flatMap((some) => [...new Set(some)]));
  const hasLabels = labels.some((some) => some.filter(Boolean).length > 1);
  const tagCounts = families.map((family) => countsOf(family.map(({ node }) => tree.tag[node]!)));
  const soleTags = new Set(
    [...tagCounts[0]!.keys()].filter((tag) => tagCounts.every((counts) => counts.get(tag) === 1)),
  );
  return families.map((family, index) =>
    family.map(({ record, node }, at): Child => {
      const [label, text] = [labels[index]![at], view.text(node)];
      return {
        record,
        node,
        tag: tree.hasHtmlNames && HEADINGS.has(tree.tag[node]!) ? Tag.H1 : tree.tag[node]!,
        marks: new Set([
          ...classNumbersOf(tree)(node),
          ...MARKING_ATTRIBUTES.flatMap((name) => tree.attribute(node, name) ?? []),
        ]),
        shape: shapesOf(tree)(node, node),
        opening: /\S+/.exec(text)?.[0],
        form: formOf(text),
        // Words before a colon are data where they stand alone or once, as in a title with a subtitle.
        label: hasLabels && labelCounts.get(label)! > 1 ? label : undefined,
        isSoleOfTag: soleTags.has(tree.tag[node]!),
      };
    }),
  );
}

/** Above 0 if two children of different records may play the same part, and higher the more they agree in. */
function agreement(a: Child, b: Child): number {
  if (a.label !== undefined && b.label !== undefined && a.label !== b.label) return 0;
  const marks = a.marks.size + b.marks.size === 0 ? 1 : setLikeness(a.marks, b.marks);
  const shape = shapeLikeness(a.shape, b.shape);
  const isBuiltAlike = a.shape.size > 1 && shape >= LEAST_LIKENESS;
  const hasSameMarks = a.marks.size > 0 && marks >= LEAST_LIKENESS;
  const isOnlyMarked = (a.marks.size * b.marks.size === 0 || a.isSoleOfTag) && a.form === b.form;
  if (a.tag === b.tag ? marks < 0.4 && !isBuiltAlike && !isOnlyMarked && a.tag !== Tag.H1 : !hasSameMarks) return 0;
  const isLabelledAlike = a.label !== undefined && a.label === b.label;
  return (
    2 * marks ** 2 +
    shape +
    Number(a.form === b.form) +
    Number(a.opening === b.opening) / 2 +
    2 * Number(isLabelledAlike)
  );
}

/** Adds a record's children to the columns with which they agree most, in order. The rest start new columns. */
function extended(columns: readonly Child[][], family: readonly Child[]): Child[][] {
  const scores = columns.map((column) => {
    const members = spread(column, MEMBERS_COMPARED);
    return family.map((child) => mean(members.map((member) => agreement(member, child))));
  });
  const best = Array.from({ length: columns.length + 1 }, () => new Float64Array(family.length + 1));
  for (let x = columns.length - 1; x >= 0; x--)
    for (let y = family.length - 1; y >= 0; y--)
      best[x]![y] = Math.max(best[x + 1]![y]!, best[x]![y + 1]!, best[x + 1]![y + 1]! + scores[x]![y]!);
  const result: Child[][] = [];
  for (let x = 0, y = 0; x < columns.length || y < family.length;) {
    const score = scores[x]?.[y] ?? 0;
    if (score > 0 && best[x]![y] === best[x + 1]![y + 1]! + score) result.push([...columns[x++]!, family[y++]!]);
    else if (x < columns.length && best[x]![y] === best[x + 1]![y]) result.push(columns[x++]!);
    else result.push([family[y++]!]);
  }
  return result.length > MOST_COLUMNS ? result.filter(({ length }) => length > 1) : result;
}

/** Whether like children are the values of one field, such as tags: they are of one sort, and vary in number. */
function areValuesOfList({ tree }: View, children: readonly Child[]): boolean {
  const { tag, marks, node } = children[0]!;
  const sizes = [...countsOf(children.map((child) => tree.parent[child.node])).values()];
  if (sizes.length === children.length || tree.isText(node)) return false;
  if (!tree.hasHtmlNames) return true;
  const [least, most] = [Math.min(...sizes), Math.max(...sizes)];
  const varies = most > least + 1 || !holdsMostly(sizes, (size) => size === median(sizes));
  const isOfOneSort = (sortOf: (child: Child) => unknown): boolean =>
    [...countsOf(children.map(sortOf)).values()].some((count) => count >= 0.8 * children.length);
  const areAlike = isOfOneSort(({ form }) => form.replace('sentence', 'words')) || most > least + 3;
  const areBuiltAlike = holdsMostly(
    children,
    ({ shape }) => shapeLikeness(shape, children[0]!.shape) >= LEAST_LIKENESS,
  );
  const areBullets =
    (tag === Tag.Li ? least > 2 : least > 4 && marks.size > 0) &&
    isOfOneSort(({ marks: own }) => [...own].join()) &&
    !children.some(({ form }) => form === 'date' || form === 'price');
  return (
    ((varies && areAlike) || areBullets) &&
    areBuiltAlike &&
    (ITEM_TAGS.has(tag) || (marks.size > 0 && most > least + 1 && tag !== Tag.Ul))
  );
}

/** Each family is the children of one node. Gives the groups of children that play one part. */
export function matchChildren(view: View, families: readonly (readonly Spot[])[]): Spot[][] {
  const { tree } = view;
  const children = childrenOf(view, families);
  const all = children.flat();
  const groups: Child[][] = [];
  if (!tree.hasHtmlNames) groups.push(...groupBy(all, ({ tag }) => tag).values());
  else if (
    all.every(({ tag }) => tag === Tag.Td || tag === Tag.Th) &&
    holdsMostly(families, ({ length }) => length === families[0]!.length)
  ) {
    const places = new Map(children.flatMap((family) => family.map((child, place) => [child, place] as const)));
    groups.push(...groupBy(all, (child) => places.get(child)).values());
  } else {
    const unlabelled = all.filter(({ label, tag }) => label === undefined && tag !== Tag.Td);
    const kinds = groupBy(unlabelled, ({ tag, marks }) => `${tag} ${[...marks][0]}`);
    const isUniform = (kind: Child[]): boolean =>
      recordCountOf(kind) > 1 &&
      holdsMostly(
        kind,
        ({ marks }) =>
          setLikeness(marks, kind[0]!.marks) >
            (ITEM_TAGS.has(kind[0]!.tag) || kind.length > 3 * recordCountOf(kind) ? 0.6 : 0.8) || marks.size === 0,
      );
    groups.push(...[...kinds.values()].filter((kind) => isUniform(kind) && areValuesOfList(view, kind)));
    const listed = new Set(groups.flat());
    const rest = children.map((family) => family.filter((child) => !listed.has(child)).slice(0, MOST_CHILDREN));
    // The fullest records come first, so that every optional part has its column before others need it.
    groups.push(...rest.sort((a, b) => b.length - a.length).reduce(extended, []));
  }
  return groups.map((group) => group.map(({ record, node }) => ({ record, node })).sort((a, b) => a.node - b.node));
}
