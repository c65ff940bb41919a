import { cellText } from '../../../formats/flat-columns.js';
import type { Fields, Value } from '../../../records/record.js';
import { compareTexts } from '../../../values/compare.js';

/** A value as rules see it. A missing one is the empty text, and a truth value its name. */
export type Datum = string | number | Value[] | Fields;
/** Stands for one datum, so that rows are integers. Whole numbers from 0 up are their own complement. */
export type Id = number;
const EMPTY: Id = 0;

const [MINUS, NINE] = [45, 57];

/** `1` and `"1"` get one id, so that a join does not depend on how each file typed its column. */
export class Symbols {
  private readonly data: Datum[] = [''];
  private readonly scalars = new Map<string | number, Id>([['', EMPTY]]);
  private readonly structures = new Map<string, Id>();

  get size(): number {
    return this.data.length;
  }

  idOf(value: Value): Id {
    if (typeof value === 'number') {
      return value >= 0 && (value | 0) === value ? ~value : this.intern(this.scalars, value, value);
    }
    if (typeof value === 'string') {
      const first = value.charCodeAt(0);
      const isNumber = first >= MINUS && first <= NINE && String(Number(value)) === value;
      return isNumber ? this.idOf(Number(value)) : this.intern(this.scalars, value, value);
    }
    if (typeof value === 'boolean') return this.idOf(String(value));
    return value === null ? EMPTY : this.intern(this.structures, JSON.stringify(value), value);
  }

  datum(id: Id): Datum {
    return id < 0 ? ~id : this.data[id]!;
  }

  private intern<Key>(ids: Map<Key, Id>, key: Key, datum: Datum): Id {
    let id = ids.get(key);
    if (id === undefined) ids.set(key, (id = this.data.push(datum) - 1));
    return id;
  }
}

/** The order of printing: numbers by size, then all else by its text. */
export function printOrder(a: Datum, b: Datum): number {
  if (typeof a === 'number') return typeof b === 'number' ? a - b : -1;
  if (typeof b === 'number') return 1;
  const [left, right] = [cellText(a), cellText(b)];
  return left < right ? -1 : left > right ? 1 : 0;
}

export function compareData(a: Datum, b: Datum): number {
  return typeof a === 'number' && typeof b === 'number' ? a - b : compareTexts(cellText(a), cellText(b));
}
