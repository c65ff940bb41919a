/** A place in a file. Lines and columns count from 1. */
export interface Place {
  readonly file: string;
  readonly line?: number;
  readonly column?: number;
  /** The text of that line, shown above the caret. */
  readonly lineText?: string;
}

/** An error or a warning. Plain data, so that it crosses threads and can be stored. */
export interface Problem {
  /** Stable, in kebab case, such as `unknown-pattern`. */
  readonly code: string;
  readonly at?: Place;
  /** Starts in lower case and has no full stop. */
  readonly cause: string;
  /** Starts with a capital and has no full stop. */
  readonly remedy?: string;
}

/** Where a job sends what the user should know, apart from its results. */
export interface Reporter {
  /** The result stands, but deserves a look. */
  warn(problem: Problem): void;
  /** Part of the work failed and the rest goes on. The command line then exits with 1. */
  fail(problem: Problem): void;
  /** A summary or a hint. */
  inform(message: string): void;
}

export class WrapsmithError extends Error {
  override readonly name: string = 'WrapsmithError';
  readonly problem: Problem;

  constructor(problem: Problem) {
    super(formatProblem(problem));
    this.problem = problem;
  }
}

/** Wrong usage or a faulty program, as opposed to a bad page. The command line exits with 2. */
export class UsageError extends WrapsmithError {
  override readonly name: string = 'UsageError';
}

const EXCERPT_WIDTH = 100;

export function formatProblem({ at, cause, remedy }: Problem): string {
  const place = at ? `${[at.file, at.line, at.column].filter((part) => part !== undefined).join(':')}: ` : '';
  const sentence = `${place}${cause}.${remedy ? ` ${remedy}${remedy.endsWith('?') ? '' : '.'}` : ''}`;
  if (at?.lineText === undefined || at.column === undefined) return sentence;
  const from = at.column > EXCERPT_WIDTH ? at.column - EXCERPT_WIDTH / 2 : 0;
  const excerpt = at.lineText.slice(from, from + EXCERPT_WIDTH * 1.5).replaceAll('\t', ' ');
  return `${sentence}\n  ${excerpt}\n  ${' '.repeat(at.column - 1 - from)}^`;
}

const SYSTEM_ERRORS: Record<string, readonly [code: string, cause: string, remedy: string]> = {
  ENOENT: ['missing-file', 'there is no such file or folder', 'Check the spelling and the current folder'],
  ENOTDIR: ['missing-file', 'part of this path is a file, not a folder', 'Check the spelling'],
  EISDIR: ['not-a-file', 'this is a folder', 'Name a file'],
  EACCES: ['no-permission', 'permission is denied', 'Change its permissions or choose another place'],
  EPERM: ['no-permission', 'permission is denied', 'Close programs that use it or choose another place'],
  EROFS: ['no-permission', 'the disk is read-only', 'Choose another place'],
  ENOSPC: ['disk-full', 'the disk is full', 'Free some space or write to another disk'],
  EDQUOT: ['disk-full', 'the disk quota is used up', 'Free some space or write to another disk'],
  EFBIG: ['disk-full', 'the file is larger than the system allows', 'Write to another disk or raise the limit'],
};

/** Turns anything thrown into a problem. `file` says where it happened, if the error does not. */
export function problemOf(error: unknown, file?: string): Problem {
  if (error instanceof WrapsmithError) {
    return error.problem.at || file === undefined ? error.problem : { ...error.problem, at: { file } };
  }
  const { code = '', path, message = String(error) } = Object(error) as Partial<NodeJS.ErrnoException>;
  const where = file ?? path;
  const at = where === undefined ? undefined : { file: where };
  const known = SYSTEM_ERRORS[code];
  return known ? { code: known[0], at, cause: known[1], remedy: known[2] } : { code: 'unexpected', at, cause: message };
}

/** A page's text, short enough to quote in a message. */
export function quote(text: string, length = 60): string {
  return JSON.stringify(text.length > length ? `${text.slice(0, length - 1)}…` : text);
}
