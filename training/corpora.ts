import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { getDomain } from 'tldts';
import { parsePage, type Page } from '../src/page/page.js';

/** Holds what training unpacks, installs and builds. */
export const WORK_FOLDER = '.training';
export const FOLDS = 5;

/** The folder of a corpus, which is unpacked if need be. */
export function folderOf(corpus: string): string {
  const given = join(process.env.WRAPSMITH_CORPORA ?? '.', corpus);
  if (existsSync(given)) return given;
  const unpacked = join(WORK_FOLDER, 'corpora', corpus);
  if (existsSync(unpacked)) return unpacked;
  if (!existsSync(`${given}.tar.xz`)) throw new Error(`There is neither ${given} nor ${given}.tar.xz`);
  mkdirSync(join(WORK_FOLDER, 'corpora'), { recursive: true });
  const draft = mkdtempSync(join(WORK_FOLDER, 'unpacking-'));
  execFileSync('tar', ['-xf', `${given}.tar.xz`, '-C', draft]);
  renameSync(join(draft, corpus), unpacked);
  rmSync(draft, { recursive: true });
  return unpacked;
}

/** A corpus's labels. */
export function casesOf<Case>(corpus: string): Case[] {
  return JSON.parse(readFileSync(join(folderOf(corpus), 'cases.json'), 'utf8')) as Case[];
}

/** Parses a page anew. A tree keeps its analysis, so load it again after a model has changed. */
export function loadPage(corpus: string, file: string, url?: string): Page {
  return parsePage(readFileSync(join(folderOf(corpus), file)), { source: file, url });
}

/** The fold of a site, given by an address, a host or a plain name. It is the same in every corpus. */
export function foldOf(site: string): number {
  const domain = getDomain(site, { allowPrivateDomains: true }) ?? site;
  return createHash('sha256').update(domain.toLowerCase()).digest().readUInt32BE() % FOLDS;
}
