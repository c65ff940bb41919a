import stringWidth from 'string-width';
import { getField, isFields, type Column, type DataRecord, type Origin, type Value } from '../../records/record.js';
import { sum } from '../../values/statistics.js';
import type { OpenTable } from '../batches.js';
import { cellText } from '../flat-columns.js';
import { printable, truncate } from './display-width.js';

export interface Screen {
  readonly width: number;
  readonly hasColours: boolean;
}

interface Layout {
  readonly heading: string;
  show(record: DataRecord): string;
}

/** Widths are settled from this many records. Later ones are cut to fit, so that the table streams. */
const SAMPLE_SIZE = 200;
/** Where columns would have to be narrower than this, each record gets a block of lines. */
const NARROWEST_COLUMN = 10;
/** No screen is wider, so the rest of a text need not be measured. */
const LONGEST_TEXT = 1000;
const GAP = '  ';

export async function* tableText({ name, columns, batches }: OpenTable, screen: Screen): AsyncIterable<string> {
  if (name) yield `${paint(show(name), BOLD, screen)}\n`;
  const sample: DataRecord[] = [];
  let layout: Layout | undefined;
  for await (const batch of batches) {
    if (layout) yield batch.map(layout.show).join('');
    else if (sample.push(...batch) > SAMPLE_SIZE) {
      layout = layOut(columns, sample.slice(0, SAMPLE_SIZE), screen, true);
      yield layout.heading + sample.map(layout.show).join('');
    }
  }
  if (layout || sample.length === 0) return;
  layout = layOut(columns, sample, screen, false);
  yield layout.heading + sample.map(layout.show).join('');
}

function layOut(all: readonly Column[], sample: readonly DataRecord[], screen: Screen, goesOn: boolean): Layout {
  const hasOneSource = new Set(sample.map(({ _source }) => String(_source))).size === 1;
  const columns = all.filter(({ name }) => name !== '_provenance' && !(name === '_source' && hasOneSource));
  if (sample[0]!._provenance) return blocks(columns, screen);

  const isNumeric = columns.map(({ name }) => sample.every((record) => isQuantity(getField(record, name))));
  const wanted = columns.map(({ name }) => {
    const widest = Math.max(...sample.map((record) => stringWidth(show(getField(record, name)))));
    return Math.max(stringWidth(show(name)), widest, goesOn ? NARROWEST_COLUMN : 1);
  });
  const widths = shareWidth(wanted, screen.width - GAP.length * (columns.length - 1));
  if (!widths) return blocks(columns, screen);

  const line = (values: readonly Value[]): string => {
    const cells = values.map((value, index) => {
      // A cut number would read as another number.
      const text = isQuantity(value) ? show(value) : truncate(show(value), widths[index]!);
      const padding = ' '.repeat(Math.max(0, widths[index]! - stringWidth(text)));
      return isNumeric[index] ? padding + text : text + padding;
    });
    return cells.join(GAP).trimEnd();
  };
  const rule = widths.map((width) => '─'.repeat(width)).join(GAP);
  return {
    heading: `${paint(line(columns.map(({ name }) => name)), BOLD, screen)}\n${paint(rule, DIM, screen)}\n`,
    show: (record) => `${line(columns.map(({ name }) => getField(record, name)))}\n`,
  };
}

/** Narrows the widest columns until all fit, or gives up. */
function shareWidth(wanted: readonly number[], room: number): number[] | undefined {
  for (let cap = Math.min(room, Math.max(NARROWEST_COLUMN, ...wanted)); cap >= NARROWEST_COLUMN; cap--) {
    const widths = wanted.map((width) => Math.min(width, cap));
    if (sum(widths) <= room) return widths;
  }
  return undefined;
}

/** A line for each field, and under it the origins of its values. */
function blocks(columns: readonly Column[], screen: Screen): Layout {
  const longestName = Math.max(1, ...columns.map(({ name }) => stringWidth(show(name))));
  const labelWidth = Math.min(longestName, Math.ceil(screen.width / 3));
  const fit = (text: string): string => truncate(text, Math.max(NARROWEST_COLUMN, screen.width - labelWidth - 2));
  let count = 0;
  return {
    heading: '',
    show(record) {
      const lines = [paint(`── ${++count} `.padEnd(Math.min(screen.width, 40), '─'), DIM, screen)];
      for (const { name } of columns) {
        const label = truncate(show(name), labelWidth);
        const padding = ' '.repeat(labelWidth - stringWidth(label)) + GAP;
        lines.push((paint(label, BOLD, screen) + padding + fit(show(getField(record, name)))).trimEnd());
        for (const [path, origin] of Object.entries(record._provenance ?? {})) {
          if (path !== name && !path.startsWith(`${name}.`)) continue;
          lines.push(' '.repeat(labelWidth) + GAP + paint(fit(show(describeOrigin(origin))), DIM, screen));
        }
      }
      return `${lines.join('\n')}\n`;
    },
  };
}

function describeOrigin({ page, line, pdfPage, rule, xpath }: Origin): string {
  const place = pdfPage ? `${page}, page ${pdfPage}` : line ? `${page}:${line}` : page;
  return [`← ${place}`, rule, xpath].filter(Boolean).join(GAP);
}

function isMoney(value: Value): value is { amount: number; currency: string | null } {
  return isFields(value) && typeof value.amount === 'number' && 'currency' in value && Object.keys(value).length === 2;
}

function isQuantity(value: Value): boolean {
  return value === null || typeof value === 'number' || isMoney(value);
}

function show(value: Value): string {
  return printable(readable(value).slice(0, LONGEST_TEXT));
}

function readable(value: Value): string {
  if (Array.isArray(value)) return cellText(value.map(readable));
  if (isMoney(value)) {
    const withCents = value.amount.toFixed(2);
    return `${Number(withCents) === value.amount ? withCents : value.amount} ${value.currency ?? ''}`.trimEnd();
  }
  if (!isFields(value)) return cellText(value);
  const members = Object.entries(value).filter(([, member]) => member !== null);
  return members.map(([name, member]) => `${name}: ${readable(member)}`).join(', ');
}

const BOLD = 1;
const DIM = 2;

function paint(text: string, style: number, { hasColours }: Screen): string {
  return hasColours ? `\x1b[${style}m${text}\x1b[0m` : text;
}
