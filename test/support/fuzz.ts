import fc from 'fast-check';
import { UsageError } from '../../src/syntax/problem.js';

/** Damages sample programs at random. Each must give a result or an error with a place. */
export function fuzz(samples, attempt, numRuns = 1500) {
  const pieces = samples.map((sample) => sample.match(/\w+|\s+|./gsu));
  const edit = fc.tuple(fc.nat(), fc.nat(2), fc.constantFrom('', '\\', '"', '\u0000', ...new Set(pieces.flat())));
  const property = fc.property(
    fc.constantFrom(...pieces),
    fc.array(edit, { minLength: 1, maxLength: 3 }),
    (original, edits) => {
      const damaged = [...original];
      for (const [at, removed, added] of edits) damaged.splice(at % damaged.length, removed, added);
      try {
        attempt(damaged.join(''));
      } catch (error) {
        if (!(error instanceof UsageError) || !error.problem.at?.line)
          throw new Error(damaged.join(''), { cause: error });
      }
    },
  );
  fc.assert(property, { seed: 7, numRuns });
}
