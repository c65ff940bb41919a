import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** A folder that is made when it is first needed, and removed when the process ends, if not before. */
export class TemporaryFolder {
  private path?: string;

  pathOf(name: string): string {
    if (this.path === undefined) {
      this.path = mkdtempSync(join(tmpdir(), 'wrapsmith-'));
      process.on('exit', this.remove);
    }
    return join(this.path, name);
  }

  readonly remove = (): void => {
    process.off('exit', this.remove);
    if (this.path !== undefined) rmSync(this.path, { recursive: true, force: true });
  };
}
