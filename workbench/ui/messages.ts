// Problems are worded for the command line. A screen has no flags and no commands, so it leaves out the advice that
// names one, and shows a control in its place.
import type { Problem } from '../../src/syntax/problem.js';

const COMMANDS =
  'auto|check|explain|fuse|harvest|learn|login|open|pipe|query|read|record|repair|run|schema|select|serve|tables|test|watch';

/** A flag, a command, or what an argument says of a file: its sheet after `#`, or its name in `item=FILE`. */
export const COMMAND_LINE = new RegExp(
  `(?<![\\w-])--[a-z][a-z-]*|(?<=\\bwrapsmith )(?:${COMMANDS})\\b|(?<=\\.(?:xls[xm]|sqlite3?|db))#|(?<=\\w)=FILE\\b`,
  'g',
);

/** Advice that no control can stand for. */
const REWORDED: readonly (readonly [RegExp, string])[] = [
  [/--allow-(?:private|browser|env|host)/, 'Whoever starts the server can allow it'],
];

const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** The flags and commands that a problem's remedy names, such as `--locale` or `repair`. */
export const remediesOf = ({ remedy = '' }: Problem): string[] => [...new Set(remedy.match(COMMAND_LINE))];

function adviceOf(sentence: string): string {
  const ways = sentence.split(/, or |; /);
  const open = ways.filter((way) => !way.match(COMMAND_LINE));
  if (open.length === ways.length) return sentence;
  return REWORDED.find(([flags]) => flags.test(sentence))?.[1] ?? capitalised(open.join(', or '));
}

/** What stands in quotes is the user's or the page's own text, and stays. */
function withoutFlags(cause: string): string {
  return cause.replace(/"(?:[^"\\]|\\.)*"|(?<![\w-])--([a-z][a-z-]*)/g, (quoted, flag?: string) =>
    flag ? `the setting “${flag.replaceAll('-', ' ')}”` : quoted,
  );
}

export function sentenceOf({ cause, remedy = '' }: Problem): string {
  const advice = remedy.split(/\. (?=[A-Z"])/).map(adviceOf);
  const sentences = [capitalised(withoutFlags(cause)), ...advice.filter(Boolean)];
  return sentences.map((sentence) => sentence.replace(/(?<!\?)$/, '.')).join(' ');
}
