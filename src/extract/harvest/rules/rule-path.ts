// XPath as retrieval rules write it: `%name%` is a variable, and `'%synonym%'` compares as folded whole words.
import type { Tree } from '../../../page/tree.js';
import {
  compileXPath,
  xpathString,
  type XPathFunction,
  type XPathQuery,
  type XPathValue,
} from '../../../page/xpath/compile.js';
import { parseXPath, type Expression, type Step } from '../../../page/xpath/parser.js';
import { UsageError, type Place } from '../../../syntax/problem.js';
import { suggest } from '../../../syntax/suggest.js';
import { fold } from '../../../values/fold.js';

export type RulePath = XPathQuery;

export const GIVEN_VARIABLES: readonly string[] = ['synonym', 'labels', 'field'];
const VARIABLE = /(['"]?)%([\p{L}_][\p{L}\p{N}_-]*)%\1/gu;

function foldedTexts(tree: Tree, value: XPathValue): string[] {
  return (Array.isArray(value) ? value.map((node) => [node]) : [value]).map((each) => fold(xpathString(tree, each)));
}

function comparing(holds: (words: string, synonym: string) => boolean): XPathFunction {
  return ([value, synonym], tree) => foldedTexts(tree, value!).some((words) => holds(words, synonym as string));
}

const FUNCTIONS: Readonly<Record<string, XPathFunction>> = {
  'words-equal': comparing((words, synonym) => words === synonym),
  'words-contains': comparing((words, synonym) => ` ${words} `.includes(` ${synonym} `)),
  'words-starts-with': comparing((words, synonym) => `${words} `.startsWith(`${synonym} `)),
};

const isSynonym = (expression?: Expression): boolean =>
  expression?.kind === 'variable' && expression.name === 'synonym';
const predicatesOf = (predicates: readonly Expression[]): string =>
  predicates.map((each) => `[${rewritten(each)}]`).join('');

function stepOf({ axis, test, predicates }: Step): string {
  return `${axis}::${test.kind === 'name' ? test.name : `${test.kind}()`}${predicatesOf(predicates)}`;
}

/** The expression in plain XPath, with each comparison to the synonym turned into a call. */
function rewritten(expression: Expression): string {
  switch (expression.kind) {
    case 'literal': {
      const { value } = expression;
      return typeof value === 'number' ? String(value) : value.includes('"') ? `'${value}'` : `"${value}"`;
    }
    case 'variable':
      return `$${expression.name}`;
    case 'call': {
      const { name, args } = expression;
      const comparesWords = isSynonym(args[1]) && `words-${name}` in FUNCTIONS;
      return `${comparesWords ? 'words-' : ''}${name}(${args.map(rewritten).join(', ')})`;
    }
    case 'negation':
      return `-(${rewritten(expression.operand)})`;
    case 'binary': {
      const { operator, left, right } = expression;
      const other = isSynonym(right) ? left : isSynonym(left) ? right : undefined;
      if (!other || (operator !== '=' && operator !== '!='))
        return `(${rewritten(left)}) ${operator} (${rewritten(right)})`;
      return `${operator === '=' ? 'boolean' : 'not'}(words-equal(${rewritten(other)}, $synonym))`;
    }
    case 'filter':
      return `(${rewritten(expression.nodes)})${predicatesOf(expression.predicates)}`;
    case 'path': {
      const { from, steps } = expression;
      const start = from === 'root' ? '/' : from === 'context' ? '' : `(${rewritten(from)})/`;
      return start + steps.map(stepOf).join('/');
    }
  }
}

export function compileRulePath(written: string, known: readonly string[], at: () => Place): RulePath {
  const text = written.replace(VARIABLE, (_use, _quote, name: string) => {
    if (known.includes(name)) return `$${name} `;
    throw new UsageError({
      code: 'bad-rules',
      at: at(),
      cause: `there is no variable %${name}%`,
      remedy: suggest(name, known),
    });
  });
  return compileXPath(rewritten(parseXPath(text, at)), at, FUNCTIONS);
}
