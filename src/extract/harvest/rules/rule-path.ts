// XPath as retrieval rules write it: `%name%` is a variable, and `'%synonym%'` compares as folded whole words.
import { compileXPath, xpathString, type XPathFunction, type XPathQuery } from '../../../page/xpath/compile.js';
import { parseXPath, type Expression, type LocationStep } from '../../../page/xpath/parser.js';
import { UsageError, type Place } from '../../../syntax/problem.js';
import { suggest } from '../../../syntax/suggest.js';
import { fold } from '../../../values/fold.js';
import { holdsWords, indexOfWords } from '../request/phrases.js';

export type RulePath = XPathQuery;

export const GIVEN_VARIABLES: readonly string[] = ['synonym', 'labels', 'field'];
const VARIABLE = /(['"]?)%([\p{L}_][\p{L}\p{N}_-]*)%\1/gu;

/** A cell of a layout table may hold half the page, and is not worth folding to see that it is no label. */
const LONGEST_LABEL = 200;

function comparing(holds: (text: string, synonym: string) => boolean): XPathFunction {
  return ([value, synonym], tree) =>
    (Array.isArray(value) ? value.map((node) => [node]) : [value!]).some((each) =>
      holds(xpathString(tree, each), synonym as string),
    );
}

const FUNCTIONS: Readonly<Record<string, XPathFunction>> = {
  'words-equal': comparing((text, synonym) => text.trim().length <= LONGEST_LABEL && fold(text) === synonym),
  'words-contains': comparing((text, synonym) => holdsWords(fold(text), synonym)),
  'words-starts-with': comparing((text, synonym) => indexOfWords(fold(text), synonym) === 0),
};

const isSynonym = (expression?: Expression): boolean =>
  expression?.kind === 'variable' && expression.name === 'synonym';
const predicatesOf = (predicates: readonly Expression[]): string =>
  predicates.map((each) => `[${rewritten(each)}]`).join('');

function stepOf({ axis, test, predicates }: LocationStep): string {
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
