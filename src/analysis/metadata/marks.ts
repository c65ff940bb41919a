// What the tags and class names around a node say that it is.
import { Tag } from '../../page/tags.js';
import { perTree, type NodeId, type Tree } from '../../page/tree.js';
import { byMarkupNames } from '../markup-names.js';
import { textIndexOf } from '../text-index.js';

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

const MARKS_OF_WORD = new Map<string, number>();
for (const name of NAMES)
  for (const word of WORDS[name].split(' ')) MARKS_OF_WORD.set(word, (MARKS_OF_WORD.get(word) ?? 0) | Mark[name]);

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
const UNKNOWN = -1;

function marksOfNames(names: readonly string[]): number {
  let marks = 0;
  for (const name of names) {
    // Classes such as `tag-author` and `has-sidebar` may hold any word.
    if (/^(?:tag|category|has|no|with) /.test(name)) continue;
    for (const word of name.split(' ')) marks |= MARKS_OF_WORD.get(word) ?? 0;
  }
  return marks;
}

class Marks {
  private readonly named: (node: NodeId) => number;
  private readonly inherited: Int32Array;

  constructor(private readonly tree: Tree) {
    this.named = byMarkupNames(tree, marksOfNames);
    this.inherited = new Int32Array(2 * tree.size).fill(UNKNOWN);
  }

  /** Those of the element itself, or of a text's element. */
  own(node: NodeId): number {
    const { tree } = this;
    const element = tree.isText(node) ? tree.parent[node]! : node;
    const tag = tree.tag[element]!;
    return element === 0 || tag === Tag.Body || tag === Tag.Html
      ? 0
      : this.named(element) | (MARKS_OF_TAG.get(tag) ?? 0);
  }

  /** Those of the node and of the small elements around it. */
  near(node: NodeId): number {
    const index = textIndexOf(this.tree);
    return this.gather(node, 0, (holder) => {
      const { from, to } = index.spanOf(holder);
      return to - from <= MOST_NEAR_RUNS;
    });
  }

  /** Those of the node and of all that holds it. */
  within(node: NodeId): number {
    return this.gather(node, this.tree.size, () => true);
  }

  private gather(node: NodeId, offset: number, counts: (holder: NodeId) => boolean): number {
    const { tree, inherited } = this;
    const path: NodeId[] = [];
    let holder = tree.isText(node) ? tree.parent[node]! : node;
    for (; holder > 0 && inherited[offset + holder] === UNKNOWN && counts(holder); holder = tree.parent[holder]!)
      path.push(holder);
    let marks = Math.max(0, inherited[offset + holder]!);
    for (let step = path.length - 1; step >= 0; step--)
      inherited[offset + path[step]!] = marks |= this.own(path[step]!);
    return marks;
  }
}

export const marksOf = perTree((tree) => new Marks(tree));

/** Makes the function that adds a feature such as `near author` for each of some marks. */
export function markFeatures(prefix: string): (features: Record<string, number | boolean>, marks: number) => void {
  const names = NAMES.map((name) => `${prefix} ${name}`);
  return (features, marks) => {
    for (let bit = 0; marks >> bit !== 0; bit++) if (marks & (1 << bit)) features[names[bit]!] = true;
  };
}
