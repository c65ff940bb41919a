import { basename, dirname, resolve } from 'node:path';
import { readSource } from '../../engine/load.js';
import { compileCss } from '../../page/css.js';
import type { Fields } from '../../records/record.js';
import type { Place } from '../../syntax/problem.js';
import { redacted } from '../../syntax/redact.js';
import type { Source } from '../../syntax/source.js';
import { suggest } from '../../syntax/suggest.js';
import { digestOf } from '../changes/dataset.js';
import { compileCondition, type Condition } from './condition.js';
import { PipeDocument, type Path } from './document.js';
import {
  isMessage,
  listOf,
  type DeliveryDefinition,
  type PipeDefinition,
  type SourceDefinition,
  type StageDefinition,
} from './format.js';
import { checkTimezone, cronSchedule, intervalSchedule, parseInterval, type Schedule } from './schedule.js';
import { pathsOf } from './template.js';

export interface PipeSource {
  readonly name: string;
  readonly at: Place;
  readonly definition: SourceDefinition;
  /** Absent where the source runs only when asked. */
  readonly schedule?: Schedule;
}

export interface PipeStage {
  readonly name: string;
  readonly at: Place;
  readonly definition: StageDefinition;
  readonly inputs: readonly string[];
}

export interface PipeDelivery {
  readonly name: string;
  readonly at: Place;
  readonly definition: DeliveryDefinition;
  readonly from: string;
  readonly condition?: Condition;
  /** Present for a digest, which gathers changes until its next time. */
  readonly schedule?: Schedule;
}

/** A pipe whose settings, names and graph have been checked. Sources and stages are its nodes. */
export interface Pipe {
  readonly name: string;
  readonly title: string;
  /** Its file's name in `folder`, and a digest of that file's text. */
  readonly file: string;
  readonly version: string;
  readonly paused: boolean;
  /** Where its relative paths start. */
  readonly folder: string;
  /** For how many milliseconds history is kept. */
  readonly keep: number;
  readonly definition: PipeDefinition;
  readonly sources: readonly PipeSource[];
  /** Each comes after its inputs. */
  readonly stages: readonly PipeStage[];
  /** The nodes that no stage reads. */
  readonly ends: readonly string[];
  readonly deliveries: readonly PipeDelivery[];
  readonly subscribers: ReadonlyMap<string, Fields>;
}

type Timing = Pick<PipeDefinition, 'every' | 'cron' | 'timezone'>;

const DEFAULT_KEEP = '90d';
const TEMPLATE_SETTINGS = ['webhook', 'headers', 'body', 'mail', 'subject', 'line', 'template', 'map', 'params'];

export function pipeNameOf(file: string): string {
  return basename(file).replace(/(\.pipe)?\.ya?ml$/i, '');
}

export async function readPipe(file: string): Promise<Pipe> {
  return parsePipe(await readSource(file));
}

/** `folder` is where the pipe's relative paths start, if not beside `source.file`. */
export function parsePipe(source: Source, folder = dirname(source.file)): Pipe {
  const document = new PipeDocument(source);
  const { definition } = document;
  const name = pipeNameOf(source.file);
  const sharedSchedule = scheduleOf(document, [], definition, name);
  const sources = Object.entries(definition.sources).map(([node, part]): PipeSource => {
    const path = ['sources', node];
    checkTemplates(document, path, part);
    for (const setting of ['select', 'exclude'] as const) {
      const selector = 'text' in part && part[setting];
      if (selector) document.within([...path, setting], () => compileCss(selector));
    }
    const schedule = scheduleOf(document, path, part, name) ?? sharedSchedule;
    return { name: node, at: document.placeOf(path), definition: part, schedule };
  });
  if (sources.length === 0) throw document.error(['sources'], 'missing-setting', 'there is no source', 'Add one');
  const stages = orderStages(document);
  const nodes = [...sources, ...stages].map((node) => node.name);
  const ends = nodes.filter((node) => !stages.some(({ inputs }) => inputs.includes(node)));
  const deliveries = Object.entries(definition.deliver ?? {}).map(([delivery, part]): PipeDelivery => {
    const path = ['deliver', delivery];
    if (!part.from && ends.length > 1) {
      const remedy = `Add "from" with one of: ${ends.join(', ')}`;
      throw document.error(path, 'missing-setting', `"${delivery}" does not say what to deliver`, remedy);
    }
    const from = part.from ?? ends[0]!;
    checkNode(document, [...path, 'from'], from, nodes);
    checkTemplates(document, path, part);
    const basics = { name: delivery, at: document.placeOf(path), definition: part, from };
    if (!isMessage(part)) return basics;
    const condition = part.when ? document.within([...path, 'when'], () => compileCondition(part.when!)) : undefined;
    checkSubscriberFields(document, [...path, 'when'], condition?.subscriberFields ?? []);
    return { ...basics, condition, schedule: scheduleOf(document, path, part, name) };
  });
  return {
    name,
    title: redacted(definition.title ?? name),
    file: basename(source.file),
    version: digestOf(source.text),
    paused: definition.paused ?? false,
    folder: resolve(folder),
    keep: document.within(['keep'], () => parseInterval(definition.keep ?? DEFAULT_KEEP)),
    definition,
    sources,
    stages,
    ends,
    deliveries,
    subscribers: new Map(Object.entries(definition.subscribers ?? {}).map(([id, own]) => [id, { name: id, ...own }])),
  };
}

