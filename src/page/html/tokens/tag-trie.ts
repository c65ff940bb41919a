// Spells out the common tag names as an automaton, so that a name gives its id without ever becoming a string.
import { COMMON_NAMES, Tag } from '../../tags.js';
import { endsTagName, lowerCase } from './bytes.js';

const ALPHABET = 'abcdefghijklmnopqrstuvwxyz123456-';

export enum Trie {
  /** The symbol of a byte that ends a name. */
  EndOfName = 0,
  /** The state after any letters that no common name starts with. It never leads anywhere else. */
  Uncommon = 0,
  /** A state is the index of its row, which has a cell for each symbol. */
  RowWidth = 35,
  Root = RowWidth,
}

const OTHER_SYMBOL = ALPHABET.length + 1;

export const SYMBOLS = Uint8Array.from({ length: 256 }, (_, byte) =>
  endsTagName(byte) ? Trie.EndOfName : ALPHABET.indexOf(String.fromCharCode(lowerCase(byte))) + 1 || OTHER_SYMBOL,
);

function buildTransitions(): Uint16Array {
  const cells = new Uint16Array(2 ** 15);
  let lastState: number = Trie.Root;
  for (let tag = Tag.Text + 1; tag < Tag.FirstCustom; tag++) {
    let state: number = Trie.Root;
    for (const letter of COMMON_NAMES[tag]!) {
      state = cells[state + SYMBOLS[letter.charCodeAt(0)]!] ||= lastState += Trie.RowWidth;
    }
    cells[state + Trie.EndOfName] = tag;
  }
  return cells;
}

/** At `state + symbol`, the next state. At `state + EndOfName`, the tag that was spelt, or 0 if it is not common. */
export const TRANSITIONS = buildTransitions();
