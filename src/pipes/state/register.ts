// Joins a pipe's file with its state: the same as before, that of a name it had, or none.
import { randomUUID } from 'node:crypto';
import { readdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { sql } from 'kysely';
import { readTextFile } from '../../formats/text-file.js';
import { counted } from '../../syntax/counted.js';
import { WrapsmithError, type Problem } from '../../syntax/problem.js';
import { digestOf } from '../changes/dataset.js';
import { parsePipe, pipeNameOf, type Pipe } from '../definition/pipe.js';
import { nextTime } from '../definition/schedule.js';
import { relabel } from './labels.js';
import {
  haveSameDeliveries,
  isRedirected,
  isReturnOf,
  matchParts,
  outlineOf,
  sharePage,
  type Confined,
  type Outline,
} from './outline.js';
import { PAUSED } from './status.js';
import { transact, type State } from './tables.js';

const NODE_TABLES = ['pipe_nodes', 'pipe_snapshots', 'pipe_changes', 'pipe_repairs'] as const;
const DELIVERY_TABLES = ['pipe_outbox', 'pipe_files'] as const;
const PIPE_TABLES = ['pipe_revisions', 'pipe_runs', ...NODE_TABLES, ...DELIVERY_TABLES] as const;

/** No file can have a name with a slash, and no part either. */
const SET_ASIDE = 'deleted/';
const MOST_PAGES_SOUGHT = 50;
/** Any number will do, as long as every process takes the same lock. */
const REGISTER_LOCK = 0x77726172;

type Runtime = Confined & { readonly state: State };

/**
 * Brings the state in line with a pipe's file, and gives a warning for each delivery whose messages it had to stop.
 * `isEdit` says that the file was there all along, which only a process that watches it can know.
 */
export async function registerPipe(runtime: Runtime, pipe: Pipe, { isEdit = false } = {}): Promise<Problem[]> {
  const outline = await outlineOf(pipe, runtime);
  return transact(runtime.state, (state) => register({ ...runtime, state }, pipe, outline, isEdit));
}

class Undo extends Error {}

/** Reads the state as it would be with `pipe` registered, and leaves it as it is. */
export async function asRegistered<Result>(
  runtime: Runtime,
  pipe: Pipe,
  read: (state: State) => Promise<Result>,
): Promise<Result> {
  const outline = await outlineOf(pipe, runtime);
  let result: Result | undefined;
  await transact(runtime.state, async (state) => {
    await register({ ...runtime, state }, pipe, outline, false);
    result = await read(state);
    throw new Undo();
  }).catch((error: unknown) => {
    if (!(error instanceof Undo)) throw error;
  });
  return result!;
}

/** False for a version of a pipe that has since been renamed, or whose parts have. Its messages would reach nobody. */
export async function isRegistered(state: State, pipe: Pipe): Promise<boolean> {
  const { nodes = [], deliveries = [] } = (await storedOutline(state, pipe.name)) ?? {};
  const areIn = (parts: readonly { name: string }[], stored: readonly { name: string }[]): boolean =>
    parts.every(({ name }) => stored.some((part) => part.name === name));
  return areIn([...pipe.sources, ...pipe.stages], nodes) && areIn(pipe.deliveries, deliveries);
}

export async function checkRegistered(state: State, pipe: Pipe): Promise<void> {
  if (await isRegistered(state, pipe)) return;
  throw new WrapsmithError({ code: 'claim-lost', cause: `${pipe.name} was edited or renamed during this run` });
}

export async function noteDeleted(state: State, { name, version }: Pipe): Promise<void> {
  const outline = await storedOutline(state, name);
  if (outline?.version !== version) return;
  await state
    .updateTable('pipe_revisions')
    .set({ outline: JSON.stringify({ ...outline, isDeleted: true }), seen_at: Date.now() })
    .where((row) => row.and({ pipe: name, outline: JSON.stringify(outline) }))
    .execute();
}

async function storedOutline(state: State, pipe: string): Promise<Outline | undefined> {
  const row = await state.selectFrom('pipe_revisions').select('outline').where('pipe', '=', pipe).executeTakeFirst();
  return row?.outline ? (JSON.parse(row.outline) as Outline) : undefined;
}

async function register(runtime: Runtime, pipe: Pipe, outline: Outline, isEdit: boolean): Promise<Problem[]> {
  const { state } = runtime;
  if (state.dialect === 'postgres') await sql`select pg_advisory_xact_lock(${REGISTER_LOCK})`.execute(state);
  const head = state.updateTable('pipe_revisions').where('pipe', '=', pipe.name);
  // The update locks the row against commits.
  const own = await head.set({ seen_at: Date.now() }).returning('outline').executeTakeFirst();
  const stored = own?.outline ? (JSON.parse(own.outline) as Outline) : undefined;
  // Version 0.1.0 kept no outline, and knew a pipe by its name alone.
  const isUnchanged = own && (!stored || (stored.version === pipe.version && sharePage(stored, outline)));
  const earlier = isUnchanged
    ? { name: pipe.name, outline: stored }
    : await findEarlier(runtime, pipe, outline, stored);
  if (earlier?.name !== pipe.name) {
    if (own) await movePipe(state, pipe.name, SET_ASIDE + randomUUID());
    if (earlier) await movePipe(state, earlier.name, pipe.name);
    else await state.insertInto('pipe_revisions').values({ pipe: pipe.name, revision: 0, published: '{}' }).execute();
  }
  if (earlier?.outline) await moveParts(state, pipe, earlier.outline, outline);
  await head.set({ outline: JSON.stringify(outline), seen_at: Date.now() }).execute();
  await scheduleNodes(state, pipe);
  return earlier?.outline && !isEdit ? stopRedirected(state, pipe.name, earlier.outline, outline) : [];
}

/** The state that a new or changed file continues. `own` is that under its name. */
async function findEarlier(
  runtime: Runtime,
  pipe: Pipe,
  outline: Outline,
  own: Outline | undefined,
): Promise<{ name: string; outline: Outline } | undefined> {
  const kept = own && (own.isDeleted ? isReturnOf : sharePage)(own, outline) && { name: pipe.name, outline: own };
  const pages = outline.pages.slice(0, MOST_PAGES_SOUGHT);
  const rows = await runtime.state
    .selectFrom('pipe_revisions')
    .select(['pipe as name', 'outline'])
    .where('pipe', '!=', pipe.name)
    .where((row) => row.or(pages.map((page) => row('outline', 'like', `%${page}%`))))
    .orderBy('seen_at', 'desc')
    .execute();
  const candidates = rows
    .map(({ name, outline: text }) => ({ name, outline: JSON.parse(text!) as Outline }))
    .filter((each) => isReturnOf(each.outline, outline) && (!kept || each.outline.version === pipe.version))
    .sort((a, b) => Number(b.outline.version === pipe.version) - Number(a.outline.version === pipe.version));
  for (const candidate of candidates) {
    const { name, outline: old } = candidate;
    // A copy is a new pipe, since the original is still there. Its folder may have moved, or be another worker's.
    const paths = name.startsWith(SET_ASIDE) ? [] : [old.path, join(pipe.folder, basename(old.path))];
    if (!(await isAmong(paths, old, runtime))) return candidate;
  }
  if (kept) return kept;

  // With the same deliveries and other pages, the file was edited, unless its old self lives on under another name.
  if (!own || own.isDeleted || !haveSameDeliveries(own, outline)) return undefined;
  const registered = await runtime.state.selectFrom('pipe_revisions').select('pipe').execute();
  const names = new Set(registered.map((row) => row.pipe));
  const strangers = (await readdir(pipe.folder)).filter(
    (file) => /\.ya?ml$/i.test(file) && !names.has(pipeNameOf(file)),
  );
  const paths = strangers.map((file) => join(pipe.folder, file));
  return (await isAmong(paths, own, runtime)) ? undefined : { name: pipe.name, outline: own };
}

/** Whether one of the files is the pipe of this outline, perhaps edited. */
async function isAmong(paths: readonly string[], old: Outline, confined: Confined): Promise<boolean> {
  for (const file of new Set(paths)) {
    const text = await readTextFile(file).catch(() => undefined);
    if (text === undefined) continue;
    if (digestOf(text) === old.version) return true;
    try {
      if (sharePage(old, await outlineOf(parsePipe({ file, text }), confined))) return true;
    } catch {
      // A faulty file is what it was.
      if (basename(file) === basename(old.path)) return true;
    }
  }
  return false;
}

/** Ends the runs under way. Their sources stay due. */
async function callOffRuns(state: State, pipe: string): Promise<void> {
  await state.updateTable('pipe_nodes').set({ owner: null }).where('pipe', '=', pipe).execute();
}

async function movePipe(state: State, from: string, to: string): Promise<void> {
  for (const table of PIPE_TABLES) await state.updateTable(table).set({ pipe: to }).where('pipe', '=', from).execute();
  await callOffRuns(state, to);
}

/** The steps that give parts their new names, even where two swap. What holds a name that is wanted moves aside. */
function renamings(parts: Outline['nodes'], names: ReadonlyMap<string, string>): (readonly [string, string])[] {
  const moved = [...names].filter(([from, to]) => from !== to);
  const isWanted = (name: string): boolean => moved.some(([, to]) => to === name);
  const dropped = parts.filter(({ name }) => !names.has(name) && isWanted(name));
  return [
    ...dropped.map(({ name }) => [name, SET_ASIDE + randomUUID()] as const),
    ...moved.map(([from, to]) => [from, `/${to}`] as const),
    ...moved.map(([, to]) => [`/${to}`, to] as const),
  ];
}

/** Ends the attempts at a delivery's waiting messages, and gives their number. */
async function stopMessages(state: State, pipe: string, delivery: string, error: string): Promise<number> {
  const stopped = await state
    .updateTable('pipe_outbox')
    .set({ state: 'failed', error, due_at: Date.now() })
    .where((row) => row.and({ pipe, delivery, state: 'pending' }))
    .returning('id')
    .execute();
  return stopped.length;
}

/** A new address may be a correction, or that of a new pipe under the old name. Only its owner can tell. */
async function stopRedirected(state: State, pipe: string, old: Outline, now: Outline): Promise<Problem[]> {
  const names = matchParts(old.deliveries, now.deliveries);
  const warnings: Problem[] = [];
  for (const earlier of old.deliveries) {
    const later = now.deliveries.find(({ name }) => name === names.get(earlier.name));
    if (!later || !isRedirected(earlier, later, now)) continue;
    const count = await stopMessages(state, pipe, later.name, 'this was meant for an earlier address of the delivery.');
    if (count === 0) continue;
    warnings.push({
      code: 'new-recipient',
      cause: `the delivery "${later.name}" has a new address, which does not get the ${counted(count, 'message')} that waited for the old one`,
      remedy: 'To send what waited there, run "wrapsmith pipe deliveries --retry"',
    });
  }
  return warnings;
}

async function moveParts(state: State, renamed: Pipe, old: Outline, now: Outline): Promise<void> {
  const pipe = renamed.name;
  const nodes = matchParts(old.nodes, now.nodes);
  const nodeMoves = renamings(old.nodes, nodes);
  for (const [node, to] of nodeMoves) {
    for (const table of NODE_TABLES) {
      await state.updateTable(table).set({ node: to }).where('pipe', '=', pipe).where('node', '=', node).execute();
    }
  }
  if (nodeMoves.length > 0) await relabel(state, renamed, nodes);

  const deliveries = matchParts(old.deliveries, now.deliveries);
  // A later delivery of the same name must not send them.
  for (const { name: delivery } of old.deliveries.filter(({ name }) => !deliveries.has(name))) {
    await stopMessages(state, pipe, delivery, 'the pipe no longer has this delivery.');
  }
  const deliveryMoves = renamings(old.deliveries, deliveries);
  for (const [delivery, to] of deliveryMoves) {
    for (const table of DELIVERY_TABLES) {
      const rows = state.updateTable(table).where('pipe', '=', pipe).where('delivery', '=', delivery);
      await rows.set({ delivery: to }).execute();
    }
  }
  if (nodeMoves.length + deliveryMoves.length === 0) return;

  const head = await state.selectFrom('pipe_revisions').selectAll().where('pipe', '=', pipe).executeTakeFirstOrThrow();
  const published = Object.entries(JSON.parse(head.published) as object).flatMap(([name, digest]: [string, unknown]) =>
    deliveries.has(name) ? [[deliveries.get(name)!, digest] as const] : [],
  );
  await state
    .updateTable('pipe_revisions')
    .set({ revision: head.revision + 1, published: JSON.stringify(Object.fromEntries(published)) })
    .where('pipe', '=', pipe)
    .execute();
  await callOffRuns(state, pipe);
}

/** Gives each node its row. A new or resumed source is due at once, and a changed schedule starts anew. */
async function scheduleNodes(state: State, pipe: Pipe): Promise<void> {
  const now = Date.now();
  const nodes = [...pipe.sources, ...pipe.stages.map(({ name }) => ({ name, schedule: undefined }))];
  const rows = await state.selectFrom('pipe_nodes').selectAll().where('pipe', '=', pipe.name).execute();
  for (const { name: node, schedule } of nodes) {
    const row = rows.find((each) => each.node === node);
    const written = pipe.paused ? PAUSED : schedule ? JSON.stringify(schedule) : null;
    if (row?.schedule === written) continue;
    const isDue = !row?.health || row.schedule === PAUSED;
    const dueAt = !schedule || pipe.paused ? null : isDue ? now : nextTime(schedule, now);
    const timing = { schedule: written, due_at: dueAt };
    await state
      .insertInto('pipe_nodes')
      .values({ pipe: pipe.name, node, ...timing })
      .onConflict((conflict) => conflict.columns(['pipe', 'node']).doUpdateSet(timing))
      .execute();
  }
  if (pipe.paused) await callOffRuns(state, pipe.name);
  const dropped = rows.map(({ node }) => node).filter((node) => !nodes.some(({ name }) => name === node));
  for (const table of dropped.length > 0 ? (['pipe_nodes', 'pipe_snapshots'] as const) : []) {
    await state.deleteFrom(table).where('pipe', '=', pipe.name).where('node', 'in', dropped).execute();
  }
}