function scheduleOf(document: PipeDocument, path: Path, timing: Timing, pipe: string): Schedule | undefined {
  const { every, cron, timezone } = timing;
  if (timezone) document.within([...path, 'timezone'], () => checkTimezone(timezone));
  if (every && cron) {
    throw document.error([...path, 'cron'], 'bad-setting', 'both "every" and "cron" are given', 'Keep one of them');
  }
  if (cron)
    return document.within([...path, 'cron'], () => cronSchedule(cron, timezone ?? document.definition.timezone));
  return every ? document.within([...path, 'every'], () => intervalSchedule(every, pipe)) : undefined;
}

function orderStages(document: PipeDocument): PipeStage[] {
  const { sources, stages = {} } = document.definition;
  const nodes = [...Object.keys(sources), ...Object.keys(stages)];
  const waiting = Object.entries(stages).map(([name, definition]): PipeStage => {
    const path = ['stages', name];
    if (Object.hasOwn(sources, name)) {
      throw document.error(path, 'name-taken', `a source is called "${name}" too`, 'Rename one of them');
    }
    const [setting, written] =
      'from' in definition
        ? ['from', definition.from]
        : 'fuse' in definition
          ? ['fuse', definition.fuse]
          : ['union', definition.union];
    const inputs = listOf(written);
    for (const input of inputs) checkNode(document, [...path, setting], input, nodes);
    const trusted = 'fuse' in definition ? Object.keys(definition.trust ?? {}) : [];
    for (const input of trusted) checkNode(document, [...path, 'trust', input], input, inputs);
    if ('filter' in definition) document.within([...path, 'filter'], () => compileCondition(definition.filter));
    checkTemplates(document, path, definition);
    return { name, at: document.placeOf(path), definition, inputs };
  });
  const ordered: PipeStage[] = [];
  const ready = new Set(Object.keys(sources));
  while (waiting.length > 0) {
    const index = waiting.findIndex(({ inputs }) => inputs.every((input) => ready.has(input)));
    if (index < 0) {
      const cause = `these stages wait for each other: ${waiting.map(({ name }) => name).join(', ')}`;
      throw document.error(['stages', waiting[0]!.name], 'stage-cycle', cause, 'Let data flow one way only');
    }
    ready.add(waiting[index]!.name);
    ordered.push(...waiting.splice(index, 1));
  }
  return ordered;
}

function checkNode(document: PipeDocument, path: Path, name: string, nodes: readonly string[]): void {
  if (nodes.includes(name)) return;
  throw document.error(path, 'unknown-node', `there is no source or stage "${name}"`, suggest(name, nodes));
}

function checkTemplates(document: PipeDocument, path: Path, part: object): void {
  const check = (at: Path, value: unknown): void => {
    if (typeof value === 'string') {
      const paths = document.within(at, () => pathsOf(value));
      const fields = paths.flatMap((each) => /^subscriber\.(.+)/.exec(each)?.[1] ?? []);
      checkSubscriberFields(document, at, fields);
    } else for (const [key, inner] of Object.entries(Object(value) as object)) check([...at, key], inner);
  };
  for (const [setting, value] of Object.entries(part)) {
    if (TEMPLATE_SETTINGS.includes(setting)) check([...path, setting], value);
  }
}

function checkSubscriberFields(document: PipeDocument, path: Path, fields: readonly string[]): void {
  if (fields.length === 0) return;
  const { deliver = {}, subscribers = {} } = document.definition;
  if (path[0] === 'stages' || (path[0] === 'deliver' && !Object(deliver[String(path[1])]).subscribers)) {
    const remedy = 'Use it in a delivery that has "subscribers: true"';
    throw document.error(path, 'no-subscriber', 'there is no subscriber here', remedy);
  }
  const known = ['name', ...Object.values(subscribers).flatMap(Object.keys)];
  const unknown = fields.find((field) => !known.includes(field));
  if (unknown && known.length > 1) {
    throw document.error(path, 'unknown-field', `no subscriber has "${unknown}"`, suggest(unknown, known));
  }
}
