import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MonadicExtractor } from '../../../src/extract/monadic/compile.js';
import { parsePage } from '../../../src/page/page.js';
import { fuzz } from '../../support/fuzz.js';
import { randomPages, TAGS } from '../../support/random-pages.js';

const compile = (text) => new MonadicExtractor({ file: 'w.mdl', text });
const answersOf = (text, html) =>
  compile(text)
    .evaluate(parsePage(html), {})
    .content.map(({ node, text }) => `${node} ${text}`);
const marked = (extractor, tree, name) => extractor.mark(tree).nodesOf(extractor.tmnf.named(name));

const asPrinted = `Italic(x) ← label_i(x).
Italic(x) ← Italic(x0), firstchild(x0, x).
Italic(x) ← Italic(x0), nextsibling(x0, x).`;
const asIntended = 'Italic(x) <- label_i(x). Italic(x) <- Italic(y), child(y,x).';

test.each([
  [asPrinted, ['i a', '#text a', '#text b']],
  [asIntended, ['i a', '#text a']],
  ['//p[not(b)]/i', ['i a']],
  ['% A lone query.\ndescendant::text()', ['#text a', '#text b']],
  ['@hide p\np(x) <- xpath("//p", x). last(x) :- p(y), child(y, x), lastsibling(x), not label_i(x).', ['#text b']],
])('%s', (program, answers) => {
  expect(answersOf(program, '<p><i>a</i>b</p>')).toEqual(answers);
});

test('blank text is neither selected nor counted', () => {
  expect(answersOf('p(x) <- label_ul(y), firstchild(y, x), lastsibling(x).', '<ul> <li>a</li> </ul>')).toEqual([
    'li a',
  ]);
});

test('the output tree joins each marked node to the nearest marked one above it', () => {
  const extractor = compile('item(x) <- label_li(x). name(x) <- label_b(x).');
  const { content } = extractor.evaluate(parsePage('<li><p><b>a&amp;</b></p><li>c'), { xml: true });
  expect(content).toBe('<document><item><name>a&amp;</name></item><item>c</item></document>');
});

test('depth does not overflow the stack', () => {
  const { tree } = parsePage(`<i>${'<span>'.repeat(50_000)}`);
  expect(marked(compile(asIntended), tree, 'Italic')).toHaveLength(50_001);
});

/** Evaluates by the definition: tries all bindings of each rule until nothing is new. */
function naively(rules, tree) {
  const nodes = [...tree.tag.keys()].filter((node) => node === 0 || tree.isSelectable(node));
  const siblingsOf = (node) => (node === 0 ? [] : tree.children(tree.parent[node]));
  const facts = { p: new Set(), q: new Set() };
  const holds = {
    root: (x) => x === 0,
    text: (x) => tree.isText(x),
    leaf: (x) => tree.children(x).length === 0,
    firstsibling: (x) => siblingsOf(x)[0] === x,
    lastsibling: (x) => siblingsOf(x).at(-1) === x,
    child: (x, y) => tree.parent[y] === x,
    firstchild: (x, y) => tree.parent[y] === x && siblingsOf(y)[0] === y,
    nextsibling: (x, y) =>
      tree.parent[x] === tree.parent[y] && x > 0 && siblingsOf(x)[siblingsOf(x).indexOf(x) + 1] === y,
    p: (x) => facts.p.has(x),
    q: (x) => facts.q.has(x),
    ...Object.fromEntries(TAGS.map((tag) => [`label_${tag}`, (x) => tree.name(x) === tag])),
  };
  function solves([atom, ...rest], bound) {
    if (!atom) return true;
    const [name, ...variables] = atom;
    const free = variables.find((variable) => !(variable in bound));
    if (free) return nodes.some((node) => solves([atom, ...rest], { ...bound, [free]: node }));
    const isTrue = holds[name.replace('not ', '')](...variables.map((variable) => bound[variable]));
    return isTrue !== name.startsWith('not ') && solves(rest, bound);
  }
  for (let size = -1; size < facts.p.size + facts.q.size;) {
    size = facts.p.size + facts.q.size;
    for (const [head, body] of rules) for (const x of nodes) if (solves(body, { x })) facts[head].add(x);
  }
  return [...facts.p].sort((a, b) => a - b);
}

