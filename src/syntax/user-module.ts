import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { UsageError } from './problem.js';

/** The functions that a user's JavaScript module exports, by name. `remedy` says what it should hold. */
export async function importFunctions<T>(file: string, remedy: string): Promise<Record<string, T>> {
  const module = (await import(pathToFileURL(resolve(file)).href).catch((error: Error) => {
    const cause = `this module cannot be loaded: ${error.message.replace(/ imported from .*/s, '')}`;
    throw new UsageError({ code: 'bad-module', at: { file }, cause, remedy });
  })) as { default?: object };
  const members = Object.entries({ ...module.default, ...module });
  return Object.fromEntries(members.filter(([, member]) => typeof member === 'function')) as Record<string, T>;
}
