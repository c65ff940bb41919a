import { fold, squeezed } from '../../values/fold.js';
import { addToGroup } from '../../values/groups.js';
import type { Term } from './ontology.js';

interface Name {
  readonly written: string;
  readonly label: string;
}

interface NameIndex {
  /** By folded words, with the spaces left out: `EE.UU`, `EE. UU.` and `EEUU` are one name. */
  readonly names: ReadonlyMap<string, readonly Name[]>;
  readonly longest: number;
}

/** Inside a sentence, `US` is a country only in capitals. */
const ABBREVIATION = /^[\p{Lu}.]{1,3}$/u;
const indexes = new WeakMap<Term, NameIndex>();

function indexOf(term: Term): NameIndex {
  let index = indexes.get(term);
  if (!index) {
    const names = new Map<string, Name[]>();
    let longest = 0;
    for (const { label, variants } of term.instances) {
      for (const written of [label, ...variants]) {
        const key = squeezed(written);
        addToGroup(names, key, { written, label });
        longest = Math.max(longest, key.length);
      }
    }
    indexes.set(term, (index = { names, longest }));
  }
  return index;
}

/** Names that fold alike, such as `C` and `C++`, are told apart by how the text writes them. */
function labelAmong(names: readonly Name[], text: string, isWholeText: boolean): string | undefined {
  const written = names.filter((name) => text.includes(name.written));
  if (written.length > 0) return written.sort((a, b) => b.written.length - a.written.length)[0]!.label;
  const fitting = names.filter((name) => isWholeText || !ABBREVIATION.test(name.written));
  return fitting.every((name) => name.label === fitting[0]!.label) ? fitting[0]?.label : undefined;
}

/** The representatives of the instances that `text` names as whole words, in its order. The longest name wins. */
export function instancesIn(text: string, term: Term): string[] {
  if (term.instances.length === 0) return [];
  const { names, longest } = indexOf(term);
  const words = fold(text).split(' ').filter(Boolean);
  const labels = new Set<string>();
  for (let start = 0; start < words.length;) {
    let found: { label: string; end: number } | undefined;
    for (let end = start, key = ''; end < words.length && key.length < longest;) {
      key += words[end++];
      const candidates = names.get(key);
      const label = candidates && labelAmong(candidates, text, end - start === words.length);
      if (label !== undefined) found = { label, end };
    }
    if (found) labels.add(found.label);
    start = found?.end ?? start + 1;
  }
  return [...labels];
}
