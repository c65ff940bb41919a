import { ask } from '../shell/api.js';
import { kept, useKept, type Kept } from '../shell/kept.js';
import type { PipeDetails } from './model.js';
import { pathOf } from './wording.js';

/** Changes that are not in the pipe's file yet, and the version of the file that they started from. */
interface Draft {
  readonly text: string;
  readonly version: string;
}

export interface Editing {
  /** Absent until the pipe and its draft are loaded. */
  readonly text?: string;
  /** Whether the file has changed under the draft. */
  readonly isOvertaken: boolean;
  readonly hasDraft: boolean;
  change(text: string): void;
  discard(): void;
  /** `version` is the one to replace, or null if there should be no file. */
  save(version?: string | null): Promise<PipeDetails>;
}

const keyOf = (name: string): string => `pipe/${name}`;
const draftOf = (name: string): Kept<Draft> => kept(keyOf(name));

/** A name may be used again, and must not bring an earlier pipe's text with it. */
export async function dropDraft(name: string): Promise<void> {
  await draftOf(name).loaded;
  draftOf(name).set(undefined);
}

export function useEditing(name: string, pipe: PipeDetails | undefined, onSaved: (pipe: PipeDetails) => void): Editing {
  const [stored, setDraft, isLoaded] = useKept<Draft>(keyOf(name));
  const draft = stored?.text === pipe?.text ? undefined : stored;
  return {
    text: isLoaded ? (draft ?? pipe)?.text : undefined,
    hasDraft: draft !== undefined,
    isOvertaken: draft !== undefined && draft.version !== pipe?.version,
    change: (text) => setDraft(text === pipe?.text ? undefined : { text, version: (draft ?? pipe!).version }),
    discard: () => setDraft(undefined),
    async save(version = draft!.version) {
      const saved = await ask<PipeDetails>('PUT', pathOf(name), { text: draft!.text, version });
      onSaved(saved);
      // The user may have typed on meanwhile.
      const { text = saved.text } = draftOf(name).value ?? {};
      setDraft(text === saved.text ? undefined : { text, version: saved.version });
      return saved;
    },
  };
}
