import { quote, UsageError, type Place } from '../../syntax/problem.js';
import { Scanner } from '../../syntax/scanner.js';
import { suggest } from '../../syntax/suggest.js';

const AXES = [
  'ancestor',
  'ancestor-or-self',
  'attribute',
  'child',
  'descendant',
  'descendant-or-self',
  'following',
  'following-sibling',
  'namespace',
  'parent',
  'preceding',
  'preceding-sibling',
  'self',
] as const;
const NODE_TYPES = ['node', 'text', 'comment', 'processing-instruction'] as const;

export type Axis = (typeof AXES)[number];
export type Comparison = '=' | '!=' | '<' | '<=' | '>' | '>=';
export type Operator = 'or' | 'and' | Comparison | '+' | '-' | '*' | 'div' | 'mod' | '|';

/** A name may be `*` or `prefix:*`. */
export type NodeTest =
  { readonly kind: 'name'; readonly name: string } | { readonly kind: (typeof NODE_TYPES)[number] };

/** Abbreviations are spelled out: `//` is a step `descendant-or-self::node()`. */
export interface LocationStep {
  readonly axis: Axis;
  readonly test: NodeTest;
  readonly predicates: readonly Expression[];
}

export type Expression =
  | { readonly kind: 'literal'; readonly value: string | number }
  | { readonly kind: 'variable'; readonly name: string }
  | { readonly kind: 'call'; readonly name: string; readonly args: readonly Expression[] }
  | { readonly kind: 'negation'; readonly operand: Expression }
  | { readonly kind: 'binary'; readonly operator: Operator; readonly left: Expression; readonly right: Expression }
  | { readonly kind: 'filter'; readonly nodes: Expression; readonly predicates: readonly Expression[] }
  | { readonly kind: 'path'; readonly from: 'root' | 'context' | Expression; readonly steps: readonly LocationStep[] };

const WORD = String.raw`[\p{L}_][\p{L}\p{M}\p{N}_.·-]*`;
const NAME = new RegExp(`${WORD}(?::${WORD})?`, 'uy');
const NAME_TEST = new RegExp(String.raw`\*|${WORD}(?::(?:\*|${WORD}))?`, 'uy');
const AXIS_NAME = /[a-z-]+(?=\s*::)/y;
const NODE_TYPE = new RegExp(String.raw`(?:${NODE_TYPES.join('|')})(?=\s*\()`, 'y');
const FUNCTION_NAME = new RegExp(String.raw`${NAME.source}(?=\s*\()`, 'uy');
const NUMBER = /\d+(?:\.\d*)?|\.\d+/y;
const STRING = /"[^"]*"|'[^']*'/y;
const STEP_START = /[\p{L}_*@.]/uy;
/** From the loosest binding to the tightest. */
const OPERATOR_LEVELS = [
  /or(?![\p{L}_])/uy,
  /and(?![\p{L}_])/uy,
  /!?=/y,
  /[<>]=?/y,
  /[+-]/y,
  /\*|(?:div|mod)(?![\p{L}_])/uy,
];
/** A chain of operators nests as deep as it is long, and evaluation recurses on it. */
const MOST_OPERATORS = 1000;
const EXAMPLE = 'Write a path such as //div[@class="item"]/a/@href';

const anyNode = (axis: Axis): LocationStep => ({ axis, test: { kind: 'node' }, predicates: [] });

class Parser extends Scanner {
  private operators = 0;

  whole(): Expression {
    const expression = this.expression();
    if (!this.atEnd) throw this.unexpected('an operator or the end', EXAMPLE);
    return expression;
  }

  private expression(): Expression {
    return this.nested(() => this.level(0));
  }

  private level(index: number): Expression {
    const operators = OPERATOR_LEVELS[index];
    return operators ? this.chain(operators, () => this.level(index + 1)) : this.unary();
  }

  private chain(operators: RegExp | string, operand: () => Expression): Expression {
    let left = operand();
    for (let operator = this.accept(operators); operator; operator = this.accept(operators)) {
      if (++this.operators > MOST_OPERATORS) {
        throw this.error('too-deep', `it has more than ${MOST_OPERATORS} operators`, 'Split it into smaller parts');
      }
      left = { kind: 'binary', operator: operator as Operator, left, right: operand() };
    }
    return left;
  }

