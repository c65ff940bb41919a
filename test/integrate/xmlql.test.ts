import { expect, test } from 'vitest';
import { compactXml, recordsOfItems } from '../../src/integrate/xmlql/result.js';
import { compileXmlQl } from '../../src/integrate/xmlql/xmlql.js';
import { readPage } from '../../src/page/read-page.js';
import { fuzz } from '../support/fuzz.js';

const GATEWAY = 'http://db.cis.upenn.edu/cgi-bin/serveXML?XML=XML&SERVICE=IMDB_Actor&URL=http://us.imdb.com/Name?';
const SHARES = '<L><SHARE><NAME>A</NAME><PRICE>2084</PRICE></SHARE><SHARE><NAME>B</NAME><PRICE>418</PRICE></SHARE></L>';
const actor = (name, movies) =>
  `<Actor NAME="${name}"><Filmography>${movies.map(([title, year]) => `<Movie><Title>${title}</Title><Year>${year}</Year></Movie>`).join('')}</Filmography></Actor>`;

const TEXTS = {
  's.xml': SHARES,
  'CH-Apr08.xml': SHARES,
  [`${GATEWAY}Bogart,+Humphrey`]: `<W4F_DOC>${actor('Bogart', [
    ['Casablanca', 1942],
    ['Key Largo', 1948],
  ])}</W4F_DOC>`,
  [`${GATEWAY}Bacall,+Lauren`]: actor('Bacall', [
    ['Key Largo', 1948],
    ['Misery', 1990],
  ]),
  b: `<bib><book year="1995"><title>T &amp; U</title><author>Ann</author><author>Bo</author></book>
    <paper year="2001"><title>V</title><author>Ann</author></paper></bib>`,
};
const documents = new Map();
for (const [name, text] of Object.entries(TEXTS)) {
  documents.set(name, (await readPage(Buffer.from(text), { contentType: 'application/xml' })).tree);
}

const run = (text, options) => compileXmlQl({ file: 'q.xmlql', text }).run(documents, options);

const QUERIES = [
  [
    "Iocchi's query",
    'construct <SHARE>$s</SHARE> where <*.SHARE>$s </> in "CH-Apr08.xml", <NAME>$n</> in $s, <PRICE.PCDATA>$p</> in $s, $p>1000',
    '<SHARE><NAME>A</NAME><PRICE>2084</PRICE></SHARE>',
  ],
  [
    'an order and one ID',
    'WHERE <SHARE><NAME>$n</></> IN "s.xml" ORDER-BY $n DESCENDING CONSTRUCT <all ID=f()><n>$n</></>',
    '<all><n>B</n><n>A</n></all>',
  ],
  [
    'numbers are sorted by size',
    'WHERE <*.PRICE>$p</> IN "s.xml" ORDER-BY $p CONSTRUCT <p>$p</>',
    '<p>418</p><p>2084</p>',
  ],
  [
    'a tag variable',
    'WHERE <bib.$kind year=$y/> IN "b" CONSTRUCT <$kind>$y</>',
    '<book>1995</book><paper>2001</paper>',
  ],
  [
    'a choice, and a whole element',
    'WHERE <(book|thesis).title/> ELEMENT_AS $t IN "b" CONSTRUCT $t',
    '<title>T &amp; U</title>',
  ],
  ['literal text', 'WHERE <* year=$y><author>Bo</></> IN "b" CONSTRUCT <y n=$y/>', '<y n="1995"/>'],
  [
    'a repeated variable joins',
    'WHERE <book.author>$a</> IN "b", <paper><author>$a</><title>$t</></> IN "b" CONSTRUCT <r>$t by $a</>',
    '<r>V by Ann</r>',
  ],
  [
    'a nested query',
    'WHERE <book/> CONTENT_AS $b IN "b" CONSTRUCT <r>{WHERE <author>$a</> IN $b CONSTRUCT <a>$a</>}</>',
    '<r><a>Ann</a><a>Bo</a></r>',
  ],
  [
    'an ID groups',
    'WHERE <* year=$y><author>$a</></> IN "b" CONSTRUCT <p ID=p($a)><n>$a</><y>$y</></>',
    '<p><n>Ann</n><y>1995</y><y>2001</y></p><p><n>Bo</n><y>1995</y></p>',
  ],
];

test.each(QUERIES)('%s', (_what, text, xml) => expect(run(text).map(compactXml).join('')).toBe(xml));

test('the integration example of W4F runs as printed', () => {
  const text = `CONSTRUCT <Joint_Work> <Movie>$title1</> <Year>$year1</> </>
    WHERE <W4F_DOC.Actor NAME=$n1> <Filmography.Movie> <Title>$title1</> <Year>$year1</> </> </> IN "${GATEWAY}Bogart,+Humphrey",
    <W4F_DOC.Actor NAME=$n2> <Filmography.Movie> <Title>$title2</> <Year>$year2</> </> </> IN "${GATEWAY}Bacall,+Lauren",
    text($title1) = text($title2)`;
  expect(run(text).map(compactXml)).toEqual(['<Joint_Work><Movie>Key Largo</Movie><Year>1948</Year></Joint_Work>']);
});

test('as records, a child that repeats anywhere is a list everywhere', () => {
  expect(recordsOfItems(run(QUERIES.at(-1)[1])).records).toEqual([
    { n: 'Ann', y: ['1995', '2001'] },
    { n: 'Bo', y: ['1995'] },
  ]);
});

test('a path that leads nowhere warns at its place', () => {
  const problems = [];
  expect(run('WHERE <book><Title>$t</></> IN "b" CONSTRUCT $t', { warn: (problem) => problems.push(problem) })).toEqual(
    [],
  );
  expect(problems).toMatchObject([{ code: 'silent-pattern', at: { line: 1, column: 13 } }]);
});

test.each([
  ['WHERE <book>$b</> IN "b" CONSTRUCT <r>$c</>', '1:39:'],
  ['WHERE <book>$b</> IN "c" CONSTRUCT $b', '1:22: there is no document "c"'],
  ['WHERE <book>$b</paper> IN "b" CONSTRUCT $b', '1:17: this end tag does not close "book"'],
  ['WHERE <book>$b</> IN "b" CONSTRUCT <r>$b', '1:36: this tag is never closed'],
  ['WHERE <*>$a</> IN "b", <*>$b</> IN "b" CONSTRUCT $a', 'more than the limit of 20 bindings'],
])('refuses %j', (text, message) => expect(() => run(text, { maxRows: 20 })).toThrow(message));

test('a damaged query gives a result or an error with a place', () => {
  fuzz(
    QUERIES.map(([, text]) => text),
    run,
  );
});
