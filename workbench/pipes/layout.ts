// Where the parts of a pipe stand, and the way that each link takes between them.
import type { Part } from './model.js';

export const SIZE = { width: 188, height: 56 };
const GAP = { x: 56, y: 20 };

/** The left edge and the middle height of a part, or of a lane that carries a link past a column. */
export interface Point {
  readonly x: number;
  readonly y: number;
}

export interface Link {
  readonly from: Part;
  readonly to: Part;
  readonly lanes: readonly Point[];
}

interface Slot {
  readonly height: number;
  readonly inputs: readonly Slot[];
  place: Point;
}

const inputsOf = (part: Part, parts: readonly Part[]): Part[] =>
  parts.filter(({ name, section }) => section !== 'deliver' && part.inputs.includes(name));

/** A part stands to the right of all that it reads, and deliveries stand last. */
function columnsOf(parts: readonly Part[]): Part[][] {
  const columns: Part[][] = [];
  let waiting = parts.filter(({ section }) => section !== 'deliver');
  while (waiting.length > 0) {
    const ready = waiting.filter((part) => inputsOf(part, waiting).length === 0);
    // A cycle is a fault of the text, and still has to be drawn.
    const column = ready.length > 0 ? ready : waiting;
    columns.push(column);
    waiting = waiting.filter((part) => !column.includes(part));
  }
  return [...columns, parts.filter(({ section }) => section === 'deliver')];
}

/** Puts each slot as near as it can be to the height of its inputs. */
function stack(slots: readonly Slot[], x: number): void {
  const wishOf = ({ inputs }: Slot): number =>
    inputs.reduce((sum, { place }) => sum + place.y, 0) / (inputs.length || 1);
  let [top, shift] = [-Infinity, 0];
  for (const slot of slots.toSorted((a, b) => wishOf(a) - wishOf(b))) {
    slot.place = { x, y: Math.max(top + slot.height / 2, wishOf(slot)) };
    top = slot.place.y + slot.height / 2 + GAP.y;
    shift += (slot.place.y - wishOf(slot)) / slots.length;
  }
  for (const slot of slots) slot.place = { x, y: slot.place.y - shift };
}

/** A layered drawing after Sugiyama: a link that skips a column has a slot of its own there, so no part hides it. */
export function layOut(parts: readonly Part[]): { places: Map<Part, Point>; links: Link[] } {
  const columns = columnsOf(parts);
  const columnOf = (part: Part): number => columns.findIndex((column) => column.includes(part));
  /** A part's own slot, and then those of its links in each further column. */
  const trails = new Map<Part, Slot[]>();
  columns.forEach((column, index) => {
    const place = { x: 0, y: 0 };
    const readsLater = (input: Part): boolean =>
      parts.some((reader) => columnOf(reader) > index && inputsOf(reader, parts).includes(input));
    const own = column.map((part): Slot => {
      const inputs = inputsOf(part, parts).flatMap((input) => trails.get(input)?.at(-1) ?? []);
      return { height: SIZE.height, inputs, place };
    });
    const lanes = [...trails].flatMap(([input, trail]) => {
      if (!readsLater(input)) return [];
      trail.push({ height: 0, inputs: trail.slice(-1), place });
      return trail.slice(-1);
    });
    column.forEach((part, row) => trails.set(part, [own[row]!]));
    stack([...own, ...lanes], index * (SIZE.width + GAP.x));
  });
  const links = parts.flatMap((to) =>
    inputsOf(to, parts).map((from) => {
      const lanes = trails.get(from)!.slice(1, Math.max(1, columnOf(to) - columnOf(from)));
      return { from, to, lanes: lanes.map(({ place }) => place) };
    }),
  );
  return { places: new Map(parts.map((part) => [part, trails.get(part)![0]!.place])), links };
}

/** An SVG path that bends only in the gaps between columns. */
export function pathThrough(start: Point, lanes: readonly Point[], end: Point): string {
  let from = start;
  const pieces = [...lanes, end].map((to) => {
    const middle = (from.x + to.x) / 2;
    const curve = `C${middle},${from.y} ${middle},${to.y} ${to.x},${to.y}`;
    from = { x: to.x + SIZE.width, y: to.y };
    return to === end ? curve : `${curve}H${from.x}`;
  });
  return `M${start.x},${start.y}${pieces.join('')}`;
}
