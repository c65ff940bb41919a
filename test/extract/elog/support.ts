import { compileElog } from '../../../src/extract/elog/compile.js';
import { compile } from '../../../src/commands/compile.js';
import { parsePage } from '../../../src/page/page.js';
import { collect } from '../../../src/records/record.js';

const withoutSource = ({ _source, ...fields }) => fields;

/** The records of one page, and the warnings that came with them. */
export function extract(program, html, options = {}) {
  const warnings = [];
  const reporter = { warn: (problem) => warnings.push(problem) };
  const records = compile(program).extract(html, { url: 'https://shop.test/a/page.html', reporter, ...options });
  return { records: records.map(withoutSource), warnings };
}

/** The texts of the instances of `x`, which is the last pattern that `rules` define. */
export function textsOf(rules, html) {
  const extractor = compileElog({ file: 'w.elog', text: rules });
  const { base } = extractor.instancesOn(parsePage(html));
  return [...base.relations[extractor.patterns.find('x').id].instances.values()].map(({ region }) => region.text);
}

/** Runs a wrapper over a site that is held in memory, from its first page. */
export async function crawl(program, site, options = {}) {
  const extractor = compileElog({ file: 'w.elog', text: program });
  const load = (name, pattern) =>
    extractor.evaluate(parsePage(site[name], { source: name, url: `https://shop.test/${name}` }), {
      ...options,
      pattern,
    });
  const nameOf = ({ request }) => request.url.replace('https://shop.test/', '');
  const follow = async (link) => (nameOf(link) in site ? load(nameOf(link), link.pattern) : undefined);
  const records = [];
  let xml = '';
  const roots = new Set([Object.keys(site)[0]]);
  for (const name of roots) {
    const root = load(name);
    records.push(...(await collect(extractor.records(root, follow, () => {}))).map(withoutSource));
    xml += await extractor.toXml(root, follow);
    for (const link of root.links) if (link.pattern === 'document') roots.add(nameOf(link));
  }
  return { records, xml: xml.replace(/>\s+</g, '><') };
}
