import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { compileElog } from '../../../src/extract/elog/compile.js';
import { parsePage } from '../../../src/page/page.js';
import { fuzz } from '../../support/fuzz.js';

function errorOf(text) {
  try {
    compileElog({ file: 'w.elog', text });
  } catch (error) {
    return error;
  }
}

const x = 'x(S,X) <- document(_,S), subelem(S,.p,X)';

// The error is expected at the sign ‸.
test.each([
  ['syntax', 'x(S,X) <- document(_,S), subelem(S,.p‸)'],
  ['syntax', `${x}‸ contains(X,.b)`],
  ['open-string', 'x(S,X) <- document(_,S), subtext(S,‸"a,X)'],
  ['bad-regex', 'x(S,X) <- document(_,S), subtext(S,‸"(",X)'],
  ['unknown-pattern', 'x(S,X) <- ‸docment(_,S), subelem(S,.p,X)'],
  ['unknown-name', `${x}, ‸isCurency(X)`],
  ['wrong-arity', `${x}, ‸leaf(X,S)`],
  ['unbound-variable', `${x}, ‸Y > 3`],
  ['unbound-variable', `${x}, not x2(_,‸Y)\nx2(S,X) <- document(_,S), subelem(S,.b,X)`],
  ['two-extractions', `${x}, ‸subtext(X,"a",Y)`],
  ['no-extraction', 'x(S,X) <- ‸document(_,S), leaf(X)'],
  ['cycle', `${x}, ‸not x(_,X)`],
  ['cycle', `${x}, ‸x(_,Y), nextsibling(Y,X) [1,1]`],
  ['bad-range', `${x} ‸[0,1]`],
  ['unknown-directive', `@‸feild x\n${x}`],
  ['unknown-option', `@field x ‸numbr\n${x}`],
  ['unknown-field', `@key ‸y\n${x}`],
  ['newer-version', `@version ‸2\n${x}`],
  ['unknown-parameter', 'x(S,X) <- document(_,S), ‸getDocument(S,"/?q={query}",X)'],
  ['needs-files', `@concept c from ‸"o.ttl" Colour\n${x}`],
  ['no-rules', '‸% nothing'],
])('%s in %s', (code, marked) => {
  const { problem } = errorOf(marked.replace('‸', ''));
  expect(problem).toMatchObject({ code, at: { file: 'w.elog', line: 1, column: marked.indexOf('‸') + 1 } });
  expect(problem.remedy).toBeTruthy();
});

test('an error shows its line with a caret, and a remedy', () => {
  expect(errorOf(`${x}\ny(S,X) <- x(_,S), subelem(S,.b,X), isDat(X)`).message).toBe(
    `w.elog:2:36: "isDat" is no pattern, concept or built-in test. Did you mean "isDate"?
  y(S,X) <- x(_,S), subelem(S,.b,X), isDat(X)
                                     ^`,
  );
});

test('a damaged wrapper gives a result or a placed error', () => {
  const page = parsePage(readFileSync('examples/shop/page-1.html'));
  const samples = [
    readFileSync('examples/shop.elog', 'utf8').replace(/%.*/g, ''),
    String.raw`@concept c ["a"]
@param q "1"
@field t money replace "a" "b" many
s(S,X) <- document("a",S), subsq(S,?.ul,(.li,[]),_,X), after(S,X,.nav,0,inf,Y,D), D >= 0 [1,-1]
t(S,X) <- s(_,S), subtext(S,\var[Y]\d+,X), isCurrency(Y), not c(X)
u(S,X) <- s(S,X), contains(X,(.a,[(href,\var[Z],regvar)]),Y), firstsubtree(Y,W), not t(_,W)
v(S,X) <- u(_,S), subelem(S,xpath(".//a/@href"),X), v(_,Y), X = Y
w(S,X) <- v(_,S), getDocument(S,{"url":"/{S}?q={q}"},X)`,
  ];
  fuzz(samples, (text) => {
    const extractor = compileElog({ file: 'w.elog', text });
    extractor.ownRecords(extractor.evaluate(page, { provenance: true }), () => {});
  });
});
