import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseRules } from '../../../src/extract/harvest/rules/rule-file.js';
import { UsageError } from '../../../src/syntax/problem.js';
import { harvested, turtle } from './support.js';

const RULES = readFileSync(join(import.meta.dirname, 'fixtures/rules-version-1.xml'), 'utf8');
const PAGE = `<h1>Brass lamp</h1><i title="Maker's MARK">crown</i><i title="Trademarks">none here</i>
  <p>Batch no. B-17/4 of the spring<p>Colour: red`;
const withRules = (rules, options) =>
  harvested(PAGE, {
    fields: 'name,mark,batch',
    rules: ['r.xml'],
    ...options,
    files: { 'r.xml': rules, ...options?.files },
  });

test('a rule file adds rules and properties, and a synonym is bound as whole words', async () => {
  const files = { 'o.ttl': turtle(`:mark skos:altLabel "it's \\"odd\\" ] | //i [" .`) };
  const { records } = await withRules(RULES, { ontology: 'o.ttl', files, provenance: true });
  expect(records).toMatchObject([{ mark: 'crown', batch: 'B-17/4', _provenance: { mark: { rule: 'tooltip' } } }]);
});

test('a rule of weight 0 switches the shipped one off', async () => {
  const off = RULES.replace('id="tooltip" weight="0.8"', 'id="paragraph" weight="0"');
  const { records } = await withRules(off, { fields: 'name,colour', provenance: true });
  expect(records[0]._provenance.colour.rule).toBe('label');
});

test.each([
  ['</element>', '</elemnt>', 4, 'mismatch'],
  ['version="1"', 'version="2"', 1, 'version other than 1'],
  ['weight="0.8"', 'weight="8"', 2, 'weight is "8"'],
  ['weight=', 'wieght=', 2, 'no attribute "wieght"'],
  ['%tips%', '%tip%', 4, 'no variable %tip%'],
  ['//*[@title]', '//*[@title', 3, ']'],
  ['<metacontent>.</metacontent>', '', 2, 'no <metacontent>'],
  ['B-', 'B-(', 9, 'regular expression'],
])('a rule file with %j as %j is refused at line %i', async (right, wrong, line, cause) => {
  await expect(withRules(RULES.replace(right, wrong))).rejects.toMatchObject({
    problem: { at: { line }, cause: expect.stringContaining(cause) },
  });
});

test('a damaged rule file gives rules or an error with a place', async () => {
  const pieces = RULES.match(/\w+|\s+|./gsu);
  const edits = fc.array(fc.tuple(fc.nat(pieces.length), fc.constantFrom('', ...pieces)), {
    minLength: 1,
    maxLength: 2,
  });
  const property = fc.asyncProperty(edits, async (changes) => {
    const damaged = [...pieces];
    for (const [at, piece] of changes) damaged[at] = piece;
    await parseRules({ file: 'r.xml', text: damaged.join('') }).catch((error) => {
      expect(error).toBeInstanceOf(UsageError);
      expect(error.problem.at.line).toBeGreaterThan(0);
    });
  });
  await fc.assert(property, { seed: 3, numRuns: 600 });
});

test.each([
  [{}, 'nothing says what to harvest'],
  [{ domain: 'prodcut' }, 'there is no domain "prodcut"'],
  [{ fields: 'price:mony' }, 'cannot be "mony"'],
  [{ fields: 'a,b,a' }, 'listed twice'],
  [{ fields: 'a', schema: 's.xsd' }, 'both a schema and a list'],
  [{ fields: 'a', save: 'w.json' }, 'cannot be saved under this name'],
])('the request %j is refused', async (options, cause) => {
  await expect(harvested(PAGE, options)).rejects.toThrow(cause);
});

test.each([
  [
    'schema',
    's.xsd',
    '<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema">\n<xs:element name="a">\n</xs:schema>',
    3,
  ],
  ['schema', 's.dtd', '<!ELEMENT a (b)>\n<!ELEMENT b #PCDATA)>', 2],
  ['ontology', 'o.ttl', '@prefix : <urn:a#> .\n:a :b .', 2],
])('a broken %s (%s) is refused at its place', async (option, file, text, line) => {
  const options = { domain: 'product', [option]: file, files: { [file]: text } };
  await expect(harvested(PAGE, options)).rejects.toMatchObject({
    problem: { at: { file: expect.stringContaining(file), line } },
  });
});

test('a DTD with nested and repeated elements is filled', async () => {
  const files = {
    's.dtd': `<!ELEMENT lamp (name, seller?, tag*)><!ELEMENT seller (phone)><!ELEMENT name (#PCDATA)>
      <!ELEMENT phone (#PCDATA)><!ELEMENT tag (#PCDATA)>`,
  };
  const html = '<h1>Brass lamp</h1><p>Phone: (212) 555-0100<p>Tags: brass, light';
  const { records } = await harvested(html, { schema: 's.dtd', files });
  expect(records).toEqual([{ name: 'Brass lamp', seller: { phone: '(212) 555-0100' }, tag: ['brass', 'light'] }]);
});
