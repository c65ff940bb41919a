import { writeFileAtomically } from '../../formats/atomic-file.js';
import { readTextFile } from '../../formats/text-file.js';
import { WrapsmithError } from '../../syntax/problem.js';
import { saveRepair, type Repair } from '../state/repairs.js';
import { localPath, type Surroundings } from './surroundings.js';

/** Replaces the wrapper, and keeps its old text beside it. */
export async function applyRepair(repair: Repair, surroundings: Surroundings): Promise<Repair> {
  const file = localPath(surroundings, repair.wrapper);
  // The new text may be there already, if the process died before it could note that.
  if (![repair.before, repair.after].includes(await readTextFile(file))) {
    const cause = 'the wrapper has been edited since this repair was proposed';
    const remedy = 'Run the pipe again for a new proposal';
    throw new WrapsmithError({ code: 'stale-repair', at: { file: repair.wrapper }, cause, remedy });
  }
  const backup = `${repair.wrapper}.${repair.at.replace(/[-:]|\.\d+/g, '')}.bak`;
  await writeFileAtomically(localPath(surroundings, backup), repair.before);
  await writeFileAtomically(file, repair.after);
  const applied = { ...repair, state: 'applied', backup } as const;
  await saveRepair(surroundings.state, applied);
  return applied;
}
