export { counted } from '../../src/syntax/counted.js';

/** `St. Louis stores` gives `st_louis_stores`. */
export function identifierOf(text: string): string {
  return (
    text
      .toLowerCase()
      .match(/\p{L}[\p{L}\p{M}\d]*|(?<=\p{L}.*)\d+/gu)
      ?.join('_') ?? 'records'
  );
}

/** `shop/Page 1.html` gives `page_1`. */
export function stemOf(address: string): string {
  const url = /^https?:/i.test(address) ? URL.parse(address) : null;
  const name = url ? url.hostname.replace(/^www\./, '') : address.replace(/^.*\//, '');
  return identifierOf(name.replace(/\.[^.]*$/, ''));
}

/** The name, or the name with the lowest number that makes it new. */
export function freeName(wish: string, isTaken: (name: string) => boolean): string {
  let name = wish;
  for (let count = 2; isTaken(name); count++) name = `${wish}_${count}`;
  return name;
}
