import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { DtdValidator, XmlDocument, XmlDtd } from 'libxml2-wasm';
import { expect, test } from 'vitest';
import { dtdOf } from '../../../src/extract/declarations/xml-model.js';
import { W4fExtractor } from '../../../src/extract/hel/compile.js';
import { compile } from '../../../src/commands/compile.js';
import { parsePage } from '../../../src/page/page.js';
import { collect } from '../../../src/records/record.js';
import { fuzz } from '../../support/fuzz.js';
import { startSite } from '../../support/site.js';

const stocks = readFileSync(new URL('fixtures/stocks.w4f', import.meta.url), 'utf8');
const stockPage = `<center><table><tr><td colspan=7><b>IBM Corp</b> (NYSE:IBM)
<tr><td>Last <b>120</b><td>+2 (+1.7%)<td><td>Volume<br>900
<tr><td>Day's Range 118 - 121<tr><td>Year Range 80 - 139</table><table><tr><td>An advert</table></center>`;
const list = '<ul><li><b>a</b><i>1,200</i><li><b>b &amp; "c"</b></ul>';
const rule = 'EXTRACTION_RULES ul.li[*] ( .b.txt # .i.txt );';

const extractorOf = (text) => new W4fExtractor({ file: 'w.w4f', text });

/** The wrapper's XML, once libxml2 has found it valid against the inferred DTD. */
function validXml(text, html) {
  const extractor = extractorOf(text);
  const xml = extractor.evaluate(parsePage(html), { xml: true }).content;
  const [document, dtd] = [XmlDocument.fromString(xml), XmlDtd.fromString(dtdOf(extractor.xmlModel()))];
  const validator = new DtdValidator(dtd);
  validator.validate(document);
  for (const resource of [validator, document]) resource.dispose();
  return xml.replace(/>\s+</g, '><');
}

test('the full stock wrapper gives its XML and its records', () => {
  expect(validXml(stocks, stockPage)).toBe(
    '<Portfolio><Stock Full_Name="IBM Corp" Market="NYSE" Ticker="IBM"><Last>120</Last><Volume>900</Volume>' +
      '<Change>+1.7%</Change><Day_Range><Min>118</Min><Max>121</Max></Day_Range>' +
      '<Year_Range><Min>80</Min><Max>139</Max></Year_Range></Stock></Portfolio>',
  );
  const [record, ...others] = compile(stocks).extract(stockPage, { provenance: true });
  expect(others).toEqual([]);
  expect(record).toMatchObject({ Full_Name: 'IBM Corp', Volume: '900', Year_Range: { Min: '80', Max: '139' } });
  expect(record._provenance['Year_Range.Max']).toMatchObject({
    xpath: '/html/body/center/table[1]/tbody/tr[4]/td',
    rule: 'wrapper.w4f:11',
  });
});

test.each([
  ['b.txt', '.Ticker', '<Ticker>a</Ticker>', '<!ELEMENT Ticker (#PCDATA)>\n'],
  [
    'b.txt',
    '.Ticker!Symbol',
    '<Ticker Symbol="a"/>',
    '<!ELEMENT Ticker EMPTY>\n<!ATTLIST Ticker Symbol CDATA #IMPLIED>\n',
  ],
  ['b.txt', '.All*.One', '<All><One>a</One></All>', '<!ELEMENT All (One*)>\n<!ELEMENT One (#PCDATA)>\n'],
  [
    'b.txt',
    '.T ( .Symbol^ # .Rest # .More^ )',
    '<T Symbol="a"><Rest/></T>',
    '<!ELEMENT T (Rest)>\n<!ATTLIST T Symbol CDATA #IMPLIED>\n<!ATTLIST T More CDATA #IMPLIED>\n<!ELEMENT Rest (#PCDATA)>\n',
  ],
  [
    'li[*] ( .b.txt # .i.txt )',
    '.L**.V',
    '<L><V>a</V><V>1,200</V><V>b &amp; &quot;c&quot;</V><V/></L>',
    '<!ELEMENT L (V*)>\n<!ELEMENT V (#PCDATA)>\n',
  ],
])('%s through the template %s', (path, template, xml, dtd) => {
  const text = `EXTRACTION_RULES ${path}; XML_MAPPING ${template}`;
  expect(validXml(text, list)).toBe(xml);
  expect(dtdOf(extractorOf(text).xmlModel())).toBe(dtd);
});

test('the XML of random templates is valid against their DTD', () => {
  const { element } = fc.letrec((tie) => ({
    element: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom(['.txt', '.?'], ['.getAttr(none)', '.?'], ['.txt', '.?!a'], ['.getAttr(none)', '.?!a']),
      tie('element').map(([path, template]) => [`->b[0-1]${path}`, `.?*${template}`]),
      tie('element').map(([path, template]) => [`->b[0-1]->li[*]${path}`, `.?**${template}`]),
      tie('element').map(([path, template]) => [`->none${path}`, template]),
      fc
        .array(fc.oneof(tie('element'), fc.constant(['.txt', '.?^'])), { minLength: 1, maxLength: 3 })
        .map((parts) => [
          `(${parts.map(([path]) => path).join(' # ')})`,
          `.?(${parts.map(([, template]) => template).join(' # ')} # .?)`,
        ]),
    ),
  }));
  const property = fc.property(element, ([path, template]) => {
    let count = 0;
    const text = `EXTRACTION_RULES ul${path}; XML_MAPPING ${template.replaceAll('?', () => `e${count++}`)};`;
    expect(validXml(text, list)).toMatch(/^<e0/);
  });
  fc.assert(property, { seed: 3, numRuns: 200 });
});

