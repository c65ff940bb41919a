export { counted } from '../../src/syntax/counted.js';

/** `shop/Page 1.html` gives `page_1`. */
export function stemOf(address: string): string {
  const url = /^https?:/i.test(address) ? URL.parse(address) : null;
  const name = url ? url.hostname.replace(/^www\./, '') : address.replace(/^.*\//, '');
  const words = name
    .replace(/\.[^.]*$/, '')
    .toLowerCase()
    .match(/\p{L}[\p{L}\d]*|(?<=\p{L}.*)\d+/gu);
  return words?.join('_') ?? 'records';
}

/** The name, or the name with the lowest number that makes it new. */
export function freeName(wish: string, isTaken: (name: string) => boolean): string {
  let name = wish;
  for (let count = 2; isTaken(name); count++) name = `${wish}_${count}`;
  return name;
}
