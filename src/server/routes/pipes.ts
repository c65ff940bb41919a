// Reading, saving and running pipes.
import { existsSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { z } from 'zod';
import { writeFileAtomically } from '../../formats/atomic-file.js';
import { readTextFile } from '../../formats/text-file.js';
import { digestOf } from '../../pipes/changes/dataset.js';
import { pipeJsonSchema } from '../../pipes/definition/format.js';
import { setPaused } from '../../pipes/definition/pause.js';
import { parsePipe, type Pipe } from '../../pipes/definition/pipe.js';
import { localPath } from '../../pipes/context.js';
import type { CatalogEntry } from '../../pipes/service/catalog.js';
import { overviewsOf } from '../../pipes/service/overview.js';
import type { Service } from '../../pipes/service/service.js';
import { problemOf, quote, UsageError } from '../../syntax/problem.js';
import type { Api } from '../api.js';
import { HttpError, notFound } from '../errors.js';
import * as shapes from '../shapes.js';

const NEW_NAME = /^[\p{L}\p{N}_][\p{L}\p{N}_-]{0,99}$/u;
const pipeText = z.object({ text: z.string().describe('The YAML of a pipe') });

export function entryNamed({ catalog }: Service, name = ''): CatalogEntry {
  const entry = catalog.get(name);
  if (entry) return entry;
  const known = catalog.list().map((each) => each.name);
  throw notFound('pipe', name, known);
}

export function pipeNamed(service: Service, name?: string): Pipe {
  const { pipe, problem } = entryNamed(service, name);
  if (pipe) return pipe;
  throw new HttpError(409, problem!);
}

export function addPipeRoutes(api: Api, service: Service): void {
  const { catalog, state } = service;
  const pathOf = (file: string): string => localPath({ ...service.runtime, folder: catalog.folder }, file);
  const details = async (name?: string): Promise<object> => {
    const entry = entryNamed(service, name);
    const [overview] = await overviewsOf(state, [entry]);
    const text = await readTextFile(pathOf(entry.file));
    return { ...overview, text, version: digestOf(text), definition: entry.pipe?.definition };
  };
  // Files are changed in turn, so that of two saves of one version only the first succeeds.
  let changing: Promise<unknown> = Promise.resolve();
  const changeFile = (name: string | undefined, change: () => Promise<void>): Promise<object> => {
    const changed = changing.then(async () => {
      await catalog.reload();
      await change();
      await catalog.reload();
      return details(name);
    });
    changing = changed.catch(() => undefined);
    return changed;
  };
  const checkFree = (name: string, file: string): void => {
    if (!catalog.get(name) && !existsSync(pathOf(file))) return;
    const cause = `there is a pipe ${quote(name)} already`;
    throw new HttpError(409, { code: 'name-taken', cause, remedy: 'Choose another name' });
  };
  const detailed = shapes.pipe.extend({ text: z.string(), version: z.string(), definition: shapes.record.optional() });

  api.add({
    method: 'GET',
    path: '/api/pipes',
    summary: 'List the pipes, with the health of each source and stage',
    answer: z.array(shapes.pipe),
    handle: () => overviewsOf(state, catalog.list()),
  });
  api.add({
    method: 'GET',
    path: '/api/pipes/:pipe',
    summary: 'Read a pipe',
    answer: detailed,
    handle: ({ params }) => details(params.pipe),
  });
  api.add({
    method: 'PUT',
    path: '/api/pipes/:pipe',
    summary: 'Create or replace a pipe. A faulty one is refused',
    body: pipeText.extend({
      version: z.string().nullish().describe('The version that was edited, or null for a new pipe. Any other is kept'),
    }),
    answer: detailed,
    handle: ({ params: { pipe: name = '' }, body: { text, version } }) =>
      changeFile(name, async () => {
        const file = catalog.get(name)?.file ?? newFileFor(name);
        parsePipe({ file, text }, catalog.folder);
        if (version === null) checkFree(name, file);
        const present = version && (await readTextFile(pathOf(file)).catch(() => undefined));
        if (version && version !== digestOf(present ?? null) && present !== text) {
          const cause = `the file has been ${present === undefined ? 'deleted' : 'edited'} since it was opened here`;
          const remedy = 'Open it again, and repeat your changes';
          throw new HttpError(409, { code: 'edited-meanwhile', at: { file }, cause, remedy });
        }
        await writeFileAtomically(pathOf(file), text);
      }),
  });
  for (const [action, summary, paused] of [
    ['pause', 'Stop reading and sending for now', true],
    ['resume', 'Let a paused pipe run again', false],
  ] as const) {
    api.add({
      method: 'POST',
      path: `/api/pipes/:pipe/${action}`,
      summary,
      answer: detailed,
      handle: ({ params }) =>
        changeFile(params.pipe, () => setPaused(pathOf(entryNamed(service, params.pipe).file), paused)),
    });
  }
  api.add({
    method: 'POST',
    path: '/api/pipes/:pipe/rename',
    summary: "Rename a pipe's file. Its baseline, history and waiting messages follow",
    body: z.strictObject({ name: z.string() }),
    answer: detailed,
    handle: ({ params, body: { name } }) =>
      changeFile(name, async () => {
        const { file, problem } = entryNamed(service, params.pipe);
        if (name === params.pipe) return;
        if (problem) throw new HttpError(409, problem);
        checkFree(name, newFileFor(name));
        await rename(pathOf(file), pathOf(newFileFor(name)));
      }),
  });
  api.add({
    method: 'DELETE',
    path: '/api/pipes/:pipe',
    summary: "Delete a pipe's file",
    async handle({ params }) {
      await rm(pathOf(entryNamed(service, params.pipe).file));
      await catalog.reload();
    },
  });
  api.add({
    method: 'POST',
    path: '/api/pipes/:pipe/run',
    summary: 'Run a pipe now, and wait for the result',
    body: z.strictObject({
      sources: z.array(z.string()).optional().describe('The sources to read. The default is all'),
      dryRun: z.boolean().optional().describe('Store and deliver nothing'),
      accept: z.boolean().optional().describe('Take sources that look broken as the new baseline'),
    }),
    answer: shapes.run.extend({ messages: z.array(shapes.outgoing) }),
    async handle({ params, body }) {
      await catalog.reload();
      return service.run(pipeNamed(service, params.pipe), body);
    },
  });
  api.add({
    method: 'POST',
    path: '/api/validate-pipe',
    summary: 'Check the text of a pipe without saving it',
    body: pipeText,
    answer: z.object({ problem: shapes.problem.optional(), definition: shapes.record.optional() }),
    handle({ body: { text } }) {
      try {
        return { definition: parsePipe({ file: 'pipe.yaml', text }, catalog.folder).definition };
      } catch (error) {
        return { problem: problemOf(error) };
      }
    },
  });
  api.add({
    method: 'GET',
    path: '/api/pipe-schema.json',
    summary: 'The JSON Schema of pipe files',
    answer: shapes.record,
    handle: pipeJsonSchema,
  });
}

function newFileFor(name: string): string {
  if (NEW_NAME.test(name)) return `${name}.pipe.yaml`;
  const remedy = 'Use up to 100 letters, digits, "-" and "_"';
  throw new UsageError({ code: 'bad-name', cause: `${quote(name)} cannot be the name of a pipe`, remedy });
}
