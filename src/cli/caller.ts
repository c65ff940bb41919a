// Where `wrapsmith mcp` has called this command, it is confined to its folder, and tells that process what happens.
import type { Access } from '../fetch/options.js';
import type { CallMessage } from '../mcp/call.js';
import type { Grants } from '../pipes/grants.js';

interface Caller {
  readonly access: Access;
  tell(message: CallMessage): void;
}

const grants = process.env.WRAPSMITH_CALLER_GRANTS;

export const caller: Caller | undefined = grants === undefined ? undefined : await join(JSON.parse(grants) as Grants);

async function join(granted: Grants): Promise<Caller> {
  const { accessOf } = await import('../pipes/grants.js');
  process.on('disconnect', () => process.exit(1));
  process.channel?.unref();
  return { access: accessOf('.', granted), tell: (message) => process.send?.(message) };
}
