import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { root } from './support/cli.js';

const pages = ['.', 'docs']
  .flatMap((folder) => readdirSync(join(root, folder)).map((name) => join(folder, name)))
  .filter((page) => page.endsWith('.md'));

const proseOf = (page) => readFileSync(join(root, page), 'utf8').replace(/^```.*?^```/gms, '');

/** A page's headings, as GitHub names their anchors. */
const anchorsOf = (page) =>
  [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );

function leadsSomewhere(link, from) {
  const [path, anchor] = link.split('#');
  const target = path ? join(dirname(from), path) : from;
  return existsSync(join(root, target)) && (anchor === undefined || anchorsOf(target).includes(anchor));
}

test.each(pages)('the relative links of %s lead somewhere', (page) => {
  const links =
    proseOf(page)
      .replace(/`[^`\n]*`/g, '')
      .match(/(?<=\]\()(?!\w+:)[^)\s]+/g) ?? [];
  expect(links.filter((link) => !leadsSomewhere(link, page))).toEqual([]);
});
