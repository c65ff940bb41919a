import { Scanner } from '../../syntax/scanner.js';
import type { Source } from '../../syntax/source.js';

/** A word, string or number of the source. `start` is its offset. */
export interface Token<T = string> {
  readonly value: T;
  readonly start: number;
}

export interface Literal {
  readonly fact: string;
  readonly holds: boolean;
  readonly start: number;
}

export interface Axiom {
  readonly needs: readonly Literal[];
  readonly action: Token;
  /** One for an ordinary action. A sensing action has two, success first. */
  readonly outcomes: readonly (readonly Literal[])[];
}

export interface Binding {
  readonly procedure: Token;
  readonly parameters: readonly Token<string | number>[];
}

export interface KnowledgeBase {
  readonly source: Source;
  readonly axioms: readonly Axiom[];
  readonly init: readonly Literal[];
  readonly goal: readonly Literal[];
  /** The first class of each pair implies the second. */
  readonly classes: readonly (readonly [string, string])[];
  /** By the name of the action. */
  readonly bindings: ReadonlyMap<string, Binding>;
  /** The file of the DTD. */
  readonly output?: Token;
}

const MOST_AXIOMS = 500;
const AXIOM_REMEDY = 'Write an axiom as in: Page: findtable -> [Table; not Table]';

export function parseKnowledgeBase(source: Source): KnowledgeBase {
  return new Parser(source).parse();
}

class Parser {
  private readonly scanner: Scanner;
  private readonly axioms: Axiom[] = [];
  private readonly init: Literal[] = [];
  private readonly goal: Literal[] = [];
  private readonly classes: [string, string][] = [];
  private readonly bindings = new Map<string, Binding>();
  private output?: Token;

  constructor(source: Source) {
    this.scanner = new Scanner(source, '%');
  }

  parse(): KnowledgeBase {
    const { scanner, axioms, init, goal, classes, bindings } = this;
    while (!scanner.atEnd) {
      this.statement();
      if (!scanner.accept('.')) throw scanner.error('syntax', 'this statement has no end', 'Add "."', scanner.tokenEnd);
    }
    if (goal.length === 0) {
      throw scanner.error(
        'no-goal',
        'the knowledge base has no goal',
        'Add one, as in: goal Name & Price',
        scanner.tokenEnd,
      );
    }
    return { source: scanner.source, axioms, init, goal, classes, bindings, output: this.output };
  }

  private statement(): void {
    const { scanner } = this;
    if (scanner.acceptWord('init')) this.literals(this.init);
    else if (scanner.acceptWord('goal')) this.literals(this.goal);
    else if (scanner.acceptWord('class')) this.subclass();
    else if (scanner.acceptWord('output')) this.outputFile();
    else if (scanner.acceptWord('action')) this.binding();
    else this.axiom();
  }

  private axiom(): void {
    const { scanner } = this;
    if (this.axioms.length === MOST_AXIOMS) {
      throw scanner.error('too-many-axioms', `there are more than ${MOST_AXIOMS} axioms`, 'Split the knowledge base');
    }
    const needs = this.literals();
    scanner.expect(':', AXIOM_REMEDY);
    const action = this.name('an action');
    scanner.expect('->', AXIOM_REMEDY);
    const senses = scanner.accept('[') !== undefined;
    const outcomes = [this.literals()];
    if (senses) {
      scanner.expect(';', AXIOM_REMEDY);
      outcomes.push(this.literals());
      scanner.expect(']');
      if (spellingOf(outcomes[0]!) === spellingOf(outcomes[1]!)) {
        const cause = `both outcomes of "${action.value}" are the same`;
        throw scanner.error('same-outcomes', cause, 'Put "not" before the second', outcomes[1]![0]!.start);
      }
    }
    this.axioms.push({ needs, action, outcomes });
  }

  private subclass(): void {
    const narrower = this.name('a class').value;
    if (!this.scanner.acceptWord('is')) throw this.scanner.unexpected('"is"', 'Write it as in: class Quotes is Page');
    this.classes.push([narrower, this.name('a class').value]);
  }

  private outputFile(): void {
    const { scanner } = this;
    const start = scanner.offset;
    const value = scanner.acceptString();
    if (value === undefined) throw scanner.unexpected('a file in quotes', 'Write it as in: output "shares.dtd"');
    if (this.output) throw scanner.error('repeated-statement', 'the output is named twice', 'Keep one', start);
    this.output = { value, start };
  }

  private binding(): void {
    const { scanner } = this;
    const action = this.name('an action');
    if (this.bindings.has(action.value)) {
      throw scanner.error('repeated-statement', `"${action.value}" is bound twice`, 'Keep one', action.start);
    }
    scanner.expect('=');
    const procedure = this.name('a procedure');
    const parameters: Token<string | number>[] = [];
    scanner.expect('(');
    while (!scanner.accept(')')) {
      if (parameters.length > 0) scanner.expect(',', 'Add "," or ")" here');
      const start = scanner.offset;
      const value = scanner.acceptString() ?? scanner.acceptNumber() ?? this.name('an argument').value;
      parameters.push({ value, start });
    }
    this.bindings.set(action.value, { procedure, parameters });
  }

  private literals(literals: Literal[] = []): Literal[] {
    const { scanner } = this;
    do {
      const start = scanner.offset;
      const holds = !scanner.acceptWord('not');
      literals.push({ fact: this.name('a fact').value, holds, start });
    } while (scanner.accept('&'));
    return literals;
  }

  private name(what: string): Token {
    const start = this.scanner.offset;
    const value = this.scanner.acceptName();
    if (value === undefined) throw this.scanner.unexpected(what, 'Write a name of letters and digits here');
    return { value, start };
  }
}

export function spellingOf(literals: readonly Pick<Literal, 'fact' | 'holds'>[]): string {
  return literals.map(({ fact, holds }) => (holds ? fact : `not ${fact}`)).join(' & ');
}
