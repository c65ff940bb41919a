import type { Tree } from '../../page/tree.js';
import { UsageError, WrapsmithError, type Place, type Problem } from '../../syntax/problem.js';
import { placeAt, type Source } from '../../syntax/source.js';
import { suggest } from '../../syntax/suggest.js';
import { DEFAULT_MAX_ROWS, withQueryTimeLimit, type QueryLimits } from '../limits.js';
import type { Query } from './ast.js';
import { Builder } from './construct.js';
import { Matcher } from './match.js';
import { parseXmlQl } from './parser.js';
import type { XmlItem } from './result.js';
import { ordered, queriesIn } from './scope.js';

export interface XmlQlOptions extends QueryLimits {
  warn?(problem: Problem): void;
}

export interface CompiledXmlQl {
  /** The documents that the query names after `IN`, each once. Reading them is the caller's part. */
  readonly sources: readonly { readonly name: string; readonly at: Place }[];
  run(documents: ReadonlyMap<string, Tree>, options?: XmlQlOptions): XmlItem[];
}

export function compileXmlQl(source: Source): CompiledXmlQl {
  const query = ordered(parseXmlQl(source), new Set(), source);
  const starts = new Map<string, number>();
  for (const condition of queriesIn(query).flatMap(({ conditions }) => conditions)) {
    const within = condition.kind === 'search' ? condition.within : undefined;
    if (within?.kind === 'text' && !starts.has(within.text)) starts.set(within.text, within.start);
  }
  const sources = [...starts].map(([name, start]) => ({ name, at: placeAt(source, start) }));

  const run: CompiledXmlQl['run'] = (documents, options = {}) => {
    const missing = sources.find(({ name }) => !documents.has(name));
    if (missing) {
      const { name, at } = missing;
      const remedy = suggest(name, documents.keys());
      throw new UsageError({ code: 'unknown-document', at, cause: `there is no document "${name}"`, remedy });
    }
    return withQueryTimeLimit(source.file, options.maxSeconds, () => evaluate(query, source, documents, options));
  };
  return { sources, run };
}

function evaluate(
  query: Query,
  source: Source,
  documents: ReadonlyMap<string, Tree>,
  { maxRows = DEFAULT_MAX_ROWS, warn }: XmlQlOptions,
): XmlItem[] {
  const check = (count: number): void => {
    if (count <= maxRows) return;
    throw new WrapsmithError({
      code: 'too-many-rows',
      at: { file: source.file },
      cause: `the query gives more than the limit of ${maxRows.toLocaleString('en')} bindings or elements`,
      remedy: 'Join its patterns by a shared variable, or raise the limit with --max-rows',
    });
  };
  let elements = 0;
  const matcher = new Matcher(documents, check);
  const items = new Builder(matcher, () => check(++elements)).build(query);
  for (const pattern of matcher.tried) {
    if (matcher.reached.has(pattern)) continue;
    warn?.({
      code: 'silent-pattern',
      at: placeAt(source, pattern.start),
      cause: 'this path leads to no element',
      remedy: 'Check the spelling and case of its tags, or start it with *. to look at any depth',
    });
  }
  return items;
}
