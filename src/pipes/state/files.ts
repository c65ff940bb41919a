// The files and tables that deliveries have made, and may therefore replace.
import type { State } from './tables.js';

/** Notes that a delivery writes `file`. If it exists and no delivery made it, gives false and notes nothing. */
export async function claimFile(
  state: State,
  owner: { pipe: string; delivery: string },
  file: string,
  isFree: boolean,
): Promise<boolean> {
  if (await state.selectFrom('pipe_files').select('file').where('file', '=', file).executeTakeFirst()) return true;
  const unnamed = state.updateTable('pipe_files').where((row) => row.and(owner));
  if (await unnamed.where('file', 'is', null).set({ file }).returning('file').executeTakeFirst()) return true;
  if (isFree)
    await state
      .insertInto('pipe_files')
      .values({ ...owner, file })
      .execute();
  return isFree;
}
