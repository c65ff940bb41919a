// The lines that a reader sees on a page, however they were drawn.
import type { Painted } from './content/shapes.js';
import {
  areaOf,
  type Box,
  boxAround,
  centreOf,
  encloses,
  heightOf,
  middleOf,
  overlapAcross,
  overlappingRuns,
  runsOf,
  touches,
  widthOf,
} from './geometry.js';

/** Rules are boxes of no thickness. */
export interface Rules {
  /** From top to bottom. */
  readonly level: readonly Box[];
  readonly upright: readonly Box[];
}

/** Lines that miss each other by this many points are taken to meet. */
export const SLACK = 2.5;
const NEARLY_ALL = 0.9;
const SHORTEST_RULE = 5;
/** A page with more is a map or a plan, and only its longest lines and largest areas are looked at. */
const MOST_RULES = 2000;
const MOST_FILLS = 3000;
const WHITE = /^#f[d-f]f[d-f]f[d-f]$/;

/** Joins pieces that lie end to end or side by side. */
export function rulesOf(pieces: readonly Box[]): Rules {
  const level = pieces.filter((piece) => widthOf(piece) >= heightOf(piece));
  const upright = pieces.filter((piece) => widthOf(piece) <= heightOf(piece));
  return { level: joinLevel(level), upright: joinLevel(upright.map(mirrored)).map(mirrored) };
}

const mirrored = ({ left, top, right, bottom }: Box): Box => ({ left: top, top: left, right: bottom, bottom: right });

function joinLevel(pieces: Box[]): Box[] {
  pieces.sort((a, b) => middleOf(a) - middleOf(b));
  const rows = runsOf(pieces, (piece, _, row) => middleOf(piece) - middleOf(row[0]!) > SLACK);
  const rules = rows
    .flatMap((row) => overlappingRuns(row, SLACK).map(boxAround))
    .filter((box) => widthOf(box) >= SHORTEST_RULE)
    .map((box) => ({ left: box.left, top: middleOf(box), right: box.right, bottom: middleOf(box) }));
  return largest(rules, MOST_RULES).sort((a, b) => a.top - b.top);
}

function largest<T extends Box>(boxes: T[], count: number): T[] {
  if (boxes.length <= count) return boxes;
  return boxes.toSorted((a, b) => widthOf(b) + heightOf(b) - widthOf(a) - heightOf(a)).slice(0, count);
}

/** The coloured areas. Word processors shade a cell and then each line in it again; those lines are left out. */
export function shadedAreas(fills: readonly Painted[]): Box[] {
  const visible = fills.filter(({ colour }) => !WHITE.test(colour));
  const coloured = largest(visible, MOST_FILLS).sort((a, b) => areaOf(b) - areaOf(a));
  const areas: Painted[] = [];
  for (const fill of coloured) {
    if (!areas.some((area) => encloses(area, fill, 1) && area.colour === fill.colour)) areas.push(fill);
  }
  return areas;
}

/** White lines show only on colour. */
export function visibleStrokes(strokes: readonly Painted[], areas: readonly Box[]): Box[] {
  return strokes.filter((stroke) => !WHITE.test(stroke.colour) || areas.some((area) => touches(area, stroke, 1)));
}

export function edgesOf({ left, top, right, bottom }: Box): Box[] {
  return [
    { left, top, right, bottom: top },
    { left, top: bottom, right, bottom },
    { left, top, right: left, bottom },
    { left: right, top, right, bottom },
  ];
}

/** The groups of rules that cross or meet. */
export function networksOf({ level, upright }: Rules): Rules[] {
  const unreached = { level: new Set(level), upright: new Set(upright) };
  const reach = (from: Box, among: Set<Box>, found: Box[]): void => {
    for (const rule of among) if (touches(from, rule, SLACK) && among.delete(rule)) found.push(rule);
  };
  const networks: Rules[] = [];
  for (const start of unreached.upright) {
    unreached.upright.delete(start);
    const network = { level: [] as Box[], upright: [start] };
    for (let uprightDone = 0, levelDone = 0; uprightDone < network.upright.length;) {
      for (const rule of network.upright.slice(uprightDone)) reach(rule, unreached.level, network.level);
      uprightDone = network.upright.length;
      for (const rule of network.level.slice(levelDone)) reach(rule, unreached.upright, network.upright);
      levelDone = network.level.length;
    }
    if (network.level.length > 0) networks.push(network);
  }
  return networks;
}

export const boxOfRules = ({ level, upright }: Rules): Box => boxAround([...level, ...upright]);

/** The level rules that pass between two boxes, one above the other. */
export function rulesBetween(level: readonly Box[], above: Box, below: Box): Box[] {
  return level.filter((rule) => rule.top > middleOf(above) && rule.top < middleOf(below));
}

/** The level rules that run from one side of a box to the other, or nearly. */
export function rulesAcross(level: readonly Box[], box: Box): Box[] {
  return level.filter((rule) => overlapAcross(rule, box) > widthOf(box) * NEARLY_ALL);
}

export const passesOver = (rule: Box, box: Box): boolean => rule.left <= centreOf(box) && rule.right >= centreOf(box);
