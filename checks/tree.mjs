// Checks that our HTML tree equals stock parse5's on real pages and on the document cases of html5lib-tests.
//   node checks/tree.mjs CORPORA
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { decodeBuffer } from 'encoding-sniffer';
import { importSource } from '../bench/support.mjs';
import { outline, parse5Outline } from '../test/page/oracle.mjs';

const corpora = process.argv[2];
if (!corpora) {
  console.error('Name the folder of unpacked corpora: node checks/tree.mjs CORPORA');
  process.exit(2);
}
const { parsePage, parseHtml } = await importSource('page/page.ts', 'page/html/parse.ts');

function* filesIn(folder, ending) {
  for (const name of readdirSync(join(corpora, folder))) {
    if (name.endsWith(ending)) yield [name, readFileSync(join(corpora, folder, name))];
  }
}

function* realPages() {
  for (const [name, bytes] of filesIn('speed', '.html')) {
    // As in a browser, a late `<meta>` counts too.
    const html = decodeBuffer(bytes, { defaultEncoding: 'utf-8', maxBytes: bytes.length });
    yield [name, parsePage(bytes, { source: name }).tree, html];
  }
}

function* html5libCases() {
  for (const [name, bytes] of filesIn('html5lib/tree-construction', '.dat')) {
    for (const [index, test] of String(bytes)
      .split(/^#data\n/m)
      .slice(1)
      .entries()) {
      const html = test.split(/\n?^#errors$/m)[0];
      if (!/^#document-fragment$/m.test(test)) yield [`${name} ${index + 1}`, parseHtml(Buffer.from(html), 1e6), html];
    }
  }
}

function compare(what, cases) {
  let [equal, total] = [0, 0];
  for (const [name, tree, html] of cases) {
    const [ours, theirs] = [outline(tree), parse5Outline(html)];
    const line = [...ours, undefined].findIndex((node, index) => node !== theirs[index]);
    total++;
    if (line < 0) equal++;
    else console.log(`${name}, node ${line + 1}:\n  ours   ${ours[line]}\n  parse5 ${theirs[line]}`);
  }
  console.log(`${equal} of ${total} ${what} give parse5's tree`);
  if (equal < total || total === 0) process.exitCode = 1;
}

compare('real pages', realPages());
compare('html5lib cases', html5libCases());
