// Exact keys. A name is the same however it is typed, but in an address or a generated identifier every character counts.
import { isBlank } from '../../values/column.js';
import { isFailure } from './misfits.js';
import { signedSpellingOf, visible } from './spelling.js';

/** What programs and people write for a missing value. `Nan` and `Null` are also names. */
const PLACEHOLDER = /^[(<[]?(?:none|nil|unknown|undefined|missing|not available|tb[acd]|\\n|\?+)[)>\]]?$/i;
const NOT_A_NAME = /^[(<[]?(?:NULL|null|NaN|nan|NAN|NaT|NA)[)>\]]?$/;
const PLAIN_NUMBER = /^-?\d+(?:\.\d+)?$/;
const ADDRESS = /^(?:(?:https?|file):\/\/[^/]*|[\w-]+(?:\.[\w-]+)+|\.{0,2})\/./;
const EMAIL = /^[^\s@]+@[^\s@]+$/;
/** Letters of both cases in no order that a word has, as in `aB3x`. */
const GENERATED = /^(?=\S+$)(?:(?=.*\d)(?=.*[a-z]).+[A-Z]|.*\d[a-z].*(?<=[A-Z].*)|(?:.*[a-z][A-Z]){2})/;
const LONGEST_IDENTIFIER = 64;

export function isPlaceholder(text: string): boolean {
  return isBlank(text) || PLACEHOLDER.test(text) || NOT_A_NAME.test(text) || isFailure(text);
}

function spellingsOf(column: readonly string[]): (string | undefined)[] {
  const texts = column.map((text) => visible(text).normalize().trim());
  const filled = texts.filter((text) => !isPlaceholder(text));
  // One such identifier shows that case counts in the others too, unless they are names such as `iPhone15` and `iPad Air`.
  const isGenerated = (text: string): boolean => text.length <= LONGEST_IDENTIFIER && GENERATED.test(text);
  const areGenerated = filled.some(isGenerated) && !filled.some((text) => /\s/.test(text));
  // Among codes of two letters, `NA` is Namibia or North America.
  const areLetterCodes = filled.length > 0 && filled.every((text) => /^[A-Z]{2}$/.test(text));
  return texts.map((text) => {
    if (isPlaceholder(text) && !(areLetterCodes && text === 'NA')) return undefined;
    if (areGenerated || PLAIN_NUMBER.test(text) || ADDRESS.test(text)) return text;
    if (EMAIL.test(text)) return text.toLowerCase();
    return !/\s/.test(text) && isGenerated(text) && !/[a-z]{4}/.test(text) ? text : signedSpellingOf(text);
  });
}

/** Each row's key, from the texts of the key's columns. A row that misses a part has none. */
export function keysOf(columns: readonly (readonly string[])[]): (string | undefined)[] {
  const spellings = columns.map(spellingsOf);
  return (spellings[0] ?? []).map((_, row) => {
    const parts = spellings.map((column) => column[row]);
    return parts.includes(undefined) ? undefined : parts.join('\n');
  });
}
