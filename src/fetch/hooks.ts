import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { DataRecord } from '../records/record.js';
import { UsageError, WrapsmithError } from '../syntax/problem.js';
import type { PageRequest } from './request.js';

/** A hook that gives nothing leaves things as they are, and one that gives `false` or `null` drops them. */
type Hook<Input, Output> = (input: Input) => Verdict<Output> | Promise<Verdict<Output>>;
type Verdict<Output> = Output | false | null | undefined;

export interface Hooks {
  /** Before a request to the web. It may give another request. */
  readonly onRequest?: Hook<PageRequest, PageRequest>;
  /** Before a page is parsed. It may give other content. */
  readonly onPage?: Hook<{ url?: string; contentType?: string; text: string; bytes: Uint8Array }, string | Uint8Array>;
  /** Before `run` gives a record. It may give another record. */
  readonly onRecord?: Hook<DataRecord, DataRecord>;
}

const HOOK_NAMES = ['onRequest', 'onPage', 'onRecord'] as const;

export async function loadHooks(hooks: Hooks | string = {}): Promise<Hooks> {
  if (typeof hooks !== 'string') return hooks;
  const refuse = (cause: string): never => {
    const remedy = `Give a JavaScript module that exports any of the functions ${HOOK_NAMES.join(', ')}`;
    throw new UsageError({ code: 'bad-hooks', at: { file: hooks }, cause, remedy });
  };
  const module = (await import(pathToFileURL(resolve(hooks)).href).catch((error: Error) =>
    refuse(`the hooks cannot be loaded: ${error.message.replace(/ imported from .*/s, '')}`),
  )) as Hooks & { default?: Hooks };
  const found = { ...module.default, ...module };
  return HOOK_NAMES.some((name) => typeof found[name] === 'function') ? found : refuse('the module exports no hook');
}

/** Gives the hook's replacement for `input`, nothing if it made none, or null if it dropped it. */
export async function callHook<Input, Output>(
  hook: Hook<Input, Output> | undefined,
  input: Input,
): Promise<Output | null | undefined> {
  try {
    const verdict = await hook?.(input);
    return verdict === false ? null : verdict === true ? undefined : verdict;
  } catch (error) {
    const cause = `the hook ${hook!.name} threw ${String(error)}`;
    throw new WrapsmithError({ code: 'hook-failed', cause, remedy: 'Fix it in the file of --hooks' });
  }
}
