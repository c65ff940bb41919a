// The file in which Datalog rules are remembered, to be suggested for later tables.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { writeFileAtomically } from '../../formats/atomic-file.js';
import { readTextFile } from '../../formats/text-file.js';
import { rememberRules, type SavedRules, type TableSignature } from './suggestions.js';
import { findStateFolder, makeStateFolder, PRIVATE_FILE } from '../../store/state-folder.js';
import { WrapsmithError } from '../../syntax/problem.js';
import type { Source } from '../../syntax/source.js';

const VERSION = 1;

const fileIn = (folder: string): string => join(findStateFolder(folder), 'rules.json');

function isSaved(entry: Partial<SavedRules> | null): boolean {
  return [entry?.name, entry?.host, entry?.rules].every((text) => typeof text === 'string');
}

function parseMemory(text: string): SavedRules[] | undefined {
  try {
    const { version, saved } = JSON.parse(text) as { version: number; saved: SavedRules[] };
    return version === VERSION && saved.every(isSaved) ? saved : undefined;
  } catch {
    return undefined;
  }
}

export async function readRuleMemory(folder: string): Promise<SavedRules[]> {
  const file = fileIn(folder);
  const memory = existsSync(file) ? parseMemory(await readTextFile(file)) : [];
  if (memory) return memory;
  throw new WrapsmithError({
    code: 'bad-rule-memory',
    at: { file },
    cause: 'these remembered rules are damaged, or from a later version of Wrapsmith',
    remedy: 'Delete the file to start afresh',
  });
}

export async function addToRuleMemory(
  folder: string,
  program: Source,
  tables: readonly TableSignature[],
): Promise<void> {
  const saved = rememberRules(await readRuleMemory(folder), program, tables);
  makeStateFolder(findStateFolder(folder));
  await writeFileAtomically(fileIn(folder), `${JSON.stringify({ version: VERSION, saved }, null, 2)}\n`, PRIVATE_FILE);
}
