// Threads: lists whose records answer one another, and so stand at different depths.
import { parentsOfPosts } from '../../analysis/replies.js';
import type { NodeId } from '../../page/tree.js';
import { setLikeness } from '../../values/similarity.js';
import { allWanted, answersOf, type AnswerRecord } from '../answers.js';
import { isMany } from '../example.js';
import { occurrencesShown } from '../fields/occurrences.js';
import type { Teaching } from '../learn.js';
import type { Plan } from '../plan/plan.js';
import { boxesAmong, ownTextsOf } from '../records/boxes.js';
import type { List } from '../records/locate.js';
import { learnFieldUnder, type Parent } from '../relearn.js';
import { perView, regionAt, regionHolds, viewOf, type PageRegion, type View } from '../view.js';
import { kindOf, namesAround, routeToAll } from './kinds.js';

const THREAD_NAME = /comment|repl(?:y|ies)|thread|discussion|answer|kommentar/i;
const LEVELS_CLIMBED = 8;
const LEAST_LIKENESS = { named: 0.2, unnamed: 0.6 };
const PLACES_TRIED = 3;

const elementsOfKind = perView((view, kind: string): NodeId[] =>
  view.index.holders.filter((node) => kind.startsWith(view.tree.name(node)) && kindOf(view, node) === kind),
);

/** The kinds of the elements that hold a post's own text. */
const ownBuildOf = (view: View, post: NodeId, kin: ReadonlySet<NodeId>): string[] =>
  ownTextsOf(view, post, kin).map((text) => kindOf(view, view.tree.parent[text]!));

/** The elements like this one, if some of them answer others. */
function postsLike(view: View, model: NodeId): NodeId[] | undefined {
  const kind = kindOf(view, model);
  const kin = new Set(elementsOfKind(view, kind));
  const build = new Set(kin.size > 1 ? ownBuildOf(view, model, kin) : []);
  if (build.size < 2) return undefined;
  const isNamed = THREAD_NAME.test(namesAround(view, model, 2));
  const hasClass = kind !== view.tree.name(model);
  // A deleted post has little of the usual build. But a class such as `row` is on much that is no post.
  const least = THREAD_NAME.test(kind) ? LEAST_LIKENESS.named : LEAST_LIKENESS.unnamed;
  const posts = [...kin].filter((post) => setLikeness(build, new Set(ownBuildOf(view, post, kin))) >= least);
  const parents = parentsOfPosts(view.tree, posts);
  if (parents.every((parent) => parent === undefined) || boxesAmong(view, posts).size > 0) return undefined;
  if (hasClass && 2 * posts.length <= kin.size) return undefined;
  if (isNamed) return posts;
  // Without a name to go by, a list of other things in a record, or a second list after it, must not pass for replies.
  const areInside = parents.every((parent, at) => parent === undefined || view.holds(posts[parent]!, posts[at]!));
  const isDeep = parents.some((parent) => parent !== undefined && parents[parent] !== undefined);
  return areInside && (hasClass || isDeep) ? posts : undefined;
}

/** All the posts of the thread in which a node stands, if it does. */
function threadAround(view: View, node: NodeId): PageRegion[] | undefined {
  let best: NodeId[] | undefined;
  for (const element of view.tree.kind === 'html' ? [node, ...view.ancestors(node)].slice(0, LEVELS_CLIMBED) : []) {
    const posts = view.tree.isElement(element) ? postsLike(view, element) : undefined;
    if (posts && posts.length >= (best?.length ?? 0)) best = posts;
  }
  return best?.map((post) => regionAt(view, post));
}

/** The thread of which a list has some posts, or all. */
export function threadOfList({ model, records }: List): PageRegion[] | undefined {
  const posts = model.isRun ? undefined : threadAround(model.view, model.first);
  const owners = new Set(records.map(({ first }) => posts && ownerOf(posts, first)));
  return owners.size === records.length && !owners.has(undefined) ? posts : undefined;
}

const ownerOf = (posts: readonly PageRegion[], node: NodeId): PageRegion | undefined =>
  posts.findLast((post) => regionHolds(post, node));

const placesOf = (view: View, record: AnswerRecord): NodeId[][] =>
  allWanted(record).map((wanted) => occurrencesShown(regionAt(view, 0), wanted).map(({ node }) => node));

/** The post that has all of an example's values itself, and not in its replies. */
function homeOf(posts: readonly PageRegion[], places: readonly NodeId[][]): PageRegion | undefined {
  const [first = [], ...others] = places
    .filter(({ length }) => length > 0)
    .map((nodes) => nodes.map((node) => ownerOf(posts, node)));
  return first.find((post) => post && others.every((owners) => owners.includes(post)));
}

/** Gives nothing unless the examples are posts of a thread. */
export function learnThread({
  examples,
  also = [],
  locale,
}: Teaching): Pick<Plan, 'records' | 'fields' | 'isThread'> | undefined {
  if (examples.some(({ isList }) => isList === false)) return undefined;
  const sheets = examples.map(answersOf);
  const [model] = sheets.flatMap(({ view, records }) => {
    const [rarest = []] = placesOf(view, records[0] ?? {})
      .filter(({ length }) => length > 0)
      .sort((a, b) => a.length - b.length);
    return rarest.slice(0, PLACES_TRIED).flatMap((node) => threadAround(view, node)?.slice(0, 1) ?? []);
  });
  if (!model) return undefined;
  // On some pages nobody has replied.
  const postsOn = (view: View): PageRegion[] => {
    const kind = kindOf(model.view, model.first);
    const kin = elementsOfKind(view, kind);
    const own = view === model.view ? threadAround(view, model.first) : undefined;
    const posts =
      own ??
      kin
        .slice(0, PLACES_TRIED)
        .map((post) => threadAround(view, post))
        .find(Boolean);
    return posts ?? (kind === model.view.tree.name(model.first) ? [] : kin.map((post) => regionAt(view, post)));
  };
  const posts = new Map([...sheets.map(({ view }) => view), ...also.map(viewOf)].map((view) => [view, postsOn(view)]));
  const homes = sheets.flatMap(({ view, records }) =>
    records.map((record) => homeOf(posts.get(view)!, placesOf(view, record))),
  );
  if (homes.includes(undefined) || new Set(homes).size < homes.length) return undefined;

  const all = [...posts.values()].flat();
  const given = examples.flatMap(({ records }) => records);
  const fields = [...new Set(given.flatMap(Object.keys))].map((name) => {
    const parents = all.map((post): Parent => ({
      page: post.view.page,
      first: post.first,
      value: given[homes.indexOf(post)]?.[name],
    }));
    return learnFieldUnder(parents, { name, many: given.some((record) => isMany(record[name])), locale });
  });
  return fields.every((field) => field !== undefined)
    ? { records: [routeToAll(all)], fields, isThread: true }
    : undefined;
}
