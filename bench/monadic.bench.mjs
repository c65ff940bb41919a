// Monadic Datalog is linear in the tree and in the program, and so is Core XPath in the depth of its predicates.
import { XmlDocument } from 'libxml2-wasm';
import { importSource, report, timeOf } from './support.mjs';

const { MonadicExtractor, parsePage } = await importSource('extract/monadic/compile.ts', 'page/page.ts');
const compile = (text) => new MonadicExtractor({ file: 'bench.mdl', text });

const TEN_NODES = '<div><p><i>a</i><b>b</b></p><ul><li>c</li><li></li></ul></div>';
const markupOf = (nodes) => `<html><body>${TEN_NODES.repeat(nodes / 10)}</body></html>`;

/** Every rule passes marks on to most of the tree. */
function programOf(rules) {
  const steps = ['child(y,x)', 'child(x,y)'];
  const chain = Array.from({ length: rules - 1 }, (_, n) => `p${n + 1}(x) <- p${n}(y), ${steps[(n + 1) % 2]}.`);
  return ['p0(x) <- leaf(x).', ...chain].join('\n');
}

for (const [nodes, rules] of [
  [10_000, 10],
  [100_000, 10],
  [1_000_000, 10],
  [10_000, 100],
  [10_000, 1000],
]) {
  const { tree } = parsePage(markupOf(nodes));
  const { mark } = compile(programOf(rules));
  const time = await timeOf(() => mark(tree));
  const each = (time * 1e6) / nodes / rules;
  report(
    `${nodes.toLocaleString('en')} nodes, ${rules} rules`,
    `${time.toFixed(1)} ms, ${each.toFixed(0)} ns a rule and node`,
  );
}

// Each level goes up to the parent and down to all its children again, and nothing at the bottom matches.
const nested = (depth) => `//b${'[../b'.repeat(depth)}[c]${']'.repeat(depth)}`;
const siblings = `<html><body><p>${'<b></b>'.repeat(10)}</p></body></html>`;
const [{ tree }, document] = [parsePage(siblings), XmlDocument.fromString(siblings)];
const DEEPEST_FOR_LIBXML2 = 6;

for (const depth of [2, 4, 6, 20, 60, 180]) {
  const query = nested(depth);
  const ours = await timeOf(() => compile(query).mark(tree), 21);
  const theirs = depth <= DEEPEST_FOR_LIBXML2 && (await timeOf(() => document.find(query), 1));
  report(
    `predicates nested ${depth} deep`,
    `${ours.toFixed(2)} ms${theirs ? `, libxml2 ${theirs.toFixed(2)} ms` : ''}`,
  );
}
