import fc from 'fast-check';
import { XmlDocument } from 'libxml2-wasm';
import { expect, test } from 'vitest';
import { compileElog } from '../../../src/extract/elog/compile.js';
import { MonadicExtractor } from '../../../src/extract/monadic/compile.js';
import { compileTmnf } from '../../../src/extract/monadic/evaluate.js';
import { elogToTmnf } from '../../../src/extract/monadic/from-elog.js';
import { parsePage } from '../../../src/page/page.js';
import { randomPages, TAGS } from '../../support/random-pages.js';

const AXES = `self child parent descendant descendant-or-self ancestor ancestor-or-self
  following preceding following-sibling preceding-sibling`.split(/\s+/);

const { path: corePath } = fc.letrec((tie) => ({
  path: fc.array(tie('step'), { minLength: 1, maxLength: 2 }).map((steps) => steps.join('/')),
  step: fc
    .tuple(
      fc.constantFrom(...AXES),
      fc.constantFrom('*', '*', 'node()', 'text()', ...TAGS),
      fc.option(tie('test'), { maxDepth: 3, freq: 2, depthIdentifier: 'query' }),
    )
    .map(([axis, name, filter]) => `${axis}::${name}${filter ? `[${filter}]` : ''}`),
  test: fc.oneof(
    { maxDepth: 3, depthIdentifier: 'query' },
    tie('path'),
    tie('path').map((path) => `not(${path})`),
    tie('path').map((path) => `//${path}`),
    tie('test').map((inner) => `not(${inner})`),
    fc.tuple(tie('test'), fc.constantFrom('and', 'or'), tie('test')).map((parts) => `(${parts.join(' ')})`),
  ),
}));

test('Core XPath through TMNF selects what libxml2 does', () => {
  let fruitful = 0;
  const property = fc.property(corePath, randomPages, (path, html) => {
    const query = `//${path}`;
    const extractor = new MonadicExtractor({ file: 'q.mdl', text: query });
    const nodes = extractor.mark(parsePage(html).tree).nodesOf(extractor.tmnf.named('answer'));
    const document = XmlDocument.fromString(html);
    const positions = document
      .find(`(${query})[parent::node()]`)
      .map((node) => node.eval('count(preceding::node() | ancestor::node())'));
    expect(
      nodes.filter((node) => node > 0),
      query,
    ).toEqual(positions);
    fruitful += Math.sign(positions.length);
    document.dispose();
  });
  fc.assert(property, { seed: 11, numRuns: 500 });
  expect(fruitful).toBeGreaterThan(150);
});

test('the translation of nested predicates grows in line with them', () => {
  const sizeAt = (depth) =>
    new MonadicExtractor({ file: 'q.mdl', text: `//a${'[not(following::b'.repeat(depth)}${')]'.repeat(depth)}` }).tmnf
      .rules.length;
  expect(sizeAt(60) - sizeAt(40)).toBe(sizeAt(40) - sizeAt(20));
});

test("a wrapper in Elog's monadic fragment and its translation select the same nodes", () => {
  const step = fc.constantFrom(
    '?',
    '?',
    '._',
    '._',
    '.content',
    '.table',
    '.tr',
    '.tbody',
    '.body',
    '.(b|div)',
    ...TAGS.map((tag) => `.${tag}`),
  );
  const path = fc.array(step, { minLength: 1, maxLength: 2 }).map((steps) => steps.join(''));
  const condition = fc.oneof(
    fc.constantFrom(
      '',
      '',
      ', leaf(X)',
      ', not leaf(X)',
      ', firstsibling(X)',
      ', not lastsibling(X)',
      ', nextsibling(Y,X), a(_,Y)',
    ),
    fc.constantFrom(', firstsubtree(X,Y), b(_,Y)', ', lastsubtree(Y,X), not firstsibling(Y)', ', b(_,Y)'),
    path.map((inner) => `, contains(X,${inner})`),
    path.map((inner) => `, contains(X,${inner},Y), a(_,Y)`),
  );
  const rule = (head, parent, lead = '') =>
    fc
      .tuple(path, condition)
      .map(([steps, tests]) => `${head}(S,X) <- ${parent}(_,S), subelem(S,${lead}${steps},X)${tests}.`);
  const specialisation = condition.map((tests) => `c(S,X) <- b(S,X)${tests}.`);
  const program = fc.tuple(
    rule('a', 'document', '?'),
    fc.oneof(rule('a', 'document'), fc.constant('a(S,X) <- document(_,S), subelem(S,?._,X).')),
    fc.oneof(rule('b', 'a'), rule('b', 'a', '?')),
    rule('b', 'b'),
    specialisation,
  );
  let fruitful = 0;
  const property = fc.property(program, randomPages, (rules, html) => {
    const [page, elog] = [parsePage(html), compileElog({ file: 'w.elog', text: rules.join('\n') })];
    const tmnf = elogToTmnf(elog.program);
    const marking = compileTmnf(tmnf)(page.tree);
    for (const name of ['a', 'b', 'c'])
      expect(marking.nodesOf(tmnf.named(name)), name).toEqual(elog.matches(page, name));
    fruitful += Math.sign(elog.matches(page, 'b').length);
  });
  fc.assert(property, { seed: 13, numRuns: 500 });
  expect(fruitful).toBeGreaterThan(30);
});

test('Elog outside the fragment is refused at its place', () => {
  const { program } = compileElog({ file: 'w.elog', text: 'a(S,X) <- document(_,S), subelem(S,?.p,X), isDate(X)' });
  expect(() => elogToTmnf(program)).toThrow('w.elog:1:44: the monadic fragment of Elog has no concepts');
});
