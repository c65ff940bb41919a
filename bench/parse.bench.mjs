// From bytes to values beside other parsers, and the time of pages made to be slow.
// PAGES names a folder of .html files to use in place of generated ones, and PYTHON the interpreter with the peers.
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadBuffer } from 'cheerio';
import { compile } from '../dist/index.js';
import { SHOP_WRAPPER, shopPage, writeShopPages, TEXT_WRAPPER } from './pages.mjs';
import { bin, measureNode, median, report, scratchFolder, timeOf } from './support.mjs';

const ROUNDS = 3;
const TEXTS = ['title', 'h1, h2, h3', 'p'];
const ATTRIBUTES = [
  ['a[href]', 'href'],
  ['img[src]', 'src'],
];

const { PAGES, PYTHON = 'python3' } = process.env;
const scratch = scratchFolder();
const paths = PAGES
  ? readdirSync(PAGES).flatMap((name) => (name.endsWith('.html') ? join(PAGES, name) : []))
  : writeShopPages(scratch, 200);
const pages = paths.map((path) => readFileSync(path));
const megabytes = pages.reduce((total, page) => total + page.length, 0) / 1e6;

const wrapper = compile(TEXT_WRAPPER);
const withWrapsmith = (page) => wrapper.extract(page, { raw: true, reporter: { warn() {} } });

function valuesBy(select, textOf, attributeOf) {
  return [
    ...TEXTS.map((query) => select(query).map((node) => textOf(node).replace(/\s+/g, ' ').trim())),
    ...ATTRIBUTES.map(([query, name]) => select(query).map((node) => attributeOf(node, name))),
  ];
}

function withCheerio(page) {
  const $ = loadBuffer(page, { scriptingEnabled: false, encoding: { defaultEncoding: 'utf-8' } });
  return valuesBy(
    (query) => $(query).toArray(),
    (node) => $.text([node]),
    (node, name) => node.attribs[name],
  );
}

const domparser = await import('domparser-rs').catch(() => undefined);

function withDomparser(page) {
  const document = new domparser.DOMParser().parseFromString(String(page), 'text/html');
  return valuesBy(
    (query) => document.querySelectorAll(query),
    (node) => node.textContent,
    (node, name) => node.getAttribute(name),
  );
}

const inNode = (extract) => () => {
  const before = process.cpuUsage();
  for (const page of pages) JSON.stringify(extract(page));
  const { user, system } = process.cpuUsage(before);
  return megabytes / ((user + system) / 1e6);
};

function inPython(peer) {
  if (spawnSync(PYTHON, ['-c', `import ${peer}`]).status !== 0) return undefined;
  return () => {
    const { status, stdout, stderr } = spawnSync(PYTHON, [join(import.meta.dirname, 'peers/parse.py'), peer, ...paths]);
    if (status !== 0) throw new Error(`${peer} failed: ${stderr}`);
    return Number(stdout);
  };
}

const contenders = Object.entries({
  cheerio: inNode(withCheerio),
  'domparser-rs': domparser && inNode(withDomparser),
  parsel: inPython('parsel'),
  selectolax: inPython('selectolax'),
  Wrapsmith: inNode(withWrapsmith),
});
report('pages', `${pages.length} ${PAGES ? 'given' : 'generated'}, ${megabytes.toFixed(1)} MB`);
for (let round = 0; round < ROUNDS; round++) pages.forEach(withWrapsmith);
pages.slice(0, 50).forEach(withCheerio);
const rounds = Array.from({ length: ROUNDS }, () => contenders.map(([, measure]) => measure?.()));
for (const [index, [name, measure]] of contenders.entries()) {
  const speed = median(rounds.map((speeds) => speeds[index]));
  const ratio = median(rounds.map((speeds) => speeds[index] / speeds[0]));
  const figure = measure
    ? `${speed.toFixed(1)} MB a CPU second, ${ratio.toFixed(1)} times cheerio`
    : 'not installed, so skipped';
  report(name, figure, name === 'Wrapsmith' ? '14 times, and ahead of selectolax' : undefined);
}

const numbered = (count, write) => Array.from({ length: count }, (_, index) => write(index)).join('');
const AWKWARD_PAGES = {
  'nested elements': (count) => '<div>'.repeat(count),
  'nested formatting, all different': (count) => numbered(count, (index) => `<b id=${index}>`),
  'formatting that every paragraph reopens': (count) => numbered(count, (index) => `<p><b id=${index}>x</p>`),
  'blocks in misnested formatting': (count) => `<b>${'<div>'.repeat(count)}${'</b>'.repeat(count)}`,
  'stray end tags in deep SVG': (count) => `<svg>${'<g>'.repeat(count)}${'</x>'.repeat(count)}`,
  'pieces of text moved out of a table': (count) => `<table>${'x<tr>'.repeat(count)}`,
  'attributes on one element': (count) => `<p${numbered(count, (index) => ` a${index}=1`)}>x`,
  'body tags with attributes': (count) => numbered(count, (index) => `<body a${index}=1>`),
  'different tag names': (count) => numbered(count, (index) => `<x${index}></x${index}>`),
  'unclosed comments in a script': (count) => `<script>${'<!--<script>'.repeat(count)}`,
};
for (const [what, write] of Object.entries(AWKWARD_PAGES)) {
  const html = write(100_000);
  let outcome = 'read';
  const milliseconds = await timeOf(() => {
    try {
      withWrapsmith(html);
    } catch (error) {
      if (!error.problem) throw error;
      outcome = `refused (${error.problem.code})`;
    }
  }, 1);
  report(`100,000 ${what}`, `${outcome} in ${milliseconds.toFixed(0)} ms`);
}

const [wrapperPath, largePath] = [join(scratch, 'shop.elog'), join(scratch, 'large.html')];
const bytesOfProduct = (shopPage(1, 1100).length - shopPage(1, 100).length) / 1000;
writeFileSync(wrapperPath, SHOP_WRAPPER);
writeFileSync(largePath, shopPage(1, Math.ceil(50e6 / bytesOfProduct)));
const large = measureNode([bin, 'run', wrapperPath, largePath, '--format', 'jsonl']);
report('a page of 50 MB', `${large.seconds.toFixed(1)} s, ${large.megabytes.toFixed(0)} MB`, 'under 1,000 MB');
