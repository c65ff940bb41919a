import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { readSchema } from '../../../src/engine/load.js';
import { folderWith, jsonLines, root, wrapsmith } from '../../support/cli.js';
import { violationsIn } from '../../support/xml.js';
import { turtle } from './support.js';

const films = (name) => join(root, 'examples/films', name);
const FILM_REQUEST = ['--schema', films('pelicula.xsd'), '--ontology', films('peliculas.ttl')];
const recordsOf = async (...words) => jsonLines((await wrapsmith([...words, '--format', 'jsonl'])).stdout);

test("the paper's film request goes through harvest and fuse", async () => {
  const found = join(folderWith(), 'found.json');
  const { stderr } = await wrapsmith(['harvest', ...FILM_REQUEST, films('pages'), '-o', found]);
  expect(stderr).toMatch(/contacto\.html.*set aside/s);
  const trust = `${films('pages/filmoteca.html')}=0.9`;
  const { stdout } = await wrapsmith(['fuse', found, ...FILM_REQUEST, '--trust', trust, '--format', 'xml']);
  const schema = await readSchema(films('pelicula.xsd'));
  for (const film of stdout.match(/<pelicula .*>/g)) expect(violationsIn(schema, film)).toEqual([]);
  expect(stdout.match(/<pelicula .*>/g)).toEqual([
    '<pelicula título="Metrópolis" país="Alemania" año="1927" género="Ciencia ficción" directores="Fritz Lang"/>',
    '<pelicula título="Nosferatu" país="Alemania" año="1922" género="Terror" directores="F. W. Murnau"/>',
    '<pelicula título="Tiempos modernos" título_original="Modern Times" país="Estados Unidos" año="1936"' +
      ' duración="PT1H27M" género="Comedia" productora="United Artists" audiencia="todos los públicos" idioma="inglés"' +
      ' recaudación_total="1400000" actores="Charles Chaplin, Paulette Goddard" directores="Charles Chaplin"' +
      ' productores="Charles Chaplin"/>',
  ]);
});

test('XML holds only valid records, and the trace is saved beside it', async () => {
  const cwd = folderWith({
    's.dtd': '<!ELEMENT car EMPTY><!ATTLIST car plate CDATA #REQUIRED fuel (petrol|diesel) #IMPLIED>',
    'a.html': '<p>Plate: A&lt;1&gt;<p>Fuel: Diesel',
    'b.html': '<p>Fuel: petrol',
  });
  const words = ['harvest', '--schema', 's.dtd', 'a.html', 'b.html', '--format', 'xml', '--trace', 't.json'];
  const { stdout, stderr } = await wrapsmith(words, { cwd });
  expect(stdout.match(/<car .*>/g)).toEqual(['<car plate="A&lt;1&gt;" fuel="diesel"/>']);
  expect(violationsIn(await readSchema(join(cwd, 's.dtd')), stdout.match(/<car .*>/)[0])).toEqual([]);
  expect(stderr).toMatch(/b\.html.*lacks the required plate/s);
  expect(JSON.parse(readFileSync(join(cwd, 't.json'), 'utf8'))).toMatchObject({
    version: 1,
    pages: [{ page: 'a.html', relevant: true, records: [[{ field: 'plate', rule: 'paragraph' }, {}]] }, {}],
  });
});

test.each([
  [
    'detail pages',
    ['products/ash-side-table', 'products/cotton-rug', 'products/glass-carafe'],
    'products/wool-blanket',
  ],
  ['a list', ['page-1'], 'page-2'],
])('a wrapper saved from %s reads another page as harvest does', async (_what, seen, other) => {
  const shop = (name) => join(root, `examples/shop/${name}.html`);
  const wrapper = join(folderWith(), 'shop.elog');
  const request = ['harvest', '--fields', 'name,price:money'];
  await recordsOf(...request, ...seen.map(shop), '--save', wrapper);
  const wanted = await recordsOf(...request, shop(other));
  expect(wanted[0].price.amount).toBeGreaterThan(0);
  expect((await recordsOf('run', wrapper, shop(other))).slice(0, wanted.length)).toEqual(wanted);
});

test('pages are fetched, but no import or entity of the request is', async () => {
  const asked = [];
  const server = createServer(({ url }, response) => {
    asked.push(url);
    response.writeHead(200, { 'content-type': 'text/html' }).end(url === '/lamp' ? '<h1>Lamp</h1><p>Price: $45' : '');
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => server.close());
  const site = `http://127.0.0.1:${server.address().port}`;
  const cwd = folderWith({
    'o.ttl': turtle(`<urn:test> owl:imports <${site}/more.ttl> .`),
    'r.xml': `<!DOCTYPE rules SYSTEM "${site}/rules.dtd"><rules/>`,
  });
  const words = ['harvest', '--domain', 'product', '--ontology', 'o.ttl', '--rules', 'r.xml', `${site}/lamp`];
  expect(JSON.parse((await wrapsmith(words, { cwd })).stdout)).toMatchObject([{ name: 'Lamp', price: 45 }]);
  writeFileSync(join(cwd, 'r.xml'), `<!DOCTYPE rules [<!ENTITY more SYSTEM "${site}/more.xml">]><rules>&more;</rules>`);
  await wrapsmith(words, { cwd });
  expect(asked.filter((path) => !['/lamp', '/robots.txt'].includes(path))).toEqual([]);
});

test('a missing page fails the run, and the other records still come out', async () => {
  const cwd = folderWith({ 'a.html': '<h1>Lamp</h1><p>Price: $45' });
  const { status, stdout } = await wrapsmith(['harvest', '--domain', 'product', 'gone.html', 'a.html'], { cwd });
  expect([status, JSON.parse(stdout).length]).toEqual([1, 1]);
});
