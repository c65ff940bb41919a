// A page with no records is watched as lines of text.
import type { PageOptions } from '../../engine/options.js';
import { openPages } from '../../engine/samples.js';
import { compileCss } from '../../page/css.js';
import { walk } from '../../page/markup.js';
import type { Page } from '../../page/page.js';
import { collapse, isBlock, isHidden, shownData } from '../../page/text.js';
import type { NodeId, Tree } from '../../page/tree.js';
import { quote, WrapsmithError, type Problem } from '../../syntax/problem.js';
import type { SourceDefinition } from '../definition/format.js';

export interface Lines {
  readonly lines: readonly string[];
  /** The kinds of element around the lines, as tag and class. A redesign replaces most of them. */
  readonly layout: readonly string[];
}

const BOILERPLATE = 'nav, aside, [role=navigation], [role=complementary], [role=dialog]';
const ADVERT_NAME =
  /(?:^|[\s_-])(?:ads?|adverts?|advertis(?:ing|ements?)|adsbygoogle|ad(?:slot|unit|box)|sponsor(?:ed)?|promo|werbung)(?:$|[\s_\d-])/i;
/** Too few kinds of element say nothing about a redesign. */
const FEWEST_KINDS = 3;

function isAdvertElement(tree: Tree, node: NodeId): boolean {
  return ['class', 'id', 'aria-label', 'rel'].some((name) => ADVERT_NAME.test(tree.attribute(node, name) ?? ''));
}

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

export function linesOfPage({ tree, source }: Page, choice: Choice): Lines {
  const found = linesOf(tree, choice);
  if (!choice.select || found.lines.length > 0 || choice.allowEmpty) return found;
  const cause = `${quote(choice.select)} selects nothing that has text`;
  const remedy = 'Look whether the page has changed, and try the selector with "wrapsmith select"';
  throw new WrapsmithError({ code: 'no-records', at: { file: source }, cause, remedy });
}

function linesOf(tree: Tree, { select, exclude, exact }: Choice): Lines {
  const selectors = [exclude, !exact && !select && BOILERPLATE].filter((selector) => typeof selector === 'string');
  const excluded = new Set(selectors.flatMap((selector) => compileCss(selector)(tree, 0)));
  const lines: string[] = [];
  const layout = new Set<string>();
  let line = '';
  let preformatted = 0;
  const endLine = (): void => {
    lines.push(...(preformatted > 0 ? line.split('\n') : [line]).map(collapse).filter(Boolean));
    line = '';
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
    // A class such as "has-ads" on an element that holds most of the page does not make that an advert.
    const isAdvert = (node: NodeId): boolean =>
      !exact && 2 * (tree.end[node]! - node) < readUpTo - root && isAdvertElement(tree, node);
    const enter = (node: NodeId): boolean => {
      if (tree.isText(node)) line += shownData(tree, node, root + 1);
      if (node !== root && (tree.isText(node) || excluded.has(node) || isHidden(tree, node) || isAdvert(node)))
        return false;
      if (!tree.isElement(node)) return true;
      if (isBlock(tree, node) && !tree.isTransparent(node)) layout.add(kindOfElement(tree, node));
      mark(node, 1);
      return true;
    };
    walk(tree, root, root, enter, (node) => tree.isElement(node) && mark(node, -1));
    endLine();
  }
  return { lines, layout: layout.size < FEWEST_KINDS ? [] : [...layout].sort() };
}

function kindOfElement(tree: Tree, node: NodeId): string {
  // Later classes often tell a state, and digits a particular item.
  const [firstClass = ''] = (tree.attribute(node, 'class') ?? '').trim().split(/\s/);
  return `${tree.name(node)}.${firstClass.replace(/\d+/g, '')}`;
}
