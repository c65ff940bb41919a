// Conditions on a record or a change, such as `price fell by over 5% and stock != "sold out"`.
import { isEmpty, isFields, type Fields, type Value } from '../../records/record.js';
import { compileRegex } from '../../syntax/regex.js';
import { Scanner } from '../../syntax/scanner.js';
import { HOLDS, isOrdering } from '../../values/comparators.js';
import { amountIn, compareTexts, orderOfTexts, spellsValue } from '../../values/compare.js';
import { fold } from '../../values/fold.js';
import type { Change } from '../changes/compare.js';
import { pricedFieldAt, showValue } from '../changes/dataset.js';

interface Subject extends Partial<Change> {
  readonly record: Fields;
  readonly subscriber?: Fields;
}

type Test = (subject: Subject) => boolean;
type Operand = (subject: Subject) => Value;

export interface Condition {
  readonly holds: Test;
  /** The fields that it reads, of the record and of the subscriber. */
  readonly fields: readonly string[];
  readonly subscriberFields: readonly string[];
}

const SIGN = /<=|>=|!=|==?|<|>/y;
const FIELD = /[\p{L}_][\p{L}\p{M}\p{N}_.-]*|`[^`]+`/uy;
const ORDERS: Readonly<Record<string, (order: number) => boolean>> = { ...HOLDS, '==': HOLDS['='] };
const EXAMPLES = 'Write it like: price < 100, price fell by over 5%, status changed, or title contains "lamp"';
/** Enough digits for any price, and few enough that 100 to 95 is exactly 5%. */
const SIGNIFICANT_DIGITS = 10;

/** The number in a value: itself, an amount of money, or the one that a text holds. */
function amountOf(value: Value): number | undefined {
  const inner = isFields(value) ? value.amount : value;
  const found = typeof inner === 'string' ? amountIn(inner) : inner;
  return typeof found === 'number' ? found : undefined;
}

/** Negative, zero or positive. NaN where the two have no order, as with a missing value. */
export function compareValues(a: Value, b: Value, compare = compareTexts): number {
  if (a === null || b === null) return NaN;
  const isAmount = (value: Value): boolean => typeof value === 'number' || (isFields(value) && 'amount' in value);
  if (isAmount(a) || isAmount(b)) return (amountOf(a) ?? NaN) - (amountOf(b) ?? NaN);
  // Case means nothing in words, and something in `PT1H` or `5 Ft`.
  const caseless = (text: string): string => (spellsValue(text) ? text : text.toLowerCase());
  return compare(caseless(showValue(a)), caseless(showValue(b)));
}

export function compileCondition(text: string): Condition {
  const parser = new ConditionParser(text);
  const holds = parser.parseEither();
  if (!parser.atEnd) throw parser.unexpected('"and" or "or"', EXAMPLES);
  return { holds, fields: parser.fields, subscriberFields: parser.subscriberFields };
}

class ConditionParser extends Scanner {
  readonly fields: string[] = [];
  readonly subscriberFields: string[] = [];

  constructor(text: string) {
    super({ file: 'condition', text });
  }

  parseEither(): Test {
    const tests = [this.parseAll()];
    while (this.acceptWord('or', true)) tests.push(this.parseAll());
    return (subject) => tests.some((test) => test(subject));
  }

  private parseAll(): Test {
    const tests = [this.parseTest()];
    while (this.acceptWord('and', true)) tests.push(this.parseTest());
    return (subject) => tests.every((test) => test(subject));
  }

  private parseTest(): Test {
    if (this.acceptWord('not', true)) {
      const test = this.nested(() => this.parseTest());
      return (subject) => !test(subject);
    }
    if (this.accept('(')) {
      const test = this.nested(() => this.parseEither());
      this.expect(')');
      return test;
    }
    const kind = this.accept(/(added|removed|changed)(?=\s*($|\)|and\b|or\b))/y);
    return kind ? (subject) => subject.kind === kind : this.parseComparison();
  }

  private parseComparison(): Test {
    const left = this.parseOperand();
    const earlier: Operand = (subject) => (subject.old ? left({ ...subject, record: subject.old }) : null);
    if (this.acceptWord('changed')) {
      const field = this.fields.at(-1) ?? '';
      return (subject) => !!subject.fields?.some((changed) => `${field}.`.startsWith(`${changed}.`));
    }
    if (this.acceptWord('fell')) return this.parseMovement(earlier, left, -1);
    if (this.acceptWord('rose')) return this.parseMovement(earlier, left, 1);
    if (this.accept(/is\s+empty\b/y)) return (subject) => isEmpty(left(subject));
    if (this.acceptWord('contains')) {
      const right = this.parseOperand();
      return (subject) =>
        !isEmpty(right(subject)) && fold(showValue(left(subject))).includes(fold(showValue(right(subject))));
    }
    if (this.acceptWord('matches')) {
      const written = this.acceptString();
      if (written === undefined) throw this.unexpected('a regular expression', 'Put it in double quotes');
      const regex = compileRegex(written);
      return (subject) => regex.test(showValue(left(subject)));
    }
    const sign = this.accept(SIGN);
    if (!sign) throw this.unexpected('a comparison', EXAMPLES);
    const right = this.parseOperand();
    const compare = isOrdering(sign) ? orderOfTexts : compareTexts;
    return (subject) => ORDERS[sign]!(compareValues(left(subject), right(subject), compare));
  }

  /** What follows `fell` or `rose`: nothing, `by [over] N[%]`, or `below N` and `above N`. */
  private parseMovement(earlier: Operand, later: Operand, direction: 1 | -1): Test {
    let isEnough = (_from: number, _to: number, _subject: Subject): boolean => true;
    if (this.acceptWord(direction < 0 ? 'below' : 'above')) {
      const operand = this.parseOperand();
      isEnough = (from, to, subject) => {
        const limit = amountOf(operand(subject)) ?? NaN;
        return (from - limit) * direction <= 0 && (to - limit) * direction > 0;
      };
    } else if (this.acceptWord('by')) {
      const order = ORDERS[/^(over|more)/.test(this.accept(/over\b|more\s+than\b|at\s+least\b/y) ?? '') ? '>' : '>=']!;
      const operand = this.parseOperand();
      const isShare = this.accept('%') !== undefined;
      isEnough = (from, to, subject) => {
        const distance = Math.abs(to - from) * (isShare ? 100 / Math.abs(from) : 1);
        return order(Number(distance.toPrecision(SIGNIFICANT_DIGITS)) - (amountOf(operand(subject)) ?? NaN));
      };
    }
    return (subject) => {
      const [before, after] = [earlier(subject), later(subject)];
      if (isFields(before) && isFields(after) && before.currency !== after.currency) return false;
      const [from = NaN, to = NaN] = [amountOf(before), amountOf(after)];
      return (to - from) * direction > 0 && isEnough(from, to, subject);
    };
  }

  private parseOperand(): Operand {
    const literal =
      this.acceptNumber() ??
      this.acceptString() ??
      this.accept(/'[^']*'/y)?.slice(1, -1) ??
      this.accept(/(true|false)\b/y);
    if (literal !== undefined) return () => literal;
    const written = this.accept(FIELD)?.replaceAll('`', '');
    if (written === undefined) throw this.unexpected('a field, a number or a text in quotes', EXAMPLES);
    const [, owner, path = ''] = /^(?:(old|subscriber)\.)?(.*)$/s.exec(written)!;
    (owner === 'subscriber' ? this.subscriberFields : this.fields).push(path);
    return (subject) => pricedFieldAt(subject[(owner ?? 'record') as 'old' | 'subscriber' | 'record'] ?? {}, path);
  }
}
