// The field option `keep`: a record stays only if the field's value passes some tests, as in `keep < 50`.
import type { FieldOptions } from '../syntax/ast.js';

/** Whether a record stays that has these values in a field. One with none is only unequal to everything. */
export function isKept({ keep, required }: FieldOptions, values: readonly { readonly passes?: boolean }[]): boolean {
  if (!keep) return true;
  // The lack of a required value is a fault, and is reported as one.
  if (values.length === 0) return required || keep.every(({ operator }) => operator === '!=');
  return values.some(({ passes }) => passes);
}
