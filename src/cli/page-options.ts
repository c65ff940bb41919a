// The flags of every command that takes a PAGE.
import { InvalidArgumentError, Option, type Command } from 'commander';
import { FETCH_DEFAULTS } from '../fetch/options.js';
import type { PageOptions } from '../engine/options.js';
import { isWebAddress } from '../fetch/request.js';
import { DEFAULT_LIMITS } from '../page/limits.js';
import { DEFAULT_MAX_PAGES } from '../engine/stats.js';
import { UsageError } from '../syntax/problem.js';
import { caller } from './caller.js';
import { nameList, pairs, wholeNumber } from './flags.js';
import { monitor } from './progress.js';
import { terminal } from './terminal.js';

/** Flags that are options of the same name. */
const PASSED_ON = [
  ...['encoding', 'baseUrl', 'password', 'userAgent', 'proxy', 'cookies', 'session', 'timeout', 'retries'],
  ...['concurrency', 'perHost', 'rate', 'ignoreRobots', 'hosts', 'cache', 'offline', 'browser', 'cdp', 'hooks'],
  ...['failed', 'maxPages', 'maxRedirects', 'steps'],
] as const;

export interface PageFlags extends Pick<PageOptions, (typeof PASSED_ON)[number]> {
  readonly pageChecks?: boolean;
  readonly header?: Record<string, string>;
  readonly param?: Record<string, string>;
  readonly params?: string;
  readonly pages?: string;
  readonly maxPageSize?: number;
  readonly maxNodes?: number;
  readonly maxCells?: number;
  readonly maxSeconds?: number;
}

type Flag = readonly [flags: string, description: string, parse?: (text: string, earlier: never) => unknown];

const BYTES_PER_UNIT: Readonly<Record<string, number>> = { '': 1, k: 1e3, m: 1e6, g: 1e9 };
const { timeout, retries, concurrency, tabs, perHost, rate, maxRedirects, cache } = FETCH_DEFAULTS;

const GROUPS: Readonly<Record<string, readonly Flag[]>> = {
  'Parameters:': [
    ['--param <name=value>', "a value for a wrapper's parameter, or for {name} in an address", pairs],
    ['--params <file>', 'read the pages once for each row of a table, whose columns are parameters'],
  ],
  'Reading pages:': [
    ['--encoding <name>', 'the encoding of pages that name none, or a wrong one'],
    ['--base-url <url>', 'where saved pages came from, for their relative links', webAddress],
    ['--pages <range>', 'the pages of a PDF to read, such as 1-3,7'],
    ['--password <text>', 'the password of a PDF'],
    ['--hooks <file>', 'a JavaScript module with onRequest, onPage or onRecord'],
    ['--no-page-checks', 'read pages that look like a bot check, an error, cut off or wrongly empty'],
    ['--failed <file>', 'list the pages that failed, to give back as @file'],
  ],
  'Fetching:': [
    ['-H, --header <line>', "a header, as 'Name: value', where ${NAME} is an environment variable", header],
    ['--user-agent <text>', 'how to introduce itself (default: Wrapsmith and its version)'],
    ['--session <file>', 'a session that wrapsmith login saved'],
    ['--cookies <file>', 'a Netscape cookie file'],
    ['--proxy <url>', 'a proxy (default: HTTP_PROXY, HTTPS_PROXY and NO_PROXY)', webAddress],
    ['--browser', 'load pages in Chromium, and so run their scripts'],
    ['--steps <file>', 'take the browser steps of a JSON file on each page'],
    ['--cdp <url>', 'use a browser that is already running, such as http://localhost:9222'],
    ['--cache <folder>', 'keep pages here, and fetch them again only if they changed'],
    ['--offline', `read only from the cache (default folder: ${cache})`],
    ['--hosts <names>', "other hosts that links may lead to, or '*' for any", hostNames],
    ['--rate <number>', `requests a second to one host (default for public hosts: ${rate})`, positiveNumber],
    ['--per-host <number>', `requests at once to one host (default for public hosts: ${perHost})`, wholeNumber(1)],
    ['--concurrency <number>', `requests at once in all (default: ${concurrency}, or ${tabs} tabs)`, wholeNumber(1)],
    ['--timeout <seconds>', `the time for one request (default: ${timeout})`, positiveNumber],
    ['--retries <number>', `further tries after a passing failure (default: ${retries})`, wholeNumber(0)],
    ['--ignore-robots', 'do not read robots.txt, for a site of your own'],
  ],
  'Limits:': [
    ['--max-pages <number>', `pages in a crawl (default: ${DEFAULT_MAX_PAGES})`, wholeNumber(1)],
    ['--max-redirects <number>', `redirects of one request (default: ${maxRedirects})`, wholeNumber(0)],
    ['--max-page-size <size>', 'bytes in a page after decompression (default: 100MB)', byteCount],
    ['--max-nodes <number>', `nodes in a page (default: ${DEFAULT_LIMITS.maxNodes})`, wholeNumber(1)],
    ['--max-cells <number>', `cells in a table (default: ${DEFAULT_LIMITS.maxCells})`, wholeNumber(1)],
    ['--max-seconds <seconds>', `extraction time for a page (default: ${DEFAULT_LIMITS.maxSeconds})`, positiveNumber],
  ],
};

