// From chosen values to records: cleaning and types (step 3 of the mediator paper), and provenance.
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
import { groupBy } from '../../values/groups.js';
import { rounded } from '../../values/statistics.js';
import type { Candidate, Mention, PageContext } from './candidate.js';
import type { Choice } from './choose.js';
import type { Finding } from './finding.js';
import type { Target } from './request/targets.js';

export interface RecordOptions {
  readonly raw?: boolean;
  readonly provenance?: boolean;
}

/** A chosen value, on its way into a record. */
export interface Reading {
  readonly target: Target;
  /** For each repeated group around the field, the member that it belongs to. */
  readonly members: readonly number[];
  readonly choice: Choice;
  readonly candidate: Candidate;
  /** One mention, or those of a list's members, each with what cleaning made of it. */
  readonly parts: { readonly mention: Mention; cleaned: Cleaned }[];
}

export interface HarvestedRecords {
  readonly records: DataRecord[];
  /** For each record, how its values came about, and the best values of the fields that were left empty. */
  readonly readings: readonly (readonly Reading[])[];
  readonly withheld: readonly (readonly Reading[])[];
  readonly problems: Problem[];
}

/** Of the spellings of one value, raw output takes the one that readers see, and typed output the least ambiguous. */
function spellingOf({ candidates }: Choice, { kind, field }: Target, raw: boolean): Candidate {
  const isNumeric = kind === 'money' || kind === 'date' || kind === 'number' || kind === 'duration';
  const preferred = raw
    ? candidates.find(({ span, isMachine }) => span && !isMachine && isNumeric)
    : field.type === 'money'
      ? candidates.find(({ text }) => /[^\d.,\s]/.test(text))
      : candidates.find(({ isMachine }) => isMachine && isNumeric);
  return preferred ?? candidates.find(({ source }) => source !== 'address') ?? candidates[0]!;
}

function readingsOf(
  finding: Finding,
  isSure: (choice: Choice) => boolean,
  raw: boolean,
  members: number[] = [],
): Reading[] {
  const own = [...finding.choices].map(([target, choice]): Reading => {
    const candidate = spellingOf(choice, target, raw);
    const mentions = target.field.many ? candidate.parts! : [candidate];
    const parts = mentions.map((mention) => ({ mention, cleaned: { value: mention.text, steps: [] } }));
    return { target, members, choice, candidate, parts };
  });
  const inner = [...finding.members.values()].flatMap((all) =>
    all
      .filter(({ choices, members: deeper }) => deeper.size > 0 || [...choices.values()].some(isSure))
      .flatMap((member, at) => readingsOf(member, isSure, raw, [...members, at])),
  );
  return [...own, ...inner];
}

/** Cleans each field over all a page's records, whose dates and numbers settle each other's spelling. */
function clean({ hints }: PageContext, readings: readonly Reading[]): void {
  for (const [{ field, term, kind }, own] of groupBy(readings, ({ target }) => target)) {
    // An article keeps its paragraphs, and its code its lines.
    const parts = kind === 'article' ? [] : own.flatMap((reading) => reading.parts);
    const cells = parts.map(({ mention }) => ({ text: mention.text, machine: mention.isMachine }));
    for (const [at, cleaned] of cleanColumn(cells, field, term, hints).entries()) parts[at]!.cleaned = cleaned;
  }
}

function emptyRecord(fields: readonly SchemaField[]): Fields {
  const record: Fields = {};
  for (const { name, many } of fields) setField(record, name, many ? [] : null);
  return record;
}

/** The object that holds a field, made where it is still missing, and the dotted path to the field. */
function holderOf(record: Fields, { target: { groups, field }, members }: Reading): [Fields, string] {
  let [holder, path, depth] = [record, '', 0];
  for (const { name, many, children } of groups) {
    if (many) {
      const [list, at] = [getField(holder, name) as Fields[], members[depth++]!];
      while (list.length <= at) list.push(emptyRecord(children!));
      [holder, path] = [list[at]!, `${path}${name}.${at}.`];
    } else {
      const group = (getField(holder, name) as Fields | null) ?? emptyRecord(children!);
      setField(holder, name, group);
      [holder, path] = [group, `${path}${name}.`];
    }
  }
  return [holder, path + field.name];
}

function recordOf({ page, request }: PageContext, readings: readonly Reading[], options: RecordOptions): DataRecord {
  const record: DataRecord = emptyRecord(request.schema.fields);
  const provenance: Provenance = {};
  // An address that a page spells out, such as `www.example.org`, is no relative link.
  const absolute = (address: string): string =>
    /^[\w-]+(?:\.[\w-]+)+(?:\/|$)/.test(address) ? `http://${address}` : resolveAddress(page, address);
  for (const reading of readings) {
    const { target, choice, candidate, parts } = reading;
    const kept = parts.filter(({ cleaned }) => cleaned.value !== null);
    if (kept.length === 0) continue;
    const { many, name, type } = target.field;
    const values = kept.map(({ cleaned: { value }, mention }): Value =>
      type === 'url' && !mention.isMachine ? absolute(value as string) : value,
    );
    const [holder, path] = holderOf(record, reading);
    setField(holder, name, many ? values : values[0]!);
    for (const [at, { mention }] of options.provenance ? kept.entries() : []) {
      const origin = originOf(page, mention.node, mention.text);
      setField<Origin>(provenance, many ? `${path}.${at}` : path, {
        ...origin,
        rule: candidate.rule,
        confidence: rounded(choice.confidence),
      });
    }
  }
  record._source = page.source;
  if (options.provenance) record._provenance = provenance;
  return record;
}

/** A value whose confidence is below `least` is withheld. */
export function recordsOf(
  context: PageContext,
  findings: readonly Finding[],
  least: number,
  options: RecordOptions,
): HarvestedRecords {
  const { page } = context;
  const isSure = ({ confidence }: Choice): boolean => confidence >= least;
  const all = findings
    .map((finding) => readingsOf(finding, isSure, options.raw ?? false))
    .filter((own) => own.some(({ choice }) => isSure(choice)));
  const readings = all.map((own) => own.filter(({ choice }) => isSure(choice)));
  if (!options.raw) clean(context, readings.flat());
  const problems = readings.flat().flatMap(({ target, parts }) =>
    parts.flatMap(({ mention, cleaned: { problem } }) =>
      problem
        ? {
            ...problem,
            at: { file: page.source, line: page.tree.line(mention.node) },
            cause: `${target.name}: ${problem.cause}`,
          }
        : [],
    ),
  );
  return {
    records: readings.map((own) => recordOf(context, own, options)),
    readings,
    withheld: all.map((own) => own.filter(({ choice }) => !isSure(choice))),
    problems,
  };
}