test('a program, its TMNF and the printed TMNF mark what the definition says', () => {
  const variable = fc.constantFrom('x', 'y', 'z', 'w');
  const builtIns = ['root', 'text', 'leaf', 'firstsibling', 'lastsibling', ...TAGS.map((tag) => `label_${tag}`)];
  const unary = fc.constantFrom('p', 'q', 'q', ...builtIns, ...builtIns.map((name) => `not ${name}`));
  const binary = fc.tuple(
    fc.constantFrom('child', 'firstchild', 'nextsibling'),
    fc.uniqueArray(variable, { minLength: 2, maxLength: 2 }),
  );
  const body = fc
    .tuple(unary, fc.array(binary, { maxLength: 4 }), fc.array(fc.tuple(unary, variable), { maxLength: 1 }))
    .map(([first, edges, tests]) => [[first, 'x'], ...edges.map((edge) => edge.flat()), ...tests]);
  const smallPages = randomPages.filter((html) => html.length < 260);
  let fruitful = 0;
  const property = fc.property(fc.tuple(body, body, body), smallPages, (bodies, html) => {
    const rules = bodies.map((atoms, index) => [index === 0 ? 'q' : 'p', atoms]);
    const text = rules
      .map(([head, atoms]) => `${head}(x) <- ${atoms.map(([name, ...args]) => `${name}(${args})`).join(', ')}.`)
      .join('\n');
    const [{ tree }, extractor] = [parsePage(html), compile(text)];
    const expected = naively(rules, tree);
    fruitful += Math.sign(expected.length);
    expect(marked(extractor, tree, 'p'), text).toEqual(expected);
    const printed = extractor.tmnf.print();
    for (const line of printed.match(/.*<-.*/g)) {
      expect(line).toMatch(
        /^\w+\(x\) <- (?:(?:not )?\w+\(x\)(?:, (?:not )?\w+\(x\))?|(?:not )?\w+\(y\), (?:firstchild|nextsibling)\((?:x, y|y, x)\))\.$/,
      );
    }
    expect(marked(compile(printed), tree, 'p')).toEqual(expected);
  });
  fc.assert(property, { seed: 5, numRuns: 400 });
  expect(fruitful).toBeGreaterThan(100);
});

// The error is expected at the sign ‸.
test.each([
  ['syntax', 'p(x) <- leaf(x) ‸q(x) <- leaf(x).'],
  ['unknown-name', 'p(x) <- ‸lef(x).'],
  ['wrong-arity', 'p(x) <- ‸child(x).'],
  ['bad-negation', 'p(x) <- leaf(x), ‸not p(x).'],
  ['bad-head', '‸leaf(x) <- root(x).'],
  ['unbound-variable', '‸p(x) <- leaf(y).'],
  ['not-core-xpath', 'p(x) <- ‸xpath("//a[1]", x).'],
  ['not-core-xpath', '‸//a/@href'],
])('%s in %s', (code, text) => {
  expect(() => compile(text.replace('‸', ''))).toThrow(
    expect.objectContaining({
      problem: expect.objectContaining({ code, at: expect.objectContaining({ column: text.indexOf('‸') + 1 }) }),
    }),
  );
});

test('a damaged program gives a result or a placed error', () => {
  const page = parsePage('<p><i>a</i>b</p>');
  const samples = [
    asPrinted,
    '@hide q\nq(x) <- xpath("//p[not(b or ../i)]", x). p(x) <- q(y), child(y,x), not leaf(x).',
    '//p[b]/i | /html',
  ];
  fuzz(samples, (text) => compile(text).evaluate(page, { provenance: true }));
});
