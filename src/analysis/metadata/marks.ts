// What the tags and class names around a node say that it is.
import { Tag } from '../../page/tags.js';
import { perTree, type NodeId, type Tree } from '../../page/tree.js';
import { lazy } from '../../values/lazy.js';
import type { DraftFeatures } from '../choice.js';
import { readableTextOf } from '../deferred.js';
import { byNames, forEachNameWord } from '../roles.js';
import type { TextIndex } from '../text-index.js';
import { bitsByWord } from '../words.js';

const WORDS = {
  author:
    'author authors byline bylines writer creator contributor contributors autor autoren autore auteur reporter journalist vcard by',
  user: 'user username poster member nickname profile person',
  name: 'name names fn username',
  role: 'role job position bio description desc designation occupation',
  details: 'meta metadata info details dateline submitted attribution signature',
  date: 'date time datetime timestamp dateline datum fecha postdate pubdate',
  published: 'published publish pubdate posted created publication',
  modified: 'updated modified update edited lastmod reviewed reviewer',
  title: 'title headline heading subject titel',
  post: 'post article entry story topic thread blog product question message',
  site: 'logo brand branding site masthead sitename navbar',
  header: 'header hero head banner',
  comment: 'comment comments reply replies respond answer review reviews testimonial',
  related: 'related recommended popular latest recent teaser card trending more next prev previous similar',
  credit: 'credit credits caption photo copyright quote',
  aside: 'sidebar aside widget',
  menu: 'nav menu navigation breadcrumb breadcrumbs dropdown',
  footer: 'footer',
  dialog: 'modal popup dialog cookie consent drawer',
  unseen: 'hidden sr visually screen',
  main: 'main',
};
type MarkName = keyof typeof WORDS;
const NAMES = Object.keys(WORDS) as MarkName[];

/** A bit for each mark. */
export const Mark = Object.fromEntries(NAMES.map((name, bit) => [name, 1 << bit])) as Record<MarkName, number>;

const marksOfWord = lazy(() => bitsByWord(WORDS));

const MARKS_OF_TAG = new Map<number, number>([
  [Tag.Address, Mark.author],
  [Tag.Article, Mark.post],
  [Tag.Aside, Mark.aside],
  [Tag.Blockquote, Mark.credit],
  [Tag.Button, Mark.menu],
  [Tag.Dialog, Mark.dialog],
  [Tag.Figcaption, Mark.credit],
  [Tag.Footer, Mark.footer],
  [Tag.Header, Mark.header],
  [Tag.Main, Mark.main],
  [Tag.Nav, Mark.menu],
  [Tag.Time, Mark.date],
]);

/** An element with more runs of text than this is a part of the page, and its name says little of any one of them. */
const MOST_NEAR_RUNS = 12;

function marksOfNames(names: string): number {
  let marks = 0;
  forEachNameWord(names, ({ hash }) => (marks |= marksOfWord().get(hash) ?? 0));
  return marks;
}

class Marks {
  private readonly index: TextIndex;
  private readonly namedMarks: (node: NodeId) => number;
  private readonly nearMarks = new Map<NodeId, number>();
  private readonly outerMarks = new Map<NodeId, number>();

  constructor(private readonly tree: Tree) {
    this.index = readableTextOf(tree).index;
    this.namedMarks = byNames(tree, marksOfNames);
  }

  /** Those of the element itself, or of a text's element. */
  own(node: NodeId): number {
    const { tree } = this;
    const element = tree.isText(node) ? tree.parent[node]! : node;
    return this.namedMarks(element) | (MARKS_OF_TAG.get(tree.tag[element]!) ?? 0);
  }

  /** Those of the node and of the small elements around it. */
  near(node: NodeId): number {
    return this.gather(node, this.nearMarks, MOST_NEAR_RUNS);
  }

  /** Those of the node and of all that holds it. */
  within(node: NodeId): number {
    return this.gather(node, this.outerMarks, Infinity);
  }

  private gather(node: NodeId, known: Map<NodeId, number>, mostRuns: number): number {
    const { tree, index } = this;
    const path: NodeId[] = [];
    let holder = tree.isText(node) ? tree.parent[node]! : node;
    for (; holder > 0 && !known.has(holder); holder = tree.parent[holder]!) {
      const { from, to } = index.spanOf(holder);
      if (to - from > mostRuns) break;
      path.push(holder);
    }
    let marks = known.get(holder) ?? 0;
    for (const element of path.reverse()) known.set(element, (marks |= this.own(element)));
    return marks;
  }
}

export const marksOf = perTree((tree) => new Marks(tree));

/** Makes the function that adds a feature such as `near author` for each of some marks. */
export function markFeatures(prefix: string): (features: DraftFeatures, marks: number) => void {
  const names = NAMES.map((name) => `${prefix} ${name}`);
  return (features, marks) => {
    for (let bit = 0; marks >> bit !== 0; bit++) if (marks & (1 << bit)) features[names[bit]!] = true;
  };
}
