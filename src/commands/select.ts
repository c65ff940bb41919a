import { compileHel } from '../extract/hel/compile.js';
import { nslOf } from '../extract/hel/nsl.js';
import { helPathsOf } from '../extract/hel/wizard.js';
import { compileCss } from '../page/css.js';
import { DEFAULT_LIMITS, withTimeLimit } from '../page/limits.js';
import { outerHtml } from '../page/markup.js';
import { xpathOf } from '../page/node-path.js';
import type { Page } from '../page/page.js';
import { textOf } from '../page/text.js';
import type { Tree } from '../page/tree.js';
import { compileXPath, xpathString, type XPathNode } from '../page/xpath/compile.js';
import { collect, type DataRecord, type Fields, type RecordStream } from '../records/record.js';
import { problemOf } from '../syntax/problem.js';
import { openPages, type PageOptions } from './pages.js';
import { reporterOf } from './reporter.js';

export const QUERY_LANGUAGES = ['css', 'xpath', 'hel'] as const;
type QueryLanguage = (typeof QUERY_LANGUAGES)[number];

export interface SelectOptions extends PageOptions {
  /** By default the query's look tells. */
  readonly as?: QueryLanguage;
  /** Add each node's markup. */
  readonly html?: boolean;
  /** Add each node's two HEL paths. */
  readonly paths?: boolean;
}

interface Query {
  readonly fields: readonly string[];
  readonly rowsOf: (page: Page) => Fields[];
}

const XPATH_SIGN = /^\s*(?:[/(@]|\.\.?(?:\/|$)|[a-z-]+\(|[\w*-]+(?:\/|::(?!before|after)|\[@))/;
const HEL_VALUE = /\.(?:txt|src)\b|\.(?:getAttr|numberOf)\(/;
/** `div.txt` is also a selector, so HEL needs a further sign. */
const HEL_SIGN = /^\s*html\s*\.|->|\[\s*(?:[\d*]|[a-z]\s*[:\]])|\.(?:getAttr|numberOf)\(|,\s*(?:match|split)\s*\//;

function languageOf(query: string): QueryLanguage {
  if (XPATH_SIGN.test(query)) return 'xpath';
  return HEL_VALUE.test(query) && HEL_SIGN.test(query) ? 'hel' : 'css';
}

function rowOf(tree: Tree, found: XPathNode, { html, paths }: SelectOptions): Fields {
  const isNode = typeof found === 'number';
  const node = isNode ? found : found.owner;
  return {
    text: isNode ? textOf(tree, node) : found.value,
    xpath: xpathOf(tree, node) + (isNode ? '' : `/@${found.name}`),
    ...(html && { html: outerHtml(tree, node) }),
    ...(paths && helPathsOf(tree, node)),
  };
}

function compileQuery(text: string, options: SelectOptions): Query {
  const language = options.as ?? languageOf(text);
  if (language === 'hel') {
    const evaluate = compileHel({ file: 'query', text });
    return { fields: ['value'], rowsOf: (page) => [nslOf(evaluate(page)) ?? []].flat().map((value) => ({ value })) };
  }
  const evaluate = language === 'css' ? compileCss(text) : compileXPath(text);
  const fields = ['text', 'xpath', ...(options.html ? ['html'] : []), ...(options.paths ? ['hierarchy', 'flow'] : [])];
  const rowsOf = ({ tree }: Page): Fields[] => {
    const result = evaluate(tree, 0);
    if (Array.isArray(result)) {
      const isVisible = (node: XPathNode): boolean => typeof node !== 'number' || node === 0 || tree.isSelectable(node);
      return result.filter(isVisible).map((node) => rowOf(tree, node, options));
    }
    return [{ ...Object.fromEntries(fields.map((name) => [name, null])), text: xpathString(tree, result) }];
  };
  return { fields, rowsOf };
}

/** Tries a CSS, XPath or HEL query on pages. */
export async function select(
  query: string,
  pages: string | readonly string[],
  options: SelectOptions = {},
): Promise<DataRecord[]> {
  return collect(streamSelection(query, [pages].flat(), options).records);
}

export function streamSelection(query: string, pages: readonly string[], options: SelectOptions): RecordStream {
  const { fields, rowsOf } = compileQuery(query, options);
  const reporter = reporterOf(options);
  const seconds = options.limits?.maxSeconds ?? DEFAULT_LIMITS.maxSeconds;
  async function* records(): AsyncGenerator<DataRecord> {
    for await (const page of openPages(pages, options)) {
      for (const problem of page.problems) reporter.warn(problem);
      try {
        const rows = withTimeLimit(seconds, page.source, () => rowsOf(page));
        yield* rows.map((row) => ({ ...row, _source: page.source }));
      } catch (error) {
        reporter.fail(problemOf(error, page.source));
      }
    }
  }
  return { columns: fields.map((name) => ({ name })), records: records() };
}
