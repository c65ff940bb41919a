// What each field to match on is like, which decides how its values are compared.
import type { Value } from '../../../records/record.js';
import { lexicalForm } from '../../../records/schema/xml.js';
import { squeezed } from '../../../values/fold.js';
import { spread } from '../../../values/groups.js';
import { countsOf, mean, shareOf } from '../../../values/statistics.js';
import { isMoney } from '../agreement.js';
import { isPlaceholder } from '../keys.js';
import { isPriceName } from '../offers.js';
import { wordsOf } from './words.js';

/**
 * `name`: the first field. `amount`: a price or measurement, which is near or far. `identifier`: a model or telephone
 * number. `category`: one of a few values, such as a brand or year. `prose`: a description, or
 * anything else whose difference proves nothing. `detail`: any other, such as a street.
 */
export type Role = 'name' | 'amount' | 'identifier' | 'category' | 'detail' | 'prose';

/** Rows as the matcher sees them. */
export interface Items {
  /** For each item, the number of its source. */
  readonly sources: readonly number[];
  readonly fields: readonly Field[];
}

export interface Field {
  readonly role: Role;
  /** Whether it says where the thing is, which tells the branches of a chain apart. */
  readonly isPlace: boolean;
  /** Whether it says whose work the thing is, which tells works of one title apart. */
  readonly isAuthor: boolean;
  /** For each item its words, or its amount as text. Empty where the value is missing. */
  readonly texts: readonly string[];
  /** Of names: the same without remarks and subtitles. */
  readonly mainTexts?: readonly string[];
}

interface Column {
  readonly name: string;
  readonly values: readonly Value[];
}

/** Every shop describes, weighs and measures for itself. */
const ROUGH_FIELD = /desc|summary|features|notes|comment|ship.*weight|dimensions/i;
/** A small table does not show that their values repeat. */
const CATEGORY_FIELD = /^(?:brand|manufacturer|maker?|publisher|genre|type)(?:.?name)?$|category/i;
const PLACE_FIELD = /street|addr|adresse|stra(?:ss|ß)e|town|\bcity|stadt|ville|post.{0,3}code|zip|plz|location|branch/i;
const AUTHOR_FIELD = /^(?:authors?|writer|artist|composer|director|autor(?:in|e)?|auteur)(?:.?name)?$/i;
/** What follows a name and makes no other: `(Paperback)`, or a subtitle that describes, as in `: A Novel`. */
const REMARK = /(?<=\S) ?(?:[([]|: (?:an?|how|why|eine?|une?) ).*/is;
const SAMPLE_SIZE = 2000;
const AMOUNT = /^(?:\p{Sc}|[a-z]{3} )? ?(\d[\d,]*(?:\.\d+)?) ?(?:\p{Sc}|[a-z]{3})?$/iu;
const LEAST_PROSE_WORDS = 12;

function amountOf(value: Value): number | undefined {
  if (typeof value === 'number' || isMoney(value)) return typeof value === 'number' ? value : value.amount;
  const digits = typeof value === 'string' ? AMOUNT.exec(value)?.[1] : undefined;
  return digits === undefined ? undefined : Number(digits.replace(/,(?=\d\d?$)/, '.').replaceAll(',', ''));
}

function roleOf({ name, values }: Column): Role {
  const filled = values.map(lexicalForm).filter((text) => !isPlaceholder(text));
  const texts = spread(filled, SAMPLE_SIZE);
  const isMostly = (test: (text: string) => unknown): boolean => shareOf(texts, test) > 0.5;
  if (ROUGH_FIELD.test(name) || isMostly((text) => /^https?:/.test(text))) return 'prose';
  if (CATEGORY_FIELD.test(name)) return 'category';
  if (isMostly((text) => AMOUNT.test(text))) {
    // Whole numbers, such as years and codes, are equal or not.
    if (isPriceName(name) || values.some(isMoney) || shareOf(texts, (text) => /\.\d|\p{Sc}/u.test(text)) > 0.1)
      return 'amount';
  }
  if (mean(texts.map((text) => text.split(' ').length)) >= LEAST_PROSE_WORDS) return 'prose';
  const counts = countsOf(filled);
  // A thing that two sources share gives its value twice.
  const repeats = isMostly((text) => counts.get(text)! > 2);
  const hasNumberAndWord = (text: string): boolean => /\d\S* .*\p{L}{3}|\p{L}{4}\S* \d/u.test(text);
  if (isMostly(hasNumberAndWord)) return 'detail';
  if (repeats) return 'category';
  return isMostly((text) => text.length > 4 && /\d/.test(text) && !hasNumberAndWord(text)) ? 'identifier' : 'detail';
}

function textOf(value: Value, role: Role): string {
  // Shops write a price of 0 where they have none.
  if (role === 'amount') return String(amountOf(value) || '');
  const text = lexicalForm(value);
  if (isPlaceholder(text)) return '';
  if (role === 'prose' && /^https?:\S+$/.test(text)) return squeezed(text);
  return role === 'identifier' ? squeezed(text.replace(/\+$/, 'plus')).replace(/^0+(?=.)/, '') : wordsOf(text);
}

export function itemsOf(sources: readonly number[], columns: readonly Column[]): Items {
  // A brand that was put before the title does not name the thing.
  const titled = columns.findIndex(({ name }) => /(?:^|product.?)(?:name|title)$/i.test(name));
  const naming = titled > 0 && roleOf(columns[0]!) === 'category' ? titled : 0;
  const fields = columns.map((column, at) => {
    const role = at === naming ? 'name' : roleOf(column);
    const isPlace = PLACE_FIELD.test(column.name.replaceAll('_', ' ')) && !/mail/i.test(column.name);
    const texts = column.values.map((value) => textOf(value, role));
    const mainTextOf = (value: Value, item: number): string =>
      typeof value === 'string' && REMARK.test(value) ? wordsOf(value.replace(REMARK, '')) : texts[item]!;
    const mainTexts = role === 'name' ? column.values.map(mainTextOf) : undefined;
    return { role, isPlace, isAuthor: AUTHOR_FIELD.test(column.name), texts, mainTexts };
  });
  return { sources, fields: fields.sort((a, b) => Number(b.role === 'name') - Number(a.role === 'name')) };
}
