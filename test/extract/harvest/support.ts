import { join } from 'node:path';
import { harvest } from '../../../src/commands/harvest.js';
import { folderWith } from '../../support/cli.js';

const inFolder = (folder, file) => file && join(folder, file);

/** Harvests pages given as text. `files` are further files, which the options name. */
export async function harvested(pages, { files, schema, ontology, rules, save, ...options } = {}) {
  const named = [pages].flat().map((html, index) => [`${index + 1}.html`, html]);
  const folder = folderWith({ ...Object.fromEntries(named), ...files });
  const [warnings, traces] = [[], []];
  const note = (problem) => warnings.push(problem);
  const found = await harvest(
    named.map(([name]) => join(folder, name)),
    {
      ...options,
      schema: inFolder(folder, schema),
      ontology: inFolder(folder, ontology),
      rules: rules?.map((file) => join(folder, file)),
      save: inFolder(folder, save),
      reporter: { warn: note, fail: note, inform() {} },
      onTrace: (trace) => traces.push(trace),
    },
  );
  for (const record of found) delete record._source;
  return { records: found, warnings, traces, folder };
}

export const jsonLd = (data) => `<script type="application/ld+json">${JSON.stringify(data)}</script>`;

export const turtle = (statements) => `@prefix : <urn:test#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix schema: <https://schema.org/> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
${statements}`;

export const repeat = (items, write) => items.map(write).join('');
