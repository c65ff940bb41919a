// A header may name several groups of columns in one band that has no rules between the names.
import { type Box, boxAround, centreOf, runsOf, widthOf } from '../geometry.js';
import { SLACK } from '../rules.js';
import type { Lattice } from './lattice.js';
import { range, type Span } from './table.js';

/** As a share of its columns' width: how far a name may stand from their centre. */
const FARTHEST_OFF_CENTRE = 0.1;
/** In type sizes. */
const WIDEST_PADDING = 1.5;

/** Cuts a span between texts that stand apart, if all are centred over their own columns or flush with them. */
export function cutBetweenNames(lattice: Lattice, span: Span): Span[] {
  if (span.columnEnd - span.column < 3) return [span];
  const words = lattice.wordsIn(span).sort((a, b) => a.left - b.left);
  if (words.length < 2) return [span];
  const { size } = words[0]!;
  const { xs } = lattice;
  const names = runsOf(words, (word, _, run) => word.left - boxAround(run).right > size).map(boxAround);
  const gaps = names.slice(1).map(({ left }, index) => {
    const { right } = names[index]!;
    const borders = range(span.column + 1, span.columnEnd).filter(
      (at) => xs[at]! > right - SLACK && xs[at]! < left + SLACK,
    );
    const offset = (border: number): number => Math.abs(xs[border]! - (left + right) / 2);
    return { first: borders[0], last: borders.at(-1), middle: borders.toSorted((a, b) => offset(a) - offset(b))[0] };
  });
  if (gaps.length === 0 || gaps.some(({ first }) => first === undefined)) return [span];

  const alignments: [border: keyof (typeof gaps)[number], fits: (name: Box, columns: Box) => boolean][] = [
    [
      'middle',
      (name, columns) => Math.abs(centreOf(name) - centreOf(columns)) < widthOf(columns) * FARTHEST_OFF_CENTRE,
    ],
    ['last', (name, columns) => name.left - columns.left < size * WIDEST_PADDING],
    ['first', (name, columns) => columns.right - name.right < size * WIDEST_PADDING],
  ];
  for (const [border, fits] of alignments) {
    const edges = [span.column, ...gaps.map((gap) => gap[border]!), span.columnEnd];
    const pieces = names.map((_, index) => ({ ...span, column: edges[index]!, columnEnd: edges[index + 1]! }));
    // A title such as `Table 3   Loans` also has a gap, but starts at the table's edge and ends in one long piece.
    const mayBeTitle = span.column === 0 && pieces.length === 2 && edges[1]! * 2 !== span.columnEnd;
    if (!mayBeTitle && names.every((name, index) => fits(name, lattice.boxOf(pieces[index]!)))) return pieces;
  }
  return [span];
}
