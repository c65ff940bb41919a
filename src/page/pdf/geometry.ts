/** In points, with y growing downwards. */
export interface Box {
  readonly left: number;
  readonly top: number;
  readonly right: number;
  readonly bottom: number;
}

/** An affine map as PDF writes it: x' = ax + cy + e, y' = bx + dy + f. */
export type Matrix = readonly [a: number, b: number, c: number, d: number, e: number, f: number];

export const widthOf = (box: Box): number => box.right - box.left;
export const heightOf = (box: Box): number => box.bottom - box.top;
export const areaOf = (box: Box): number => widthOf(box) * heightOf(box);
export const centreOf = (box: Box): number => (box.left + box.right) / 2;
export const middleOf = (box: Box): number => (box.top + box.bottom) / 2;

/** How far two boxes overlap from left to right. Where they do not, this is minus the gap. */
export const overlapAcross = (a: Box, b: Box): number => Math.min(a.right, b.right) - Math.max(a.left, b.left);
export const overlapDown = (a: Box, b: Box): number => Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);

export function touches(a: Box, b: Box, slack = 0): boolean {
  return overlapAcross(a, b) >= -slack && overlapDown(a, b) >= -slack;
}

export function encloses(outer: Box, inner: Box, slack = 0): boolean {
  const isWithinSides = inner.left >= outer.left - slack && inner.right <= outer.right + slack;
  return isWithinSides && inner.top >= outer.top - slack && inner.bottom <= outer.bottom + slack;
}

export function holdsCentre(outer: Box, inner: Box): boolean {
  const x = centreOf(inner);
  const y = middleOf(inner);
  return x >= outer.left && x <= outer.right && y >= outer.top && y <= outer.bottom;
}

export function boxAround(boxes: readonly Box[]): Box {
  let left = Infinity;
  let top = Infinity;
  let right = -Infinity;
  let bottom = -Infinity;
  for (const box of boxes) {
    if (box.left < left) left = box.left;
    if (box.top < top) top = box.top;
    if (box.right > right) right = box.right;
    if (box.bottom > bottom) bottom = box.bottom;
  }
  return { left, top, right, bottom };
}

export function boxBetween(x1: number, y1: number, x2: number, y2: number): Box {
  return { left: Math.min(x1, x2), top: Math.min(y1, y2), right: Math.max(x1, x2), bottom: Math.max(y1, y2) };
}

export function intersection(a: Box, b: Box): Box {
  return {
    left: Math.max(a.left, b.left),
    top: Math.max(a.top, b.top),
    right: Math.min(a.right, b.right),
    bottom: Math.min(a.bottom, b.bottom),
  };
}

/** Turns a box about the origin, so that text running `quarters` clockwise from rightwards runs rightwards. */
export function turned(box: Box, quarters: number): Box {
  let { left, top, right, bottom } = box;
  for (let turn = 0; turn < (quarters & 3); turn++) [left, top, right, bottom] = [top, -right, bottom, -left];
  return { left, top, right, bottom };
}

/** The map that applies `inner` first. */
export function compose(outer: Matrix, inner: Matrix): Matrix {
  return [
    outer[0] * inner[0] + outer[2] * inner[1],
    outer[1] * inner[0] + outer[3] * inner[1],
    outer[0] * inner[2] + outer[2] * inner[3],
    outer[1] * inner[2] + outer[3] * inner[3],
    outer[0] * inner[4] + outer[2] * inner[5] + outer[4],
    outer[1] * inner[4] + outer[3] * inner[5] + outer[5],
  ];
}

/** Cuts a list before each item for which `startsRun` holds. */
export function runsOf<T>(items: readonly T[], startsRun: (item: T, previous: T, run: readonly T[]) => boolean): T[][] {
  const runs: T[][] = [];
  let run: T[] = [];
  for (const item of items) {
    const previous = run[run.length - 1];
    if (previous === undefined || startsRun(item, previous, run)) runs.push((run = []));
    run.push(item);
  }
  return runs;
}

/** Groups boxes, from left to right, that overlap sideways or leave less than `slack` between them. */
export function overlappingRuns<T extends Box>(boxes: readonly T[], slack = 0): T[][] {
  let reach = -Infinity;
  const sorted = boxes.toSorted((a, b) => a.left - b.left);
  return runsOf(sorted, (box, previous) => {
    reach = Math.max(reach, previous.right);
    return box.left >= reach + slack;
  });
}
