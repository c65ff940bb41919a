import { isEmptyValue } from '../../records/clean/accept.js';
import type { Cleaned } from '../../records/clean/clean.js';
import { getField, type DataRecord, type Origin, type Value } from '../../records/record.js';
import { lexicalForm } from '../../records/schema/xml.js';
import { UsageError, type Problem } from '../../syntax/problem.js';
import { suggest } from '../../syntax/suggest.js';
import { readColumn } from '../../values/column.js';
import { plainName, type Alignment } from './alignment.js';
import { cleanBySchema, cleanFreely } from './cleaning.js';
import type { FusionOptions, FusionSource } from './source.js';
import type { Candidate } from './trace.js';

/** A cleaned record of one source. */
export interface Row {
  /** `FILE#ROW`. */
  readonly name: string;
  readonly source: number;
  readonly line?: number;
  /** The page that it came from, if it says so, else its source's name. */
  readonly voter: string;
  /** By the place of the field. There is none where the source had nothing. */
  readonly candidates: readonly (Candidate | undefined)[];
}

const DEFAULT_TRUST = 0.5;

const pageOf = ({ _source }: DataRecord): string | undefined => (typeof _source === 'string' ? _source : undefined);

/** The two columns of money share one origin. */
function originIn({ _provenance }: DataRecord, column: string): Origin | undefined {
  return _provenance?.[column] ?? _provenance?.[column.replace(/\.(?:amount|currency)$/, '')];
}

/** A path goes by its last parts, with or without its ending; an address by its host or its start. */
function isCalled(place: string, name: string): boolean {
  const [, host] = /^https?:\/\/([^/:?#]+)/.exec(place) ?? [];
  if (host) return `.${host}`.endsWith(`.${name}`) || (name.includes('://') && place.startsWith(name));
  const path = `/${place.replaceAll('\\', '/')}`;
  const ending = `/${name.replaceAll('\\', '/').replace(/^\.?\//, '')}`;
  return path.endsWith(ending) || path.replace(/\.\w+$/, '').endsWith(ending);
}

export function checkTrust(sources: readonly FusionSource[], { trust = {} }: FusionOptions): void {
  for (const [name, level] of Object.entries(trust)) {
    if (!(level >= 0 && level <= 1)) {
      throw new UsageError({
        code: 'bad-trust',
        cause: `the trust of "${name}" is not from 0 to 1`,
        remedy: `Write ${name}=0.9`,
      });
    }
    const isKnown = (source: FusionSource): boolean =>
      isCalled(source.name, name) || source.records.some((record) => isCalled(pageOf(record) ?? '', name));
    if (sources.some(isKnown)) continue;
    const remedy = suggest(
      name,
      sources.map((source) => source.name),
    );
    throw new UsageError({
      code: 'unknown-source',
      cause: `--trust names "${name}", and there is no such source`,
      remedy,
    });
  }
}

function timesOf(
  source: FusionSource,
  { updated, locale }: FusionOptions,
  warn: (problem: Problem, row: number) => void,
): (string | undefined)[] {
  const column =
    updated === undefined ? undefined : source.columns.find(({ name }) => plainName(name) === plainName(updated));
  if (!column) {
    return source.records.map(
      ({ _provenance }) =>
        Object.values(_provenance ?? {})[0]?.fetchedAt ?? (updated === undefined ? source.time : undefined),
    );
  }
  const cells = source.records.map((record) => ({ text: lexicalForm(getField(record, column.name)) }));
  return readColumn('date', cells, { locale }).map(({ value, problem }, row) => {
    if (problem) warn(problem, row);
    return typeof value === 'string' && /^\d{4}-/.test(value) ? value : undefined;
  });
}

/** Cleans and homogenises a source's records. */
export function rowsOf(
  source: FusionSource,
  place: number,
  { fields, feeds }: Alignment,
  options: FusionOptions,
  warn: (problem: Problem) => void,
): Row[] {
  const { schema, ontology, locale, trust = {} } = options;
  const { records, written = records, lines } = source;
  const warnOfAll = (name: string, problems: readonly (readonly [Problem, number])[]): void => {
    const [problem, row] = problems[0] ?? [];
    if (!problem) return;
    const others = problems.length > 1 ? `; likewise in ${problems.length - 1} more of the rows` : '';
    const at = lines ? { file: source.name, line: lines[row!] } : { file: `${source.name}#${row! + 1}` };
    warn({ ...problem, at, cause: `in "${name}", ${problem.cause}${others}` });
  };

  const columns = fields.map(({ name }, at) => {
    const feed = feeds[place]![at]!;
    const chosen = records.map((record) => feed.find((column) => !isEmptyValue(getField(record, column))));
    const valuesIn = (table: readonly DataRecord[]): Value[] =>
      chosen.map((column, row) => (column === undefined ? null : getField(table[row]!, column)));
    const field = schema?.fields[at];
    const cleaned: Cleaned[] = field
      ? cleanBySchema(valuesIn(field.type === 'text' ? written : records), field, { ontology, hints: { locale } })
      : cleanFreely(valuesIn(records), name, ontology?.term(name));
    warnOfAll(
      name,
      cleaned.flatMap(({ problem }, row) => (problem ? [[problem, row] as const] : [])),
    );
    return { chosen, cleaned, written: valuesIn(written) };
  });

  const timeProblems: [Problem, number][] = [];
  const times = timesOf(source, options, (problem, row) => timeProblems.push([problem, row]));
  warnOfAll(options.updated ?? '', timeProblems);
  const levels = Object.entries(trust).sort(([a], [b]) => b.length - a.length);
  const trustIn = (name?: string): number | undefined => levels.find(([called]) => name && isCalled(name, called))?.[1];
  const sourceTrust = trustIn(source.name) ?? source.trust ?? DEFAULT_TRUST;

  return records.map((record, row) => {
    const name = `${source.name}#${row + 1}`;
    const level = trustIn(pageOf(record)) ?? sourceTrust;
    const candidates = columns.map(({ chosen, cleaned, written }): Candidate | undefined => {
      const { value, steps } = cleaned[row]!;
      if (value === null && steps.length === 0) return undefined;
      const text = lexicalForm(written[row]!);
      const wasTyped = steps.length === 0 && typeof written[row] === 'string' && text.trim() !== lexicalForm(value);
      return {
        value,
        text,
        source: source.name,
        row: name,
        trust: level,
        time: times[row],
        steps: wasTyped ? [{ step: 'convert', result: value }] : steps,
        origin: originIn(record, chosen[row]!),
      };
    });
    return {
      name,
      source: place,
      line: lines?.[row],
      voter: pageOf(record) ?? (feeds.length > 1 ? source.name : name),
      candidates,
    };
  });
}
