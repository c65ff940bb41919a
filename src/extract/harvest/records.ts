// From chosen values to records: cleaning and types (step 3 of the mediator paper), provenance and the trace.
import { resolveAddress } from '../../page/address.js';
import { cleanColumn, type Cleaned } from '../../records/clean/clean.js';
import { originOf } from '../../records/origin.js';
import {
  getField,
  setField,
  type DataRecord,
  type Fields,
  type Origin,
  type Provenance,
  type Value,
} from '../../records/record.js';
import type { SchemaField } from '../../records/schema/schema.js';
import type { Problem } from '../../syntax/problem.js';
import { rounded } from '../../values/statistics.js';
import type { Choice } from './choose.js';
import type { Sighting } from './finders/find.js';
import type { Candidate } from './fit.js';
import type { Finding, PageFindings } from './harvester.js';
import type { HarvestRequest } from './request/request.js';
import type { Target } from './request/targets.js';

export interface RecordOptions {
  readonly raw?: boolean;
  readonly provenance?: boolean;
}

/** A chosen value, on its way into a record. */
export interface Reading {
  readonly target: Target;
  readonly choice: Choice;
  readonly candidate: Candidate;
  /** One sighting, or those of a list's members, each with what cleaning made of it. */
  readonly parts: { readonly sighting: Sighting; cleaned: Cleaned }[];
}

export interface HarvestedPage extends PageFindings {
  readonly records: DataRecord[];
  /** For each record, how its values came about. */
  readonly readings: readonly (readonly Reading[])[];
  readonly problems: Problem[];
}

/** Of the spellings of one value, raw output takes the one that readers see, and typed output the one least in doubt. */
function spokesmanOf({ candidates }: Choice, { kind, field }: Target, raw: boolean): Candidate {
  const ownWords = candidates.filter(({ family }) => family !== 'address');
  const isNumeric = kind === 'money' || kind === 'date' || kind === 'number' || kind === 'duration';
  const preferred = raw
    ? candidates.find(({ span, isMachine }) => span && !isMachine && isNumeric)
    : field.type === 'money'
      ? candidates.find(({ text }) => /[^\d.,\s]/.test(text))
      : candidates.find(({ isMachine }) => isMachine && isNumeric);
  return preferred ?? ownWords[0] ?? candidates[0]!;
}

function readingsOf({ accepted }: Finding, raw: boolean): Reading[] {
  return [...accepted].map(([target, choice]) => {
    const candidate = spokesmanOf(choice, target, raw);
    const split = (): Sighting[] =>
      candidate.text
        .split(/ ?[;|•·] ?|, /)
        .filter(Boolean)
        .map((text) => ({ ...candidate, text }));
    const sightings = !target.field.many
      ? [candidate]
      : (candidate.parts?.length ?? 0) > 1
        ? candidate.parts!
        : split();
    return {
      target,
      choice,
      candidate,
      parts: sightings.map((sighting) => ({ sighting, cleaned: { value: sighting.text, steps: [] } })),
    };
  });
}

/** Cleans each field over all the pages of a template, whose dates and numbers settle each other's spelling. */
function clean(pages: readonly Pick<HarvestedPage, 'readings' | 'hints'>[], { targets }: HarvestRequest): void {
  const readings = pages.flatMap((page) => page.readings.flat());
  for (const target of targets) {
    const parts = readings.flatMap((reading) => (reading.target === target ? reading.parts : []));
    const cells = parts.map(({ sighting }) => ({ text: sighting.text, machine: sighting.isMachine }));
    for (const [index, cleaned] of cleanColumn(cells, target.field, target.term, pages[0]!.hints).entries())
      parts[index]!.cleaned = cleaned;
  }
}

function emptyRecord(fields: readonly SchemaField[]): Fields {
  const record: Fields = {};
  for (const { name, many } of fields) setField(record, name, many ? [] : null);
  return record;
}

/** The object that holds a field, made where it is still missing, and the dotted path to the field. */
function holderOf(record: Fields, { groups, field }: Target): [Fields, string] {
  let [holder, path] = [record, ''];
  for (const { name, many, children } of groups) {
    const [existing] = [getField(holder, name)].flat();
    const group = (existing as Fields | null | undefined) ?? emptyRecord(children!);
    setField(holder, name, many ? [group] : group);
    [holder, path] = [group, `${path}${name}.${many ? '0.' : ''}`];
  }
  return [holder, path + field.name];
}

function recordOf(
  harvested: HarvestedPage,
  readings: readonly Reading[],
  request: HarvestRequest,
  options: RecordOptions,
): DataRecord {
  const { page, problems } = harvested;
  const record: DataRecord = emptyRecord(request.schema.fields);
  const provenance: Provenance = {};
  for (const { target, choice, candidate, parts } of readings) {
    for (const {
      sighting,
      cleaned: { problem },
    } of parts) {
      if (problem)
        problems.push({
          ...problem,
          at: { file: page.source, line: page.tree.line(sighting.node) },
          cause: `${target.name}: ${problem.cause}`,
        });
    }
    const kept = parts.filter(({ cleaned }) => cleaned.value !== null);
    if (kept.length === 0) continue;
    const { many, name, type } = target.field;
    const values = kept.map(({ cleaned: { value } }): Value =>
      type === 'url' ? absolute(harvested, value as string) : value,
    );
    const [holder, path] = holderOf(record, target);
    setField(holder, name, many ? values : values[0]!);
    for (const [index, { sighting }] of options.provenance ? kept.entries() : []) {
      const origin: Origin = {
        ...originOf(page, sighting.node, sighting.text),
        rule: candidate.rule,
        confidence: rounded(choice.confidence),
      };
      setField(provenance, many ? `${path}.${index}` : path, origin);
    }
  }
  record._source = page.source;
  if (options.provenance) record._provenance = provenance;
  return record;
}

/** An address that a page spells out, such as `www.example.org`, is no relative link. */
function absolute({ page }: PageFindings, address: string): string {
  return /^[\w-]+(?:\.[\w-]+)+(?:\/|$)/.test(address) ? `http://${address}` : resolveAddress(page, address);
}

export function recordsOf(
  pages: readonly PageFindings[],
  request: HarvestRequest,
  options: RecordOptions,
): HarvestedPage[] {
  const harvested = pages.map((page): HarvestedPage => ({
    ...page,
    readings: page.findings.map((finding) => readingsOf(finding, options.raw ?? false)),
    records: [],
    problems: [],
  }));
  const styleOf = ({ template, hints }: PageFindings, other: PageFindings): boolean =>
    template === other.template && hints.language === other.hints.language;
  for (const first of options.raw ? [] : harvested) {
    const alike = harvested.filter((other) => styleOf(first, other));
    if (alike[0] === first) clean(alike, request);
  }
  for (const page of harvested) {
    for (const readings of page.readings) page.records.push(recordOf(page, readings, request, options));
  }
  return harvested;
}
