// One page's words and shapes, as blocks in reading order.
import { median, shareOf } from '../../values/statistics.js';
import { blocksOf, type Pair, type TextBlock } from './blocks.js';
import type { Word } from './content/words.js';
import { areaOf, type Box, encloses, middleOf, overlapAcross, overlapDown, runsOf } from './geometry.js';
import { type Line, linesOf, wordsOf } from './lines.js';
import { boxOfRules, edgesOf, networksOf, type Rules, rulesOf, shadedAreas, SLACK, visibleStrokes } from './rules.js';
import type { Sheet } from './sheet.js';
import { gutterBetweenBlocks } from './side-by-side.js';
import { readAligned, readContinuation } from './tables/aligned.js';
import { continues, leftOverRows, repeatedHeader } from './tables/continuation.js';
import { findRegions } from './tables/regions.js';
import { FILLED_SHARE_OVER_ARTWORK, headsUndrawnRows, readRuled } from './tables/ruled.js';
import { isValue, type PdfTable } from './tables/table.js';
import { partsAround, type Zone, zonesOf } from './zones.js';

export type Block = TextBlock | Pair | PdfTable;

interface Drawing {
  readonly tables: PdfTable[];
  /** Charts and diagrams, whose labels are no tables however well they line up. */
  readonly figures: Box[];
  readonly level: readonly Box[];
}

interface LayoutContext extends Drawing {
  readonly usualSize: number;
}

/** In line heights: blocks that stand side by side end at a gap this tall. */
const BAND_GAP = 1.2;

/** `lines` are those of the page's body, and `openTable` is the table that the page before ended with. */
export function layOut(sheet: Sheet, lines: readonly Line[], openTable?: PdfTable): Block[] {
  const blocks = blocksOnPage(sheet, lines);
  const first = blocks.slice(0, 2).find((block) => block.kind === 'table');
  if (!openTable || (first && continues(openTable, first) !== undefined)) return blocks;

  // The rest of a table may be too short, or leave too many columns empty, to show its shape alone.
  const start = repeatedHeader(lines, openTable);
  if (start === 0 && first && (first !== blocks[0] || hasOwnHeader(first))) return blocks;
  const end = start + leftOverRows(lines.slice(start), openTable.columns);
  if (end === start || (first && lines[end - 1]!.bottom < middleOf(first))) return blocks;
  return [readContinuation(lines.slice(start, end), openTable.columns), ...blocksOnPage(sheet, lines.slice(end))];
}

function hasOwnHeader({ cells, headerRows }: PdfTable): boolean {
  return headerRows > 0 && !cells.some((cell) => cell.row === 0 && isValue(cell.text) && !cell.bold);
}

function blocksOnPage(sheet: Sheet, lines: readonly Line[]): Block[] {
  const words = wordsOf(lines);
  const drawing = readDrawing(sheet, words);
  const taken = new Set(drawing.tables.flatMap((table) => table.words));
  const rest = lines.flatMap((line) => {
    const own = wordsOf([line]);
    const free = own.filter((word) => !taken.has(word));
    return free.length === own.length ? line : linesOf(free, sheet.drawsSpaces);
  });
  const context = { ...drawing, usualSize: median(words.map((word) => word.size)) };
  return zonesOf({ lines: rest, tables: drawing.tables }, drawing.level).flatMap((zone) => blocksInZone(zone, context));
}

/** Strokes are tried alone first, since shading often has edges where cells have none. */
function readDrawing(sheet: Sheet, words: readonly Word[]): Drawing {
  const areas = shadedAreas(sheet.fills);
  const strokes = visibleStrokes(sheet.strokes, areas);
  const stroked = rulesOf(strokes);
  const grids = networksOf(stroked)
    .filter((network) => network.upright.length > 2 && network.level.length > 2)
    .map(boxOfRules);
  const loose = areas.filter(
    (area) => !grids.some((grid) => encloses(grid, area, SLACK) || encloses(area, grid, -SLACK * 2)),
  );
  const rules: Rules = loose.length === 0 ? stroked : rulesOf([...strokes, ...loose.flatMap(edgesOf)]);

  const drawing: Drawing = { tables: [], figures: [...sheet.artwork], level: rules.level };

  let free = words;
  const innermostFirst = networksOf(rules).sort((a, b) => areaOf(boxOfRules(a)) - areaOf(boxOfRules(b)));
  for (const network of innermostFirst) {
    const found = readRuled(network, free, sheet.artwork);
    if (found === 'figure') drawing.figures.push(boxOfRules(network));
    if (typeof found === 'string' || found.rowCount < 2 || headsUndrawnRows(found, free)) continue;
    drawing.tables.push(found);
    const taken = new Set(found.words);
    free = free.filter((word) => !taken.has(word));
  }
  return drawing;
}

function blocksInZone({ lines, tables }: Zone, context: LayoutContext): Block[] {
  const ruled = tables.toSorted((a, b) => a.top - b.top);
  const tablesAbove = (line: Line): number => ruled.filter((table) => middleOf(table) < middleOf(line)).length;
  const stretches = ruled.map((): Line[] => []).concat([[]]);
  for (const line of lines) stretches[tablesAbove(line)]!.push(line);
  return stretches.flatMap((stretch, index) => [...blocksInLines(stretch, context), ...ruled.slice(index, index + 1)]);
}

function blocksInLines(lines: readonly Line[], context: LayoutContext): Block[] {
  const found = findRegions(lines, context.level, (region) => {
    const table = readAligned(region, context.level);
    return table && !isInFigure(table, context.figures) && !gutterBetweenBlocks(region) ? table : undefined;
  });
  const blocks: Block[] = [];
  let done = 0;
  for (const { start, end, table } of found) {
    blocks.push(...textBlocks(lines.slice(done, start), context), table);
    done = end;
  }
  return [...blocks, ...textBlocks(lines.slice(done), context)];
}

function textBlocks(lines: readonly Line[], context: LayoutContext): Block[] {
  const bands = runsOf(lines, (line, previous) => line.top - previous.bottom > line.size * BAND_GAP);
  const gutters = bands.map(gutterBetweenBlocks);
  // A band with a gutter is read by itself, and the bands between such are read together.
  const stretches = runsOf([...bands.keys()], (index) => (gutters[index] ?? gutters[index - 1]) !== undefined);
  return stretches.flatMap((indices) => {
    const [stretch, gutter] = [indices.flatMap((index) => bands[index]!), gutters[indices[0]!]];
    if (!gutter) return blocksOf(stretch, context.usualSize);
    return partsAround({ lines: stretch, tables: [] }, gutter).flatMap((part) => blocksInLines(part.lines, context));
  });
}

function isInFigure(table: PdfTable, figures: readonly Box[]): boolean {
  const overlapping = figures.filter((figure) => overlapAcross(figure, table) > 0 && overlapDown(figure, table) > 0);
  if (overlapping.length === 0) return false;
  // A dense table may lie over a watermark.
  return (
    overlapping.length > 1 ||
    table.rowCount < 4 ||
    shareOf(table.cells, (cell) => cell.text) < FILLED_SHARE_OVER_ARTWORK
  );
}
