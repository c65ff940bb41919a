// The corpora give each page's content as text. This finds that text among the page's blocks.
import type { Block, Blocks, Group } from '../../src/analysis/blocks.js';

const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{N}_])+/gu;
/** So many words in a row that agree are no accident. */
const SEED = 4;
const MOST_PLACES = 30;
/** How many blocks from its neighbours in the text a short block is sought. */
const REACH = 25;
const FEWEST_CUT_OFF = 4;

export const wordsOf = (text: string): string[] => text.toLowerCase().match(WORD) ?? [];

/** The F1 of the words of two texts, which is the corpora's measure. */
export function wordScore(wanted: readonly string[], found: readonly string[]): number {
  const left = new Map<string, number>();
  for (const word of wanted) left.set(word, (left.get(word) ?? 0) + 1);
  const right = found.filter((word) => left.get(word)! > 0 && left.set(word, left.get(word)! - 1)).length;
  return wanted.length + found.length === 0 ? 1 : (2 * right) / (wanted.length + found.length);
}

/** For each wanted word its place among the page's words, or -1. The longest common stretches are matched first. */
function tile(wanted: readonly string[], page: readonly string[], isTaken: Uint8Array): Int32Array {
  const seeds = new Map<string, number[]>();
  for (let at = 0; at + SEED <= page.length; at++) {
    const seed = page.slice(at, at + SEED).join(' ');
    const places = seeds.get(seed);
    if (!places) seeds.set(seed, [at]);
    else if (places.length < MOST_PLACES) places.push(at);
  }
  const stretches: { from: number; at: number; length: number }[] = [];
  for (let from = 0; from + SEED <= wanted.length; from++) {
    for (const at of seeds.get(wanted.slice(from, from + SEED).join(' ')) ?? []) {
      if (from > 0 && wanted[from - 1] === page[at - 1]) continue;
      let length = SEED;
      while (from + length < wanted.length && wanted[from + length] === page[at + length]) length++;
      stretches.push({ from, at, length });
    }
  }
  const places = new Int32Array(wanted.length).fill(-1);
  for (const { from, at, length } of stretches.sort((a, b) => b.length - a.length)) {
    const free = Array.from({ length }, (_, step) => step).filter(
      (step) => places[from + step] === -1 && !isTaken[at + step],
    );
    if (free.length < SEED - 1) continue;
    for (const step of free) [places[from + step], isTaken[at + step]] = [at + step, 1];
  }
  return places;
}

/**
 * Marks the blocks that the labels leave out only because the page is long: further posts, items or sections, written
 * just as the wanted ones are. A reader wants those too, so they must not teach the opposite.
 */
export function cutOffBlocks({ list }: Blocks, labels: Float32Array): Uint8Array {
  const wantedWords = new Map<Group, number>();
  for (const [place, { tailGroup, words }] of list.entries())
    wantedWords.set(tailGroup, (wantedWords.get(tailGroup) ?? 0) + words * labels[place]!);
  const total = [...wantedWords.values()].reduce((sum, words) => sum + words, 0);
  const isAlike = ({ tailGroup }: Block): boolean => wantedWords.get(tailGroup)! > total / 5;
  const [from, to] = [labels.findLastIndex((label) => label > 0.5) + 1, list.findLastIndex(isAlike) + 1];
  const left = list.slice(from, to).filter(isAlike);
  return new Uint8Array(list.length).fill(Number(left.length >= FEWEST_CUT_OFF), from, to);
}

/** For each block, the share of its words that are in the wanted text. */
export function labelBlocks(blocks: Blocks, wanted: readonly string[]): Float32Array {
  const texts = blocks.list.map((block) => wordsOf(blocks.textOf(block)));
  const page = texts.flat();
  const blockAt = texts.flatMap((words, block) => words.map(() => block));
  const starts = [0];
  for (const { length } of texts) starts.push(starts.at(-1)! + length);
  const isTaken = new Uint8Array(page.length);
  const places = tile(wanted, page, isTaken);

  // What is left may be whole short blocks, near the words that come before or after it.
  for (let from = 0, near = 0; from < wanted.length; from++) {
    if (places[from]! >= 0) {
      near = blockAt[places[from]!]!;
      continue;
    }
    const fits = (block: number): boolean =>
      texts[block]?.length !== 0 &&
      texts[block]?.every(
        (word, step) => word === wanted[from + step] && places[from + step] === -1 && !isTaken[starts[block]! + step],
      ) === true;
    const next = blockAt[places.subarray(from).find((place) => place >= 0) ?? -1] ?? near;
    const block = Array.from({ length: REACH }, (_, step) => [near + step, next - step])
      .flat()
      .find(fits);
    if (block === undefined) continue;
    for (let step = 0; step < texts[block]!.length; step++)
      [places[from + step], isTaken[starts[block]! + step]] = [starts[block]! + step, 1];
    near = block;
  }
  const labels = Float32Array.from(
    texts,
    ({ length }, block) =>
      isTaken.subarray(starts[block], starts[block + 1]).reduce((sum, one) => sum + one, 0) / length,
  );
  // A block without words, such as a dash, goes with the one before it.
  for (const [block, label] of labels.entries()) if (Number.isNaN(label)) labels[block] = labels[block - 1] ?? 0;
  return labels;
}
