// Sorts a page's paths into what tables are drawn with and what only figures are.
import { type Box, boxAround, boxBetween, heightOf, intersection, type Matrix, widthOf } from '../geometry.js';

export interface Painted extends Box {
  readonly colour: string;
}

export interface Shapes {
  /** Level and upright lines, whether stroked or filled as thin bars. */
  readonly strokes: Painted[];
  /** Filled rectangles. */
  readonly fills: Painted[];
  /** Large curved or slanted paths. */
  readonly artwork: Box[];
}

/** The straight pieces of a subpath, and the boxes of all others. */
interface Outline {
  readonly straight: Box[];
  readonly bent: Box[];
}

/** The codes in pdf.js's path data, and how many numbers follow each. */
const [MOVE, LINE, CLOSE] = [0, 1, 4];
const OPERAND_COUNTS = [2, 2, 6, 4, 0];

const GREATEST_SLANT = 0.8;
const THICKEST_RULE = 3.5;
/** Bent pieces up to this size are the round corners of a box, or part of an icon. */
const LARGEST_CORNER = 14;
const PIECES_OF_A_PLOT = 12;
const SMALLEST_ARTWORK = 30;

export function outlinesOf(path: ArrayLike<number>, [a, b, c, d, e, f]: Matrix): Outline[] {
  const outlines: Outline[] = [];
  let outline: Outline = { straight: [], bent: [] };
  let [x, y, startX, startY] = [0, 0, 0, 0];
  for (let at = 0; at < path.length;) {
    const code = path[at] ?? CLOSE;
    at += 1 + (OPERAND_COUNTS[code] ?? 0);
    const u = path[at - 2] ?? 0;
    const v = path[at - 1] ?? 0;
    const nextX = code === CLOSE ? startX : a * u + c * v + e;
    const nextY = code === CLOSE ? startY : b * u + d * v + f;
    if (code === MOVE) {
      outlines.push((outline = { straight: [], bent: [] }));
      startX = nextX;
      startY = nextY;
    } else if (nextX !== x || nextY !== y) {
      const isSquare = Math.min(Math.abs(nextX - x), Math.abs(nextY - y)) <= GREATEST_SLANT;
      (isSquare && (code === LINE || code === CLOSE) ? outline.straight : outline.bent).push(
        boxBetween(x, y, nextX, nextY),
      );
    }
    x = nextX;
    y = nextY;
  }
  return outlines;
}

export function boxOfOutlines(outlines: readonly Outline[]): Box {
  return boxAround(outlines.flatMap(({ straight, bent }) => [...straight, ...bent]));
}

export function paint(shapes: Shapes, outline: Outline, clip: Box, fill?: string, stroke?: string): void {
  const { straight, bent } = outline;
  const box = bent.length === 0 ? boxAround(straight) : boxOfOutlines([outline]);
  const add = (list: Painted[], piece: Box, colour: string): void => {
    const { left, top, right, bottom } = intersection(piece, clip);
    if (left <= right && top <= bottom) list.push({ left, top, right, bottom, colour });
  };
  const isThin = Math.min(widthOf(box), heightOf(box)) <= THICKEST_RULE;
  if (isThin) {
    if (straight.length > 0) add(shapes.strokes, box, stroke ?? fill ?? '');
  } else if (bent.length >= PIECES_OF_A_PLOT || bent.some((piece) => longerSide(piece) > LARGEST_CORNER)) {
    if (longerSide(box) >= SMALLEST_ARTWORK) shapes.artwork.push(intersection(box, clip));
  } else if (straight.length > 0) {
    if (fill !== undefined) add(shapes.fills, box, fill);
    if (stroke !== undefined) for (const piece of straight) add(shapes.strokes, piece, stroke);
  }
}

const longerSide = (box: Box): number => Math.max(widthOf(box), heightOf(box));
