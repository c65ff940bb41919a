import { COLOURS, type Layer } from '../page/painter.js';
import type { Preview } from '../shell/api.js';

/** The index of a pattern's colour. Helpers are not counted, so that colours stay as they come and go. */
function colourIndexOf({ outline, table }: Preview, name: string): number {
  const patterns = outline?.patterns.filter(({ role }) => role !== 'auxiliary' && role !== 'page');
  const names = patterns?.map((pattern) => pattern.name) ?? [...new Set(table?.columns.map(({ field }) => field))];
  return Math.max(0, names.indexOf(name)) % COLOURS.length;
}

export const colourOf = (preview: Preview, name: string): string => COLOURS[colourIndexOf(preview, name)]!;

export function patternOfColumn({ outline }: Preview, column: string): string {
  const labels = column.split('.');
  const named = outline?.patterns.findLast(({ label }) => labels.includes(label));
  // Any other column is that of a labelled fact.
  return (named ?? outline?.patterns.findLast(({ options }) => options.labels))?.name ?? labels[0]!;
}

export const colourOfColumn = (preview: Preview, column: string): string =>
  colourOf(preview, patternOfColumn(preview, column));

/** Helpers show only while they are selected, and the selected pattern lies on top. */
export function layersOf(preview: Preview, page: string, selected: string | undefined): Layer[] {
  const layers = Object.entries(preview.marks?.[page] ?? {}).flatMap(([name, marks]) => {
    const role = preview.outline?.patterns.find((pattern) => pattern.name === name)?.role ?? 'field';
    const isStrong = name === selected;
    if (role === 'page' || (role === 'auxiliary' && !isStrong)) return [];
    return {
      marks,
      colour: colourIndexOf(preview, name),
      isGroup: role === 'record' || role === 'auxiliary',
      isStrong,
    };
  });
  return layers.sort((a, b) => Number(b.isGroup) - Number(a.isGroup) || Number(a.isStrong) - Number(b.isStrong));
}
