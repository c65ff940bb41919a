// Tree-marking normal form, and a builder whose every operation adds a constant number of its rules.
import { writeString } from '../../syntax/scanner.js';
import { PREDICATE } from './syntax.js';

/** An index into `Tmnf.predicates`. */
export type Predicate = number;

export type Move = 'firstchild' | 'nextsibling' | 'firstchild⁻¹' | 'nextsibling⁻¹';

/** `head(x) <- body(x)`, `head(x) <- body(x), other(x)` or `head(x) <- body(y), move(y, x)`. */
export interface TmnfRule {
  readonly head: Predicate;
  readonly body: Predicate;
  readonly other?: Predicate;
  readonly move?: Move;
}

export interface PredicateInfo {
  /** Helpers have none. */
  readonly name?: string;
  readonly isBuiltIn?: boolean;
  readonly negated?: boolean;
}

const UNARY_BUILT_INS = ['root', 'leaf', 'lastsibling', 'firstsibling', 'text'];
export const BINARY_BUILT_INS = ['firstchild', 'nextsibling', 'child'];
export const BUILT_INS = [...UNARY_BUILT_INS, ...BINARY_BUILT_INS];
export const LABEL_PREFIX = 'label_';
const PLAIN_NAME = new RegExp(`^${PREDICATE.source}$`, 'u');

export function isUnaryBuiltIn(name: string): boolean {
  return UNARY_BUILT_INS.includes(name) || name.startsWith(LABEL_PREFIX);
}

export class Tmnf {
  readonly predicates: PredicateInfo[] = [];
  readonly rules: TmnfRule[] = [];
  private readonly known = new Map<string, Predicate>();

  /** A predicate that holds nowhere until rules are added for it. */
  fresh(): Predicate {
    return this.predicates.push({}) - 1;
  }

  named(name: string): Predicate {
    return this.once(`named ${name}`, () => this.predicates.push({ name }) - 1);
  }

  builtIn(name: string, negated = false): Predicate {
    return this.once(`${negated} ${name}`, () => this.predicates.push({ name, isBuiltIn: true, negated }) - 1);
  }

  everywhere(): Predicate {
    return this.once('everywhere', () => this.or(this.builtIn('root'), this.builtIn('root', true)));
  }

  nowhere(): Predicate {
    return this.once('nowhere', () => this.and(this.builtIn('root'), this.builtIn('root', true)));
  }

  element(): Predicate {
    return this.once('element', () => this.and(this.builtIn('text', true), this.builtIn('root', true)));
  }

  /** Makes `head` hold wherever one of `bodies` does, and returns it. */
  define(head: Predicate, ...bodies: readonly Predicate[]): Predicate {
    for (const body of bodies) this.rules.push({ head, body });
    return head;
  }

  or(...choices: readonly Predicate[]): Predicate {
    return choices.length > 1 ? this.define(this.fresh(), ...choices) : (choices[0] ?? this.nowhere());
  }

  and(...parts: readonly Predicate[]): Predicate {
    if (parts.length === 0) return this.everywhere();
    return parts.reduce((body, other) => this.derive({ body, other }));
  }

  moved(body: Predicate, move: Move): Predicate {
    return this.derive({ body, move });
  }

  /** Where any number of these moves lead from `body`. */
  closure(body: Predicate, ...moves: readonly Move[]): Predicate {
    const head = this.derive({ body });
    for (const move of moves) this.rules.push({ head, body: head, move });
    return head;
  }

  /** Holds at every node if `body` holds at any, by way of the root. */
  ifAnywhere(body: Predicate): Predicate {
    return this.closure(this.closure(body, 'firstchild⁻¹', 'nextsibling⁻¹'), 'firstchild', 'nextsibling');
  }

  /** The program as a .mdl file, with its helpers and the predicates in `hidden` under `@hide`. */
  print(hidden: readonly string[] = []): string {
    const names = this.printedNames();
    const atom = (predicate: Predicate, variable = 'x'): string => `${names[predicate]}(${variable})`;
    const lines = this.rules.map(({ head, body, other, move }) => {
      if (!move) return `${atom(head)} <- ${atom(body)}${other === undefined ? '' : `, ${atom(other)}`}.\n`;
      return `${atom(head)} <- ${atom(body, 'y')}, ${move.endsWith('⁻¹') ? `${move.slice(0, -2)}(x, y)` : `${move}(y, x)`}.\n`;
    });
    const helpers = names.filter((_, predicate) => {
      const { name, isBuiltIn } = this.predicates[predicate]!;
      return !isBuiltIn && (name === undefined || hidden.includes(name));
    });
    return lines.join('') + (helpers.length > 0 ? `@hide ${helpers.join(', ')}\n` : '');
  }

  private printedNames(): string[] {
    const taken = new Set(this.predicates.map(({ name }) => name));
    let helperCount = 0;
    return this.predicates.map(({ name, isBuiltIn, negated }) => {
      // An Elog pattern may have the name of a built-in.
      const isFree = name !== undefined && (isBuiltIn || !(isUnaryBuiltIn(name) || BUILT_INS.includes(name)));
      if (isFree) return (negated ? 'not ' : '') + (PLAIN_NAME.test(name) ? name : writeString(name));
      if (name !== undefined) return `pattern_${name}`;
      while (taken.has(`h${++helperCount}`));
      return `h${helperCount}`;
    });
  }

  private derive(rule: Omit<TmnfRule, 'head'>): Predicate {
    const head = this.fresh();
    this.rules.push({ head, ...rule });
    return head;
  }

  private once(key: string, make: () => Predicate): Predicate {
    if (!this.known.has(key)) this.known.set(key, make());
    return this.known.get(key)!;
  }
}
