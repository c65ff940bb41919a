// Checks check and repair on seeded redesigns of real pages, and counts false alarms on pages that did not change.
//   node checks/redesigns.mjs CORPORA [SEED]
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { importSource } from '../bench/support.mjs';
import { redesign, REDESIGNS } from '../test/support/redesigns.mjs';

const LIMITS = { flagged: 0.98, restored: 0.9, falseAlarms: 0.02 };
const EXAMPLE_PAGES = 3;

const [corpora, seed = '3'] = process.argv.slice(2);
if (!corpora) {
  console.error('Name the folder of unpacked corpora: node checks/redesigns.mjs CORPORA');
  process.exit(2);
}
const { HealthCheck, fingerprintOf, finishWrapper, learnPlan, parsePage, printPlan, repairOn, reportOn } =
  await importSource(
    'learn/health/health-check.ts',
    'learn/health/examine.ts',
    'learn/fingerprint/fingerprint.ts',
    'learn/finish.ts',
    'learn/learn.ts',
    'learn/plan/print.ts',
    'learn/repair/repair.ts',
    'page/page.ts',
  );

/** The examples are those of the scorer: three pages of details, or two records of a list. */
function examplesOf(site, pages) {
  const [{ records, record }] = site.pages;
  if (records) {
    const whole = records.filter((each) => Object.keys(records[0]).every((field) => each[field]));
    return [{ page: pages[0], records: whole.slice(0, 2), isList: true }];
  }
  const shown = site.pages.slice(0, EXAMPLE_PAGES).map((each) => each.record);
  const fields = Object.keys(record).filter((field) => shown.some((each) => each[field].length > 0));
  const isMany = (field) => site.pages.some((each) => each.record[field].length > 1);
  return shown.map((each, at) => ({
    page: pages[at],
    isList: false,
    records: [
      Object.fromEntries(fields.map((field) => [field, isMany(field) ? each[field] : (each[field][0] ?? null)])),
    ],
  }));
}

/** Spacing, punctuation and order may differ, since a redesign changes them. */
function outputOf(extractor, pages) {
  const letters = (value) => String(value ?? '').replace(/[^\p{L}\p{N}]/gu, '');
  const line = (record) => Object.values(record).map((value) => [...new Set([value].flat().map(letters))].sort());
  const records = pages.flatMap((page) => extractor.ownRecords(extractor.evaluate(page, { raw: true }), () => {}));
  return JSON.stringify(records.map(line).sort());
}

function isFlagged(extractor, pages) {
  const healthCheck = new HealthCheck(extractor);
  for (const page of pages)
    healthCheck.add(reportOn(extractor, fingerprintOf(extractor), { page, pattern: 'document' }));
  return healthCheck.report().status !== 'healthy';
}

function outcomeOf(extractor, pages, wanted) {
  try {
    const repaired = repairOn(extractor, { pattern: 'document', pages }, { fingerprint: fingerprintOf(extractor) });
    return outputOf(repaired.extractor, pages) === wanted ? 'restored' : 'wrong';
  } catch (error) {
    if (!error.problem) throw error;
    return 'declined';
  }
}

const counts = { pages: 0, alarms: 0, changed: 0, flagged: 0, restored: 0, declined: 0, wrong: 0 };
for (const corpus of ['details', 'lists']) {
  for (const site of JSON.parse(readFileSync(join(corpora, corpus, 'cases.json'), 'utf8'))) {
    const sources = site.pages.map(({ page }) => readFileSync(join(corpora, corpus, page), 'utf8'));
    const parse = (html, at) => parsePage(html, { source: site.pages[at].page, url: `https://${site.id}/` });
    const pages = sources.map(parse);
    const examples = examplesOf(site, pages);
    const plan = learnPlan({ examples, canFollow: () => false });
    const { extractor } = finishWrapper(printPlan(plan), pages.slice(0, examples.length));
    const others = [...pages.keys()].slice(examples.length);
    counts.pages += others.length;
    counts.alarms += others.filter((at) => isFlagged(extractor, [pages[at]])).length;

    const picked = corpus === 'lists' ? others.slice(-1) : others.slice(0, 2);
    const wanted = outputOf(
      extractor,
      picked.map((at) => pages[at]),
    );
    for (const kind of Object.keys(REDESIGNS)) {
      const changed = picked.map((at) => parse(redesign(sources[at], kind, seed), at));
      if (outputOf(extractor, changed) === wanted) continue;
      const [flagged, outcome] = [isFlagged(extractor, changed), outcomeOf(extractor, changed, wanted)];
      counts.changed++;
      counts.flagged += flagged;
      counts[outcome]++;
      if (!flagged || outcome !== 'restored') console.log(`${site.id}, ${kind}: ${flagged ? outcome : 'missed'}`);
    }
  }
}

const { pages, alarms, changed, flagged, restored, declined, wrong } = counts;
console.log(`of ${changed} redesigns that changed the output, check flags ${flagged}`);
console.log(`repair restores ${restored}, declines ${declined} and is wrong in ${wrong}`);
console.log(`false alarms on ${alarms} of ${pages} unchanged pages`);
const holds =
  flagged >= LIMITS.flagged * changed && restored >= LIMITS.restored * changed && alarms < LIMITS.falseAlarms * pages;
process.exitCode = holds ? 0 : 1;
