// A CSS, XPath or HEL query as an extractor, with a record for each thing that it finds.
import { compileHel } from './hel/compile.js';
import { nslOf } from './hel/nsl.js';
import { helPathsOf } from './hel/wizard.js';
import { compileCss } from '../page/css.js';
import { outerHtml } from '../page/markup.js';
import { xpathOf } from '../page/node-path.js';
import type { Page } from '../page/page.js';
import { textOf } from '../page/text.js';
import { NONE, type Tree } from '../page/tree.js';
import { compileXPath, xpathString, type XPathNode } from '../page/xpath/compile.js';
import type { Fields } from '../records/record.js';
import { WrapsmithError } from '../syntax/problem.js';
import type { Extractor } from './extractor.js';
import { onePageExtractor } from './one-page.js';

export const QUERY_LANGUAGES = ['css', 'xpath', 'hel'] as const;
type QueryLanguage = (typeof QUERY_LANGUAGES)[number];

export interface SelectSettings {
  /** By default the query's look tells. */
  readonly as?: QueryLanguage;
  /** Add each node's markup. */
  readonly html?: boolean;
  /** Add each node's two HEL paths. */
  readonly paths?: boolean;
}

export interface SelectSource extends SelectSettings {
  readonly kind: 'select';
  readonly file: string;
  readonly query: string;
}

interface Query {
  readonly fields: readonly string[];
  readonly rowsOf: (page: Page) => Fields[];
}

const LOOKS_LIKE_XPATH = /^\s*(?:[/(@]|\.\.?(?:\/|$)|[a-z-]+\(|[\w*-]+(?:\/|::(?!before|after)|\[@))/;
const HEL_VALUE = /\.(?:txt|src)\b|\.(?:getAttr|numberOf)\(/;
/** `div.txt` is also a selector, so HEL needs a further sign. */
const LOOKS_LIKE_HEL =
  /^\s*html\s*\.|->|\[\s*(?:[\d*]|[a-z]\s*[:\]])|\.(?:getAttr|numberOf)\(|,\s*(?:match|split)\s*\//;
/** How many nodes the texts and paths of all matches may pass through: on any page, and more for each of its nodes. */
const MOST_VISITS = { base: 10_000_000, perNode: 128 };

function languageOf(query: string): QueryLanguage {
  if (LOOKS_LIKE_XPATH.test(query)) return 'xpath';
  return HEL_VALUE.test(query) && LOOKS_LIKE_HEL.test(query) ? 'hel' : 'css';
}

function rowOf(tree: Tree, found: XPathNode, { html, paths }: SelectSettings): Fields {
  const isNode = typeof found === 'number';
  const node = isNode ? found : found.owner;
  return {
    text: isNode ? textOf(tree, node) : found.value,
    xpath: xpathOf(tree, node) + (isNode ? '' : `/@${found.name}`),
    ...(html && { html: outerHtml(tree, node) }),
    ...(paths && helPathsOf(tree, node)),
  };
}

/** Each match repeats the nodes above it in its path and those below it in its text, which deep nesting makes quadratic. */
function refuseDeepNesting({ tree, source }: Page, found: readonly XPathNode[]): void {
  let visitsLeft = MOST_VISITS.base + MOST_VISITS.perNode * tree.size;
  for (const match of found) {
    const node = typeof match === 'number' ? match : match.owner;
    if (node === match) visitsLeft -= tree.end[node]! - node;
    for (let above = node; above !== NONE; above = tree.parent[above]!) visitsLeft--;
    if (visitsLeft >= 0) continue;
    throw new WrapsmithError({
      code: 'too-deep',
      at: { file: source, line: tree.line(node) },
      cause: 'so many matches are nested so deep that their texts and paths would be far larger than the page',
      remedy: 'Look for a missing end tag, or select fewer nodes',
    });
  }
}

function compileQuery(text: string, options: SelectSettings): Query {
  const language = options.as ?? languageOf(text);
  if (language === 'hel') {
    const evaluate = compileHel({ file: 'query', text });
    return { fields: ['value'], rowsOf: (page) => [nslOf(evaluate(page)) ?? []].flat().map((value) => ({ value })) };
  }
  const evaluate = language === 'css' ? compileCss(text) : compileXPath(text);
  const fields = ['text', 'xpath', ...(options.html ? ['html'] : []), ...(options.paths ? ['hierarchy', 'flow'] : [])];
  const rowsOf = (page: Page): Fields[] => {
    const { tree } = page;
    const result = evaluate(tree, 0);
    if (Array.isArray(result)) {
      const isVisible = (node: XPathNode): boolean => typeof node !== 'number' || node === 0 || tree.isSelectable(node);
      const found = result.filter(isVisible);
      refuseDeepNesting(page, found);
      return found.map((node) => rowOf(tree, node, options));
    }
    return [{ ...Object.fromEntries(fields.map((name) => [name, null])), text: xpathString(tree, result) }];
  };
  return { fields, rowsOf };
}

export function selectExtractor(source: SelectSource): Extractor {
  const { fields, rowsOf } = compileQuery(source.query, source);
  return onePageExtractor(
    {
      columns: fields.map((name) => ({ name })),
      // A node's path changes as others come before it.
      newPartOf: async (record, isNew) =>
        (await isNew([source.query, record.html ?? record.text ?? record.value])) ? record : undefined,
    },
    (page) => ({ records: rowsOf(page).map((row) => ({ ...row, _source: page.source })) }),
  );
}
