// What identifies a record, and what a person calls it.
import { getField, type Column, type DataRecord, type Fields } from '../../records/record.js';
import { groupBy } from '../../values/groups.js';
import { fieldAt, isOnePerPage, showValue, type Dataset } from './dataset.js';

type Table = Pick<Dataset, 'columns' | 'records'>;

const IDENTIFIER = /^(id|sku|key|isbn|gtin|ean)$|[_ ]id$/i;
const OWN_ADDRESS = /^(url|link|href|permalink|address)$/i;
/** As in `seller_url`. Such a field may tell today's records apart by chance, and `number` may be a rank. */
const LAST_RESORT = /^(code|number)$|.[_ ](url|link)$/i;
const NAME = /^(?:(?:product|item|job)[_ ]?)?(?:name|title)$|^(?:headline|product)$/i;
const IMAGE_NAME = /(?:^|[_ ])(?:image|img|photo|picture|thumb(?:nail)?|logo|icon|avatar|cover|poster)s?(?:$|[_ \d])/i;
const IMAGE_ADDRESS = /^(?:(?:https?|file):\S*\.(?:jpe?g|png|gif|webp|avif|svg)(?:[?#]|$)|data:image\/)/i;

export function isAddress(value: unknown): value is `http${string}` {
  return typeof value === 'string' && /^https?:\/\/\S+$/.test(value);
}

/** A record's key as history names it. Without a key, its first field stands in. */
export function keyOf(record: DataRecord, { key, columns }: Pick<Dataset, 'key' | 'columns'>): string {
  if (key.length > 0) return key.map((path) => showValue(fieldAt(record, path))).join(' / ');
  return columns.length > 1 ? showValue(getField(record, columns[0]!.name)) : '';
}

export function duplicateKeys(dataset: Dataset): string[] {
  if (dataset.key.length === 0) return [];
  const groups = groupBy(dataset.records, (record) => keyOf(record, dataset));
  return [...groups].flatMap(([key, records]) => (records.length > 1 ? [key] : []));
}

/** What to call a record whose key is a number or an address: its name. */
export function nameOf(record: Fields, key: string): string {
  const texts = Object.entries(record).filter(
    (field): field is [string, string] => typeof field[1] === 'string' && field[1] !== '' && field[0] !== '_source',
  );
  const isLink = (text: string): boolean => /^(?:https?|file):\S+$/.test(text);
  const [, name] =
    texts.find(([field]) => NAME.test(field)) ?? (isLink(key) ? texts.find(([, text]) => !isLink(text)) : []) ?? [];
  return name === undefined || ` / ${key} / `.includes(` / ${name} / `) ? key : name;
}

/** As `nameOf`, but records that share a name are told apart by their keys. */
export function namerOf(dataset: Dataset): (record: DataRecord, key: string) => string {
  const keys = dataset.records.map((record) => [keyOf(record, dataset), record] as const);
  const named = groupBy(keys, ([key, record]) => nameOf(record, key));
  return (record, key) => {
    const name = nameOf(record, key);
    return name !== key && named.get(name)?.some(([other]) => other !== key) ? `${name} (${key})` : name;
  };
}

/** A photo is replaced while its record stays. */
function isImage({ name, type }: Column, records: readonly DataRecord[]): boolean {
  if ((type === 'url' || type === 'file') && IMAGE_NAME.test(name)) return true;
  const images = records.filter((record) => IMAGE_ADDRESS.test(showValue(getField(record, name))));
  return images.length > records.length / 2;
}

/**
 * A key for records that declare none: an identifier, their own address or their name, if it tells them all apart.
 * Else their pages may, as with one product in several shops.
 */
function guessKey({ columns, records }: Table, ignore: readonly string[]): string[] {
  if (records.length < 2) return [];
  const usable = columns.filter((column) => !ignore.includes(column.name) && !isImage(column, records));
  const named = (pattern: RegExp): Column[] => usable.filter(({ name }) => pattern.test(name));
  const texts = usable.filter(({ name, type = 'text' }) => type === 'text' && typeof records[0]![name] === 'string');
  const title = [...named(NAME), ...texts].slice(0, 1);
  const addresses = usable.filter(({ name, type }) => type === 'url' && !LAST_RESORT.test(name));
  const candidates = [
    ...named(IDENTIFIER),
    ...addresses.filter(({ name }) => OWN_ADDRESS.test(name)),
    ...addresses.slice(0, 1),
    ...named(/^code$/i),
    ...title,
    ...named(LAST_RESORT),
  ];
  const found = candidates.find(({ name }) => {
    const values = records.map((record) => showValue(getField(record, name)));
    return !values.includes('') && new Set(values).size === values.length;
  });
  if (found) return [found.name];
  return isOnePerPage(records) ? [...title.map(({ name }) => name), '_source'] : [];
}

/** The key of a source or stage: the first that is declared, else the one it had, else a guess. */
export function settleKey(
  declared: readonly (readonly string[] | undefined)[],
  earlier: readonly string[] | undefined,
  table: Table,
  ignore: readonly string[],
): readonly string[] {
  const fields = table.columns.filter((column) => earlier?.includes(column.name) && !isImage(column, table.records));
  const isSound = earlier?.every((field) => field === '_source' || fields.some(({ name }) => name === field));
  return [...declared, isSound ? earlier : []].find((key) => key?.length) ?? guessKey(table, ignore);
}
