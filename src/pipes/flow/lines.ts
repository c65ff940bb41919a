// A page with no records is watched as lines of text.
import type { PageOptions } from '../../engine/options.js';
import { openPages } from '../../engine/samples.js';
import { isWebAddress, shownAddress } from '../../fetch/request.js';
import { resolveAddress } from '../../page/address.js';
import { compileCss } from '../../page/css.js';
import { walk } from '../../page/markup.js';
import type { Page } from '../../page/page.js';
import { collapse, isBlock, isHidden, shownData, textOf } from '../../page/text.js';
import type { NodeId, Tree } from '../../page/tree.js';
import type { Column, DataRecord } from '../../records/record.js';
import { quote, WrapsmithError, type Problem } from '../../syntax/problem.js';
import { digestOf } from '../changes/dataset.js';
import type { SourceDefinition } from '../definition/format.js';

export interface Lines {
  /** Each line, with the addresses that its links lead to. */
  readonly records: readonly { line: string; links: string[] | null }[];
  /** The kinds of element around the lines, as tag and class. A redesign replaces most of them. */
  readonly layout: readonly string[];
  /** A digest of the text that was taken for navigation or adverts. */
  readonly leftOut: string;
}

export const LINE_COLUMNS: readonly Column[] = [{ name: 'line' }, { name: 'links', type: 'url', many: true }];

/** What is left out of a page. */
interface Noise {
  readonly boilerplate: string;
  readonly advertName: RegExp;
}

const advertName = (more: string): RegExp =>
  new RegExp(
    `(?:^|[\\s_-])(?:ads?|adverts?|advertis(?:ing|ements?)|adsbygoogle|ad(?:slot|unit|box)|sponsored|werbung${more})(?:$|[\\s_\\d-])`,
    'i',
  );
const NOISE: Noise = {
  boilerplate: 'nav, aside:not(main *, article *), [role=navigation], [role=complementary], [role=dialog]',
  advertName: advertName(''),
};
/** The lines that version 0.1.0 stored lack more. */
const NOISE_OF_FIRST_VERSION: Noise = {
  boilerplate: `${NOISE.boilerplate}, aside`,
  advertName: advertName('|sponsor|promo'),
};
const DOCUMENT = /\.(?:pdf|zip|docx?|xlsx?|pptx?|od[tsp]|csv|epub|gz|7z|dmg|exe|msi|apk|iso)(?:$|\?)/i;
const WORDLESS_LINK = '(a link without words)';
/** Too few kinds of element say nothing about a redesign. */
const FEWEST_KINDS = 3;

type Choice = Pick<SourceDefinition<'text'>, 'select' | 'exclude' | 'exact' | 'allowEmpty'>;

/** The page that `input` names. Of a list or a folder, all but one would go unwatched. */
export async function onlyPage(input: string, options: PageOptions): Promise<Page> {
  const fail = (problem: Problem): never => {
    throw new WrapsmithError(problem);
  };
  const pages: Page[] = [];
  for await (const { page } of openPages([input], {
    ...options,
    concurrency: 1,
    reporter: { ...options.reporter, fail },
  })) {
    if (pages.push(page) === 1) continue;
    const cause = 'lines of text are watched on one page, and this names several';
    fail({
      code: 'many-pages',
      at: { file: input },
      cause,
      remedy: 'Watch each on its own, or watch a field of all, as in --when "price fell"',
    });
  }
  return pages[0] ?? fail({ code: 'no-pages', at: { file: input }, cause: 'this gave no page' });
}

export function linesOfPage(page: Page, choice: Choice): Lines {
  const found = linesOf(page, choice, NOISE);
  if (!choice.select || found.records.length > 0 || choice.allowEmpty) return found;
  const cause = `${quote(choice.select)} selects nothing that has text`;
  const remedy = 'Look whether the page has changed, and try the selector with "wrapsmith select"';
  throw new WrapsmithError({ code: 'no-records', at: { file: page.source }, cause, remedy });
}

/** Holds for the lines that differ from those of version 0.1.0 on the same page. */
export function linesReadAnew(page: Page, choice: Choice): (record: DataRecord) => boolean {
  const [then, now] = [NOISE_OF_FIRST_VERSION, NOISE].map(
    (noise) => new Set<unknown>(linesOf(page, choice, noise).records.map(({ line }) => line)),
  );
  return ({ line }) => then!.has(line) !== now!.has(line);
}

