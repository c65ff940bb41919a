import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { crawl, LIST, urlsOf } from '../support/crawl.js';
import { startSite } from '../support/site.js';

const urlset = (...addresses) =>
  `<urlset>${addresses.map((address) => `<url><loc>${address}</loc></url>`).join('')}</urlset>`;

test.each([
  ['a bare &', urlset('HOME/a?x=1&copy=2&reg', 'HOME/b?x=1&amp;y=2'), ['/a?x=1&copy=2&reg', '/b?x=1&y=2'], []],
  [
    'CDATA, comments and relative addresses',
    `\n<?xml version="1.0"?><!-- <url> -->${urlset('\n<![CDATA[HOME/a?b&amp;]]>\n', 'b')}`,
    ['/a?b&amp;', '/b'],
    [],
  ],
  [
    'prefixes and images',
    '<s:urlset><s:url><i:image><i:loc>HOME/i</i:loc></i:image><s:loc>HOME/a</s:loc></s:url></s:urlset>',
    ['/a'],
    [],
  ],
  [
    'RSS',
    `<rss><channel><link>HOME/</link><image><url>HOME/logo</url><link>HOME/</link></image>
     <item><title>Q&A&nbsp;<br></title><atom:link href="HOME/x"/><guid>HOME/id</guid><link>HOME/a</link></item>
     <item><guid>HOME/b</guid></item><item><guid isPermaLink="false">HOME/c</guid></item></channel></rss>`,
    ['/a', '/b'],
    [],
  ],
  ['RSS 1.0', '<rdf:RDF><item rdf:about="x"><link>HOME/a</link></item></rdf:RDF>', ['/a'], []],
  [
    'Atom',
    `<feed xml:base="/news/"><link href="HOME/"/><entry><source><link href="/s"/></source><link rel="edit" href="/e"/>
     <link href="a?x&amp;y"/></entry><entry><link rel="alternate" href="HOME/b"></link></entry></feed>`,
    ['/news/a?x&y', '/b'],
    [],
  ],
  ['one that breaks off', '<urlset><url><loc>HOME/a</loc></url><url><loc>HOME/b', ['/a'], ['cut-off']],
  ['a page in its place', '<!doctype html><html><h1>Just a moment...</h1>', [], ['bad-sitemap']],
  ['damaged gzip', gzipSync(urlset('/a')).subarray(0, 20), [], ['bad-sitemap']],
])('a sitemap: %s', async (_what, written, paths, failures) => {
  const body = () => (typeof written === 'string' ? written.replaceAll('HOME', site.origin) : written);
  const site = await startSite(({ path }) => (path === '/map' ? { body: body() } : '<li>a'));
  const { failed } = await crawl(LIST, `@${site.url('/map')}`, { concurrency: 1 });
  expect([urlsOf(site).slice(1), failed]).toEqual([paths, failures]);
});
