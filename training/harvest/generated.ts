// Generated pages, for what the corpora lack: small pages, any fields in any layout, and facts in sentences.
import { parseRules } from '../../src/extract/harvest/rules/rule-file.js';
import { HarvestRequest } from '../../src/extract/harvest/request/request.js';
import { parsePage } from '../../src/page/page.js';
import { parseOntology } from '../../src/records/ontology/ontology.js';
import { schemaOfJson } from '../../src/records/schema/json-schema.js';
import { remember } from '../../src/values/lazy.js';
import { SHIPPED_RULES, type Case } from './cases.js';
import { PageWriter } from './page-writer.js';
import { TOPICS } from './topics.js';

export async function generatedCases(count: number): Promise<Case[]> {
  const rules = await parseRules(SHIPPED_RULES);
  const instances = TOPICS.flatMap(({ facts }) => Object.entries(facts)).flatMap(([name, fact]) =>
    (fact.instances ?? []).map((instance) => `<urn:a#${instance}> a <urn:a#${name}> .`),
  );
  const ontology = await parseOntology({ file: 'generated.ttl', text: instances.join('\n') });
  // Many pages ask for the same fields.
  const requests = new Map<string, HarvestRequest>();
  return Array.from({ length: count }, (_, seed): Case => {
    const writer = new PageWriter(seed);
    const properties = {
      name: { type: 'string' },
      ...Object.fromEntries(writer.facts.map(([name, { schema }]) => [name, schema])),
    };
    const schema = { title: writer.topic.type, type: 'object', properties };
    const request = remember(
      requests,
      JSON.stringify(schema),
      () => new HarvestRequest(schemaOfJson(schema, 'generated'), rules, ontology),
    );
    const own = { group: 'generated', site: `generated ${seed}`, request, weight: 0.2 };
    const load = (html: string) => () => parsePage(html, { url: 'https://site.example/item?variant=7' });
    if (writer.chance(88)) {
      const { html, labels } = writer.subject();
      return { ...own, labels, load: load(html) };
    }
    const cards = writer.cards(writer.between(3, 6));
    const html = `<html lang="en">${writer.around(`<h1>${writer.proper(1)}</h1>${cards.map((card) => card.html).join('')}`, writer.proper(2), false)}`;
    return { ...own, weight: 0.1, labels: {}, items: cards.map(({ labels }) => labels), load: load(html) };
  });
}
