import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

/** The path of a file that ships with Wrapsmith, from the package's root. */
export function packageFile(...path: string[]): string {
  return join(dirname(createRequire(import.meta.url).resolve('wrapsmith/package.json')), ...path);
}

export function packageVersion(): string {
  return (JSON.parse(readFileSync(packageFile('package.json'), 'utf8')) as { version: string }).version;
}
