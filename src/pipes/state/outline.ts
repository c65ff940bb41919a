// State is filed under names, and names change. So a pipe and its parts are recognised by what they read and send to.
import { join } from 'node:path';
import { readWrapper } from '../../engine/load.js';
import type { FetchOptions } from '../../fetch/options.js';
import { shownAddress } from '../../fetch/request.js';
import { digestOf } from '../changes/dataset.js';
import { DELIVERIES, kindOf, listOf, SOURCES, STAGES, type SourceDefinition } from '../definition/format.js';
import type { Pipe } from '../definition/pipe.js';

/** Addresses may hold secrets, so all but the name are digests. */
interface Part {
  readonly name: string;
  /** Of all its settings. */
  readonly settings: string;
  /** Of each page that it reads in a certain way, or each place that it sends to. */
  readonly targets: readonly string[];
}

export interface Outline {
  readonly path: string;
  readonly version: string;
  /** Digests of the pages that its sources start from, and of the webhooks and mail addresses that it sends to. */
  readonly pages: readonly string[];
  readonly recipients: readonly string[];
  readonly nodes: readonly Part[];
  readonly deliveries: readonly Part[];
  /** Its file was seen to be gone, so that a later file of its name is no edit of it. */
  readonly isDeleted?: boolean;
}

export type Confined = Pick<FetchOptions, 'access'>;

/** The pages as they are written, so that a folder can move. */
async function pagesOf(definition: SourceDefinition, { folder }: Pipe, confined: Confined): Promise<readonly string[]> {
  if (!('wrapper' in definition)) return listOf(Object(definition)[kindOf(SOURCES, definition)!] as string | string[]);
  if (definition.pages) return listOf(definition.pages);
  const wrapper = await readWrapper(join(folder, definition.wrapper), confined).catch(() => undefined);
  return [wrapper?.extractor.request?.url ?? definition.wrapper];
}

export async function outlineOf(pipe: Pipe, confined: Confined): Promise<Outline> {
  const partOf = ({ name, definition }: { name: string; definition: object }, targets: readonly unknown[]): Part => ({
    name,
    settings: digestOf(definition),
    targets: targets.map(digestOf),
  });
  const pages = await Promise.all(pipe.sources.map(({ definition }) => pagesOf(definition, pipe, confined)));
  const sources = pipe.sources.map((source, index) => {
    const { wrapper, params, select, pick } = source.definition as Record<string, unknown>;
    const way = [kindOf(SOURCES, source.definition), wrapper, params, select, pick];
    return partOf(
      source,
      pages[index]!.map((page) => [way, shownAddress(page)]),
    );
  });
  const stages = pipe.stages.map((stage) => {
    const kind = kindOf(STAGES, stage.definition)!;
    return partOf(stage, [kind === 'fuse' || kind === 'union' ? kind : [kind, Object(stage.definition)[kind]]]);
  });
  const deliveries = pipe.deliveries.map((delivery) => {
    const { table, [kindOf(DELIVERIES, delivery.definition)!]: place } = Object(delivery.definition) as Record<
      string,
      string
    >;
    return partOf(
      delivery,
      listOf(place).map((each) => [each, table]),
    );
  });
  const isSent = ({ name }: Part): boolean =>
    kindOf({ webhook: 1, mail: 1 }, pipe.definition.deliver![name]) !== undefined;
  return {
    path: join(pipe.folder, pipe.file),
    version: pipe.version,
    pages: pages.flat().map((page) => digestOf(shownAddress(page))),
    recipients: deliveries.filter(isSent).flatMap(({ targets }) => targets),
    nodes: [...sources, ...stages],
    deliveries,
  };
}

function overlap(some: readonly string[], others: readonly string[]): boolean {
  const set = new Set(some);
  return others.some((each) => set.has(each));
}

export const sharePage = (old: Outline, now: Outline): boolean => overlap(old.pages, now.pages);

/** Whether a pipe is the one whose file went away. Nobody new must get its waiting alerts. */
export function isReturnOf(old: Outline, now: Outline): boolean {
  return sharePage(old, now) && (old.recipients.length === 0 || overlap(old.recipients, now.recipients));
}

/** Whether a delivery of messages has none of its earlier recipients left. */
export function isRedirected(old: Part, now: Part, { recipients }: Outline): boolean {
  return overlap(now.targets, recipients) && !overlap(old.targets, now.targets);
}

export function haveSameDeliveries(old: Outline, now: Outline): boolean {
  const placesOf = ({ deliveries }: Outline): string => String(deliveries.flatMap(({ targets }) => targets).sort());
  return placesOf(old) === placesOf(now);
}

/** Ways to tell that two parts are one, the surest first. A part that keeps its name and nothing else has been edited. */
const MATCHERS: readonly ((old: Part, now: Part) => boolean)[] = [
  (old, now) => old.name === now.name && old.settings === now.settings,
  (old, now) => old.settings === now.settings,
  (old, now) => old.name === now.name && overlap(old.targets, now.targets),
  (old, now) => overlap(old.targets, now.targets),
  (old, now) => old.name === now.name,
];

/** The present name of each earlier part that is still there. */
export function matchParts(earlier: readonly Part[], later: readonly Part[]): Map<string, string> {
  const names = new Map<string, string>();
  const open = new Set(later);
  for (const isSame of MATCHERS) {
    for (const old of earlier.filter(({ name }) => !names.has(name))) {
      const found = [...open].find((now) => isSame(old, now));
      if (found && open.delete(found)) names.set(old.name, found.name);
    }
  }
  return names;
}