test.each([
  [
    'forks give numbered fields',
    rule,
    [
      { field1: 'a', field2: '1,200' },
      { field1: 'b & "c"', field2: null },
    ],
  ],
  ['a list of strings gives values', 'EXTRACTION_RULES b[*].txt', [{ value: 'a' }, { value: 'b & "c"' }]],
  ['named rules give one record', 'EXTRACTION_RULES first = b.txt; all = i[*].txt;', [{ first: 'a', all: ['1,200'] }]],
  [
    'a schema names and types',
    `${rule} SCHEMA {name: string, size: number}[]`,
    [
      { name: 'a', size: 1200 },
      { name: 'b & "c"', size: null },
    ],
  ],
])('%s', (_why, text, records) => {
  expect(compile(text).extract(list)).toEqual(records.map((record) => ({ ...record, _source: 'page' })));
});

test('a program gets nested lists, named rules, its schema or its own mapping', () => {
  expect(compile(rule).extractValue(list)).toEqual([
    ['a', '1,200'],
    ['b & "c"', null],
  ]);
  expect(compile('EXTRACTION_RULES all = i[*].txt').extractValue(list)).toEqual({ all: ['1,200'] });
  expect(compile('EXTRACTION_RULES i[*].txt SCHEMA number[]').extractValue(list)).toEqual([1200]);
  expect(
    compile(rule)
      .extractValue(list, { map: (rows) => new Map(rows) })
      .get('a'),
  ).toBe('1,200');
});

test('a list where the template takes a string is an error at that place', () => {
  expect(() => compile(`${rule}\nXML_MAPPING .L*.V`).extract(list)).toThrow(
    /w4f:2:16: "V" takes one string.*list of 2/,
  );
});

test('a rule that gives nothing names the step at which it broke', () => {
  const warnings = [];
  compile('EXTRACTION_RULES ul.li[*].u[*].txt').extract(list, {
    reporter: { warn: (problem) => warnings.push(problem) },
  });
  expect(warnings).toMatchObject([{ cause: expect.stringContaining('finds no u'), at: { column: 26 } }]);
});

test.each(['GET', 'POST'])('retrieval by %s sends its arguments encoded', async (method) => {
  const site = await startSite({
    '/q': (request) => `<p>${request.method}<p>${request.query.s ?? new URLSearchParams(request.body).get('s')}`,
  });
  const wrapper = compile(`EXTRACTION_RULES p[*].txt;
    RETRIEVAL_RULES METHOD: ${method}; URL: "${site.url('/q')}"; PARAM: "s" = "{x} & $ticker$";`);
  const records = await collect(wrapper.run([], { params: { ticker: 'A+B=C' } }));
  expect(records.map(({ value }) => value)).toEqual([method, '{x} & A+B=C']);
});

// The error is expected at the sign ‸.
test.each([
  ['syntax', 'EXTRACTION_RULES html.body‸;'],
  ['syntax', '‸html.body.txt'],
  ['bad-range', 'EXTRACTION_RULES tr[‸3-1].txt'],
  ['bad-regex', 'EXTRACTION_RULES tr.txt, match ‸/(/'],
  ['unbound-variable', 'EXTRACTION_RULES tr[i].txt where tr[‸j].txt = 1'],
  ['unbound-variable', 'EXTRACTION_RULES tr (.a[i].txt # .b[j].txt) where ‸a[i].b[j].txt = 1'],
  ['two-models', 'EXTRACTION_RULES tr.txt; XML_MAPPING .A(.B # ‸.B*.C)'],
  ['bad-template', 'EXTRACTION_RULES tr.txt; XML_MAPPING .A*‸.B^'],
  ['no-address', 'EXTRACTION_RULES tr.txt; ‸RETRIEVAL_RULES METHOD: GET;'],
])('%s in %s', (code, marked) => {
  expect(() => extractorOf(marked.replace('‸', ''))).toThrow(
    expect.objectContaining({
      problem: expect.objectContaining({ code, at: expect.objectContaining({ column: marked.indexOf('‸') + 1 }) }),
    }),
  );
});

test('a damaged wrapper gives a result or a placed error', () => {
  const page = parsePage(stockPage);
  fuzz([stocks.replace(/ \/\/ .*/g, ''), readFileSync('examples/shop.w4f', 'utf8')], (text) => {
    try {
      for (const xml of [true, false]) extractorOf(text).evaluate(page, { xml, provenance: true });
    } catch (error) {
      if (error.problem?.code !== 'template-misfit') throw error;
    }
  });
});