/** The help of a PAGE argument that says nothing more. */
export const PAGES_HELP = 'files, folders, globs, addresses, @list.txt or -';

/** Adds all the flags, or `only` those of these long names. */
export function addPageOptions(command: Command, only?: readonly string[]): Command {
  for (const [heading, group] of Object.entries(GROUPS)) {
    for (const [flags, description, parse] of group) {
      const option = new Option(flags, description).helpGroup(heading);
      if (only && !only.includes(option.long!)) continue;
      command.addOption(parse ? option.argParser(parse as (text: string) => unknown) : option);
    }
  }
  return command;
}

export function pageOptionsOf(flags: PageFlags): PageOptions {
  const { maxPageSize: maxPageBytes, maxNodes, maxCells, maxSeconds } = flags;
  const limits = Object.entries({ maxPageBytes, maxNodes, maxCells, maxSeconds }).filter(([, limit]) => limit);
  return {
    ...Object.fromEntries(PASSED_ON.filter((name) => name in flags).map((name) => [name, flags[name]])),
    // Commander sets a flag that can only be turned off.
    pageChecks: flags.pageChecks === false ? false : undefined,
    params: flags.param,
    paramSets: flags.params,
    headers: flags.header,
    pdfPages: flags.pages,
    limits: Object.fromEntries(limits),
    reporter: terminal,
    monitor,
    access: caller?.access,
  };
}

export function webAddress(text: string): string {
  if (isWebAddress(text) && URL.canParse(text)) return text;
  throw new InvalidArgumentError('Give a whole address, starting with http:// or https://.');
}

function positiveNumber(text: string): number {
  const value = Number(text.replace(',', '.'));
  if (value > 0 && value <= 1e6) return value;
  throw new InvalidArgumentError('Give a number above 0 and up to a million, such as 0.5 or 10.');
}

function byteCount(text: string): number {
  const [, amount, unit = ''] = /^([\d.]+) ?([kmg]?)b?$/.exec(text.toLowerCase()) ?? [];
  const bytes = Math.round(Number(amount) * BYTES_PER_UNIT[unit]!);
  if (bytes >= 1 && bytes <= 4e9) return bytes;
  throw new InvalidArgumentError('Give a size up to 4GB, such as 500kB or 200MB.');
}

function header(line: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, value = ''] = /^([\w!#$%&'*+.^`|~-]+):\s*(.*)$/.exec(line.trim()) ?? [];
  if (name) return { ...earlier, [name.toLowerCase()]: value };
  // Commander would quote the whole line, which may hold a secret.
  throw new UsageError({ code: 'bad-header', cause: 'a --header is malformed', remedy: "Write it as 'Name: value'" });
}

function hostNames(text: string, earlier: readonly string[] = []): string[] {
  return [...earlier, ...nameList(text).map((name) => name.replace(/^https?:\/\/|\/.*$/g, ''))];
}
