// Small pages with and without a list. The corpora have only large ones, and no JSON, XML or runs of siblings to speak of.

export interface GeneratedPage {
  readonly name: string;
  readonly text: string;
  /** The values of each record of the main list, if there is one. */
  readonly records: readonly (readonly string[])[];
}

const SYLLABLES = 'ba ren to mi sal ko vi der lum pa nor te wi gan sho fel'.split(' ');

/** The page with this number is the same each time. */
export function generatedPage(seed: number): GeneratedPage {
  let state = seed * 7919 + 1;
  const below = (limit: number): number => Math.floor(((state = (state * 48271) % 2147483647) / 2147483647) * limit);
  const between = (low: number, high: number): number => low + below(high - low + 1);
  const pick = <Item>(...items: Item[]): Item => items[below(items.length)]!;
  const times = <Item>(count: number, make: (index: number) => Item): Item[] =>
    Array.from({ length: count }, (_, index) => make(index));
  const words = (low: number, high: number): string =>
    times(between(low, high), () => times(between(2, 3), () => pick(...SYLLABLES)).join('')).join(' ');
  const often = (text: string): string => (below(3) > 0 ? text : '');
  below(2);

  const values = {
    title: () => words(2, 4),
    price: () => `$${between(2, 900)}.${between(10, 99)}`,
    author: () => words(1, 2),
    date: () => `${between(1, 28)} May ${between(2001, 2025)}`,
    summary: () => `${words(5, 25)}.`,
    count: () => String(between(1, 5000)),
  };
  type Field = keyof typeof values;
  const fields: Field[] = [
    'title',
    ...new Set(times(between(1, 4), () => pick<Field>('price', 'author', 'date', 'summary', 'count'))),
  ];
  const optional = fields.length > 2 && below(2) ? fields.at(-1) : undefined;
  const recordsOf = (count: number): string[][] =>
    times(count, () => fields.map((field) => (field === optional && below(3) === 0 ? '' : values[field]())));
  const records = recordsOf(pick(2, 3, 3, 4, 4, 5, 6, 8, 12, 25, 60, 200));
  const named = (record: readonly string[]): [Field, string][] =>
    fields.flatMap((field, index): [Field, string][] => (record[index] ? [[field, record[index]]] : []));

  if (seed % 10 === 0) {
    const objects = records.map((record) => Object.fromEntries(named(record)));
    const document = pick<unknown>(objects, { total: objects.length, links: { self: words(1, 1) }, items: objects });
    return { name: 'page.json', text: JSON.stringify(document), records };
  }
  if (seed % 10 === 1) {
    const entries = records.map((record) => named(record).map(([field, value]) => `<${field}>${value}</${field}>`));
    const body = entries.map((entry) => `<entry>${entry.join('')}</entry>`).join('');
    return {
      name: 'page.xml',
      text: `<?xml version="1.0"?><data>${often(`<name>${words(2, 3)}</name>`)}${body}</data>`,
      records,
    };
  }

  const hasClasses = below(3) > 0;
  const element = (tag: string, name: string, inside: string): string =>
    `<${tag}${hasClasses ? ` class="${name}"` : ''}>${inside}</${tag}>`;
  const link = (text: string): string => `<a href="/${below(1e6)}">${text}</a>`;
  const [heading, isLinked, hasImage] = [pick('h2', 'h3', 'p', 'b', 'span'), below(2), below(4) === 0];
  const tags = fields.map(() => pick('p', 'span', 'div'));
  const partsOf = (record: readonly string[], titleTag = heading, restTag?: string): string =>
    named(record)
      .map(([field, value], index) =>
        element(
          index === 0 ? titleTag : (restTag ?? tags[fields.indexOf(field)]!),
          field,
          index === 0 && isLinked ? link(value) : value,
        ),
      )
      .join(' ');
  const [itemTag, itemName] = [pick('li', 'div', 'article'), pick('item', 'product', 'card', words(1, 1))];
  const cards = (some: readonly string[][]): string =>
    element(
      itemTag === 'li' ? 'ul' : 'div',
      words(1, 1),
      some
        .map((record) => element(itemTag, itemName, (hasImage ? '<img src="a.png">' : '') + partsOf(record)))
        .join(''),
    );
  const thread = (some: readonly string[][]): string => {
    const comments: string[] = [];
    for (let at = 0; at < some.length;) {
      const replies = some.slice(at + 1, at + 1 + pick(0, 0, 1, 2, 4));
      comments.push(`<li class="comment">${partsOf(some[at]!)}${replies.length > 0 ? thread(replies) : ''}</li>`);
      at += 1 + replies.length;
    }
    return `<ul>${comments.join('')}</ul>`;
  };
  const row = (cells: readonly string[], tag = 'td'): string =>
    `<tr>${cells.map((cell) => `<${tag}>${cell}</${tag}>`).join('')}</tr>`;
  const facts = (): string =>
    `<table>${times(between(2, 6), () => `<tr><th>${words(1, 1)}<td>${words(1, 2)}`).join('')}</table>`;
  const paragraphs = (count: number): string => times(count, () => `<p>${words(8, 50)}.</p>`).join('');
  const menu = (): string => `<ul>${times(between(3, 20), () => `<li>${link(words(1, 2))}`).join('')}</ul>`;
  const hasList = seed % 10 > 3;
  const content = hasList
    ? pick(
        () => cards(records),
        () => cards(records),
        () => thread(records),
        () => cards(records),
        () => times(Math.ceil(records.length / 3), (at) => cards(records.slice(3 * at, 3 * at + 3))).join(''),
        () => `<table>${often(row(fields, 'th'))}${records.map((record) => row(record)).join('')}</table>`,
        () => `<dl>${records.map((record) => partsOf(record, 'dt', 'dd')).join('')}</dl>`,
        () => `<div>${records.map((record) => partsOf(record, 'h3')).join('')}</div>`,
        () => `<ul>${records.map(([title, ...rest]) => `<li>${link(title!)} ${rest.join(', ')}`).join('')}</ul>`,
      )()
    : `${often(`<p>${values.price()}</p>`)}${paragraphs(between(1, 8))}${often(facts())}`;
  const isBare = below(3) === 0;
  const around = (text: string): string => (isBare ? '' : often(text));
  const mainTag = pick('main', 'div');
  const text = [
    around(`<nav>${menu()}</nav>`),
    `<${mainTag}>${often(`<h1>${words(1, 4)}</h1>`)}${below(4) ? '' : paragraphs(1)}${content}</${mainTag}>`,
    below(3) ? '' : around(`<aside><h2>${words(2, 2)}</h2>${cards(recordsOf(between(2, 4)))}</aside>`),
    around(`<footer>${menu()}</footer>`),
  ].join('');
  return { name: 'page.html', text, records: hasList ? records : [] };
}
