// Two numbered titles next to each other, such as `Table 1` and `Table 2`, head two things that stand side by side.
import { type Box, middleOf } from './geometry.js';
import { isCaption, type Line, type Phrase } from './lines.js';

type Gap = Pick<Box, 'left' | 'right'>;

// In type sizes.
const FARTHEST_OFFSET = 1.5;
const NARROWEST_GUTTER = 0.75;
const WIDEST_ROW_GAP = 3;

/** The gutter under such a pair. `boxes` are the ruled tables and the level rules. */
export function gutterUnderCaptions(lines: readonly Line[], boxes: readonly Box[]): Box | undefined {
  const phrases = lines.flatMap((line) => line.phrases);
  const captions = phrases.filter(({ text }) => isCaption(text));
  for (const first of captions) {
    if (!lines.some((line) => line.phrases[0] === first)) continue;
    const isBeside = (other: Phrase): boolean =>
      other.left > first.right && Math.abs(middleOf(other) - middleOf(first)) < first.size * FARTHEST_OFFSET;
    const second = captions.find(isBeside);
    const gutter = second && gutterBetween(first, second, [...phrases, ...boxes], captions);
    if (gutter) return gutter;
  }
  return undefined;
}

/** Follows the gaps between two titles down the page, until all are closed or something new begins. */
function gutterBetween(
  first: Phrase,
  second: Phrase,
  content: readonly Box[],
  captions: readonly Box[],
): Box | undefined {
  const { size } = first;
  const top = Math.min(first.top, second.top);
  const underCaptions = Math.max(first.bottom, second.bottom);
  let bottom = underCaptions;
  let gaps: Gap[] = [{ left: first.right, right: second.left }];
  for (const box of content.filter((each) => middleOf(each) > top).sort((a, b) => a.top - b.top)) {
    const isNew = box.top > bottom && (captions.includes(box) || box.top - bottom > size * WIDEST_ROW_GAP);
    const open = gaps
      .flatMap((gap) => without(gap, box))
      .filter(({ left, right }) => right - left > size * NARROWEST_GUTTER);
    if (isNew || open.length === 0) {
      bottom = Math.min(bottom, box.top);
      break;
    }
    [gaps, bottom] = [open, Math.max(bottom, box.bottom)];
  }
  if (bottom <= underCaptions) return undefined;
  // A title that is flush left starts where its table does. Under centred ones, the widest gap is the gutter.
  const widest = gaps.reduce((a, b) => (b.right - b.left > a.right - a.left ? b : a));
  const startsFlush = content.every((box) => box.top > bottom || box.bottom < top || box.left > first.left - size);
  const { left, right } = startsFlush ? gaps.at(-1)! : widest;
  return { left: (left + right) / 2, right: (left + right) / 2, top, bottom };
}

function without(gap: Gap, box: Box): Gap[] {
  if (box.right <= gap.left || box.left >= gap.right) return [gap];
  return [
    { left: gap.left, right: box.left },
    { left: box.right, right: gap.right },
  ];
}
