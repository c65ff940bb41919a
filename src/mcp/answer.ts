// From a tool's arguments to its answer.
import { lstatSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { z } from 'zod';
import { assertAllowedFile } from '../fetch/local.js';
import { withGrantRemedy, type Grants } from '../pipes/grants.js';
import type { Fields } from '../records/record.js';
import { withoutPassword } from '../store/database.js';
import { problemOf, UsageError, type Problem } from '../syntax/problem.js';
import { callCommand, type CallMessage } from './call.js';
import { linesIn, MOST_CHARACTERS, type Results } from './results.js';
import { problemFor, reworded, wordsOf, type Arguments, type Tool } from './tool.js';

const problem = z.looseObject({ code: z.string(), cause: z.string(), remedy: z.string().optional() });

export const answerSchema = z.object({
  complete: z.boolean().describe('false if the work or any page failed. A limit that you set gives only a warning'),
  count: z.number().describe('the records in all parts, or in the output file').optional(),
  records: z.array(z.looseObject({})).describe('one marked _continued goes on with the one before it'),
  nextCursor: z.string().describe('present if there is more').optional(),
  saved: z.array(z.string()).describe('the files that were written').optional(),
  elog: z.string().describe("the wrapper's rules").optional(),
  diff: z.string().describe('the rules that a repair changed').optional(),
  errors: z.array(problem),
  warnings: z.array(problem),
  notes: z.array(z.string()),
});

export type Answer = Omit<z.infer<typeof answerSchema>, 'errors' | 'warnings'> & {
  errors: Problem[];
  warnings: Problem[];
};

/** What every part of an answer says. */
export type Outcome = Pick<Answer, 'complete' | 'count'>;

export interface Context {
  readonly folder: string;
  readonly grants: Grants;
  readonly results: Results<Outcome>;
  readonly signal: AbortSignal;
  onProgress(progress: Extract<CallMessage, { progress: unknown }>['progress']): void;
}

const MOST_MESSAGES_OF_A_KIND = 10;
const LONGEST_MESSAGE = 1000;
/** The parameters that name a file to write. */
const WRITTEN = ['output', 'save'];

export async function answerTo(tool: Tool, given: Arguments, context: Context): Promise<Answer> {
  const answer: Answer = { complete: false, records: [], errors: [], warnings: [], notes: [] };
  try {
    const cursor = (given.cursor as string | undefined) ?? (await work(tool, given, context, answer));
    if (cursor === undefined) return answer;
    const { about, ...part } = await context.results.partAt(cursor);
    return { ...answer, ...about, ...part };
  } catch (error) {
    context.signal.throwIfAborted();
    return { ...answer, complete: false, errors: [...answer.errors, problemOf(error)] };
  }
}

/** Fills in the answer, and gives the cursor of its records, if it prints any. */
async function work(tool: Tool, given: Arguments, context: Context, answer: Answer): Promise<string | undefined> {
  const { folder, results } = context;
  const files = WRITTEN.flatMap((name) => (given[name] === undefined ? [] : String(given[name])));
  for (const file of files) checkOutput(file, folder, Boolean(given.overwrite));
  const changeOf = (file: string): unknown => lstatSync(resolve(folder, file), { throwIfNoEntry: false })?.ctimeMs;
  const before = files.map(changeOf);

  const outcome: Outcome = { complete: false };
  const untold = { errors: 0, warnings: 0, notes: 0 };
  const tell = <Kind extends keyof typeof untold>(kind: Kind, message: Answer[Kind][number]): void => {
    if (answer[kind].length < MOST_MESSAGES_OF_A_KIND) (answer[kind] as unknown[]).push(message);
    else untold[kind]++;
  };
  const shown = (each: Problem): Problem =>
    problemFor(tool, withGrantRemedy({ ...each, cause: each.cause.slice(0, LONGEST_MESSAGE) }));
  const onMessage = (message: CallMessage): void => {
    if ('error' in message) tell('errors', shown(message.error));
    else if ('warning' in message) tell('warnings', shown(message.warning));
    else if ('note' in message) tell('notes', reworded(message.note.slice(0, LONGEST_MESSAGE), tool));
    else if ('preview' in message) previewed = message.preview;
    else {
      if (tool.prints === 'records' && given.output !== undefined) outcome.count = message.progress.records;
      context.onProgress(message.progress);
    }
  };
  let previewed: readonly Fields[] = [];
  let cursor: string | undefined;
  let printed = '';
  const takeOutput = async (output: Readable): Promise<void> => {
    if (tool.prints === 'records') cursor = await results.store(recordsIn(output, tool, outcome), outcome);
    else printed = await text(output);
  };
  outcome.complete = await callCommand({ ...context, words: wordsOf(tool, given), onMessage, takeOutput });

  for (const kind of ['errors', 'warnings'] as const)
    if (untold[kind] > 0) answer.notes.push(`There were ${untold[kind]} more ${kind}.`);
  answer.notes = answer.notes.filter(Boolean);
  const saved = files.filter((file, index) => changeOf(file) !== before[index]);
  if (saved.length > 0) answer.saved = saved;
  const wrapper = tool.prints === 'diff' ? undefined : saved.find((file) => /\.elog$/i.test(file));
  if (wrapper) answer.elog = withoutFingerprint(await readFile(resolve(folder, wrapper), 'utf8'));
  if (printed && tool.prints !== 'records')
    answer[tool.prints] = printed.length > MOST_CHARACTERS ? withoutFingerprint(printed) : printed;
  return cursor ?? results.store(previewed, outcome);
}

const withoutFingerprint = (elog: string): string => elog.replace(/^(?:%.*\n)*@fingerprint .*\n?/m, '');

async function* recordsIn(output: Readable, { name }: Tool, outcome: Outcome): AsyncGenerator<Fields> {
  for await (const line of linesIn(output)) {
    const record = JSON.parse(line) as Record<string, Fields[string]>;
    // A page's record has the same text twice, and its Markdown says more.
    if (name === 'read') delete record.text;
    outcome.count = (outcome.count ?? 0) + 1;
    yield record;
  }
}

/** A page may have talked the model into it, so no file is replaced unasked. */
function checkOutput(file: string, folder: string, mayReplace: boolean): void {
  const at = { file: withoutPassword(file) };
  const path = resolve(folder, file);
  if (/^-$|^[a-z][a-z\d+]+:\/\//i.test(file))
    throw new UsageError({ code: 'forbidden-file', at, cause: 'only files can be written here', remedy: 'Name one' });
  assertAllowedFile(path, { folder });
  const status = lstatSync(path, { throwIfNoEntry: false });
  if (status?.isSymbolicLink())
    throw new UsageError({ code: 'forbidden-file', at, cause: 'this is a link', remedy: 'Choose another name' });
  if (status && !mayReplace) {
    const remedy = 'Choose another name, or set `overwrite`';
    throw new UsageError({ code: 'file-exists', at, cause: 'this is there already', remedy });
  }
}