  private unary(): Expression {
    if (this.accept('-')) return { kind: 'negation', operand: this.nested(() => this.unary()) };
    return this.chain('|', () => this.path());
  }

  private path(): Expression {
    const primary = this.primary();
    if (primary) {
      const predicates = this.predicates();
      const from: Expression = predicates.length > 0 ? { kind: 'filter', nodes: primary, predicates } : primary;
      return this.sees('/') ? { kind: 'path', from, steps: this.furtherSteps([]) } : from;
    }
    if (this.sees('//')) return { kind: 'path', from: 'root', steps: this.furtherSteps([]) };
    const from = this.accept('/') ? 'root' : 'context';
    const isBareRoot = from === 'root' && !this.sees(STEP_START);
    return { kind: 'path', from, steps: isBareRoot ? [] : this.furtherSteps([this.step()]) };
  }

  private furtherSteps(steps: LocationStep[]): LocationStep[] {
    for (let slashes = this.accept(/\/\/?/y); slashes; slashes = this.accept(/\/\/?/y)) {
      if (slashes === '//') steps.push(anyNode('descendant-or-self'));
      steps.push(this.step());
    }
    return steps;
  }

  private step(): LocationStep {
    if (this.accept('..')) return { ...anyNode('parent'), predicates: this.predicates() };
    if (this.accept('.')) return { ...anyNode('self'), predicates: this.predicates() };
    return { axis: this.axis(), test: this.nodeTest(), predicates: this.predicates() };
  }

  private axis(): Axis {
    if (this.accept('@')) return 'attribute';
    const start = this.offset;
    const name = this.accept(AXIS_NAME);
    if (name === undefined) return 'child';
    const axis = AXES.find((known) => known === name);
    if (!axis) throw this.error('syntax', `there is no axis "${name}"`, suggest(name, AXES), start);
    this.expect('::');
    return axis;
  }

  private nodeTest(): NodeTest {
    const kind = this.accept(NODE_TYPE) as (typeof NODE_TYPES)[number] | undefined;
    if (kind) {
      this.expect('(');
      if (kind === 'processing-instruction') this.accept(STRING);
      this.expect(')');
      return { kind };
    }
    const name = this.accept(NAME_TEST);
    if (name === undefined) throw this.unexpected('a name', this.sees(/["']/y) ? 'Close the string' : EXAMPLE);
    return { kind: 'name', name };
  }

  private predicates(): Expression[] {
    const predicates: Expression[] = [];
    while (this.accept('[')) {
      predicates.push(this.expression());
      this.expect(']');
    }
    return predicates;
  }

  private primary(): Expression | undefined {
    const number = this.accept(NUMBER);
    if (number) return { kind: 'literal', value: Number(number) };
    const string = this.accept(STRING);
    if (string) return { kind: 'literal', value: string.slice(1, -1) };
    if (this.accept('$')) {
      const name = this.accept(NAME);
      if (!name) throw this.unexpected("a variable's name", 'Write it as $name');
      return { kind: 'variable', name };
    }
    if (this.accept('(')) {
      const inner = this.expression();
      this.expect(')');
      return inner;
    }
    const name = this.sees(NODE_TYPE) ? undefined : this.accept(FUNCTION_NAME);
    return name === undefined ? undefined : { kind: 'call', name, args: this.callArguments() };
  }

  private callArguments(): Expression[] {
    const args: Expression[] = [];
    this.expect('(');
    if (this.accept(')')) return args;
    do args.push(this.expression());
    while (this.accept(','));
    this.expect(')');
    return args;
  }
}

export function faultyXPath(text: string, at: Place | undefined, cause: string, remedy?: string): UsageError {
  return new UsageError({ code: 'bad-xpath', at, cause: `the XPath ${quote(text)} is faulty: ${cause}`, remedy });
}

/** Parses XPath 1.0. `at` tells where the text stands in a program; without it, errors point into the text. */
export function parseXPath(text: string, at?: () => Place): Expression {
  try {
    return new Parser({ file: 'query', text }).whole();
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    throw faultyXPath(text, at?.() ?? error.problem.at, error.problem.cause, error.problem.remedy);
  }
}
