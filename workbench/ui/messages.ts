// Problems are worded for the command line. A screen has no flags and no commands, so it leaves out the advice that
// names one, and shows a control or plain words in its place.
import type { Problem } from '../../src/syntax/problem.js';

const COMMANDS =
  'auto|check|explain|fuse|harvest|learn|login|open|pipe|query|read|record|repair|run|schema|select|serve|tables|test|watch';

/** A flag, a command, or what an argument says of a file: its sheet after `#`, or its name in `item=FILE`. */
export const COMMAND_LINE = new RegExp(
  `(?<![\\w-])--[a-z][a-z-]*|(?<=\\bwrapsmith )(?:${COMMANDS})\\b|(?<=\\.(?:xls[xm]|sqlite3?|db))#|(?<=\\w)=FILE\\b`,
  'g',
);

/** Plain words for advice that has no control on this screen. The first that fits holds. */
const REWORDED: readonly (readonly [RegExp, string])[] = [
  [/--allow-(?:private|browser|env|host)/, 'Whoever starts the server can allow it'],
  [/--max-pages/, 'A pipe’s source says how far to read with its setting “Max pages”'],
  [/--max-/, 'The limit can be raised only on the command line'],
  [/--timeout/, 'Try again later. A pipe’s source can wait longer with its setting “Timeout”'],
  [/--no-page-checks/, 'If the site is right, a pipe’s source can do without “Page checks”'],
  [/--rate/, 'A pipe’s source can ask more slowly with its setting “Rate”'],
  [/--session|--cookies|wrapsmith login/, 'If it needs a login, record one with “Record steps” on the start screen'],
  [/--follow/, 'In the builder, click the link to the next page'],
  [/--base-url/, 'Open the page by its web address'],
  [/--browser/, 'The builder and a pipe’s source can load pages in a browser'],
  [/--ignore-robots/, 'If the site is yours or its owner agrees, the builder and a pipe’s source can ignore this'],
  [/--hosts/, 'The builder and a pipe’s source can allow further hosts'],
];

const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** The flags and commands that a problem's remedy names, such as `--locale` or `repair`. */
export const remediesOf = ({ remedy = '' }: Problem): string[] => [...new Set(remedy.match(COMMAND_LINE))];

function adviceOf(sentence: string, controlled: readonly string[]): string[] {
  const ways = sentence.split(/, or |; /);
  const open = ways.filter((way) => !way.match(COMMAND_LINE));
  if (open.length === ways.length) return [sentence];
  const hasControl = sentence.match(COMMAND_LINE)!.some((name) => controlled.includes(name));
  const plain = hasControl ? undefined : REWORDED.find(([flags]) => flags.test(sentence))?.[1];
  return [capitalised(open.join(', or ')), plain ?? ''];
}

/** What stands in quotes is the user's or the page's own text, and stays. */
function withoutFlags(cause: string): string {
  return cause.replace(/"(?:[^"\\]|\\.)*"|(?<![\w-])--([a-z][a-z-]*)/g, (quoted, flag?: string) =>
    flag ? `the setting “${flag.replaceAll('-', ' ')}”` : quoted,
  );
}

/** `controlled` are the flags and commands for which a control stands beside the message. */
export function sentenceOf({ cause, remedy = '' }: Problem, controlled: readonly string[] = []): string {
  const advice = remedy.split(/\. (?=[A-Z"])/).flatMap((sentence) => adviceOf(sentence, controlled));
  const sentences = [capitalised(withoutFlags(cause)), ...advice.filter(Boolean)];
  return sentences.map((sentence) => sentence.replace(/(?<!\?)$/, '.')).join(' ');
}