/** Where a link leads, unless that is a place on the same page. A saved page's links do not depend on its folder. */
function targetOf(page: Page, node: NodeId): string | undefined {
  const written = page.tree.name(node) === 'a' ? page.tree.attribute(node, 'href')?.trim() : undefined;
  const href = written?.replace(/#(?![!/]).*/s, '');
  if (!href || /^javascript:/i.test(href)) return undefined;
  return isWebAddress(page.source) ? shownAddress(resolveAddress(page, href)) : href;
}

/** The outermost elements under `root` that are named as adverts. Where they hold most of its text, they are its subject. */
function advertsIn(tree: Tree, root: NodeId, { advertName }: Noise): Set<NodeId> {
  const found = new Set<NodeId>();
  const size = tree.end[root]! - root;
  for (let node = root + 1; node < root + size; node++) {
    // A class such as "has-ads" on an element that holds most of the page does not make that an advert.
    if (!tree.isElement(node) || 2 * (tree.end[node]! - node) >= size) continue;
    if (!['class', 'id', 'aria-label', 'rel'].some((name) => advertName.test(tree.attribute(node, name) ?? '')))
      continue;
    found.add(node);
    node = tree.end[node]! - 1;
  }
  const length = [...found].reduce((sum, node) => sum + textOf(tree, node).length, 0);
  const isSubject = advertName === NOISE.advertName && found.size > 1 && 2 * length > textOf(tree, root).length;
  return isSubject ? new Set() : found;
}

function linesOf(page: Page, { select, exclude, exact }: Choice, noise: Noise): Lines {
  const { tree } = page;
  const excluded = new Set(exclude ? compileCss(exclude)(tree, 0) : []);
  const boilerplate = new Set(exact || select ? [] : compileCss(noise.boilerplate)(tree, 0));
  const records: Lines['records'][number][] = [];
  const [layout, links] = [new Set<string>(), new Set<string>()];
  const leftOut: string[] = [];
  const openLinks: { node: NodeId; target: string }[] = [];
  let line = '';
  let preformatted = 0;
  const endLine = (): void => {
    const texts = (preformatted > 0 ? line.split('\n') : [line]).map(collapse).filter(Boolean);
    // A button with a picture and no words may lead to a download too.
    const wordless = texts.length === 0 && noise === NOISE && links.size > 0;
    for (const [index, text] of (wordless ? [WORDLESS_LINK] : texts).entries()) {
      records.push({ line: text, links: index === 0 && links.size > 0 ? [...links] : null });
    }
    line = '';
    links.clear();
  };
  const mark = (node: NodeId, step: 1 | -1): void => {
    const name = tree.name(node);
    if (name === 'td' || name === 'th') line += ' ';
    else if (isBlock(tree, node)) endLine();
    if (name === 'pre') preformatted += step;
  };

  let readUpTo = 0;
  for (const root of select ? compileCss(select)(tree, 0) : [0]) {
    if (root < readUpTo) continue;
    readUpTo = tree.end[root]!;
    const adverts = exact ? new Set<NodeId>() : advertsIn(tree, root, noise);
    const enter = (node: NodeId): boolean => {
      const text = tree.isText(node) ? shownData(tree, node, root + 1) : '';
      line += text;
      if (openLinks.length > 0 && text.trim()) links.add(openLinks.at(-1)!.target);
      if (node !== root && (tree.isText(node) || excluded.has(node) || isHidden(tree, node))) return false;
      if (boilerplate.has(node) || adverts.has(node)) {
        leftOut.push(textOf(tree, node));
        return false;
      }
      if (!tree.isElement(node)) return true;
      if (isBlock(tree, node) && !tree.isTransparent(node)) layout.add(kindOfElement(tree, node));
      mark(node, 1);
      const target = targetOf(page, node);
      if (target) openLinks.push({ node, target });
      return true;
    };
    walk(tree, root, root, enter, (node) => {
      if (openLinks.at(-1)?.node === node) {
        const { target } = openLinks.pop()!;
        if (!textOf(tree, node) && DOCUMENT.test(target)) links.add(target);
      }
      if (tree.isElement(node)) mark(node, -1);
    });
    endLine();
  }
  return { records, layout: layout.size < FEWEST_KINDS ? [] : [...layout].sort(), leftOut: digestOf(leftOut) };
}

function kindOfElement(tree: Tree, node: NodeId): string {
  // Later classes often tell a state, and digits a particular item.
  const [firstClass = ''] = (tree.attribute(node, 'class') ?? '').trim().split(/\s/);
  return `${tree.name(node)}.${firstClass.replace(/\d+/g, '')}`;
}
