import type { Place, Problem } from './problem.js';

/** The refusal of something that a later release has stored. `what` is as in "this pipe". */
export function newerVersion(what: string, version: number, newestKnown: number, at: Place): Problem {
  const cause = `${what} has version ${version}, and this Wrapsmith reads up to version ${newestKnown}`;
  return { code: 'newer-version', at, cause, remedy: 'Upgrade Wrapsmith' };
}
