// Plays a page's drawing operators (ISO 32000-1, sections 8.4 and 9.4) to learn where each glyph and line falls.
// pdf.js's own text content will not do: it joins neighbouring cells into one string, and has no lines.
import type { PDFPageProxy } from 'pdfjs-dist/legacy/build/pdf.mjs';
import { type Box, compose, heightOf, intersection, type Matrix, widthOf } from '../geometry.js';
import { pdfjs } from '../pdfjs.js';
import { boxOfOutlines, outlinesOf, paint, type Shapes } from './shapes.js';
import { type Word, WordCollector } from './words.js';

export interface Content extends Shapes {
  /** The paper, as a viewer shows it. */
  readonly bounds: Box;
  readonly words: Word[];
  /** Whether an image covers much of the page. */
  readonly hasLargeImage: boolean;
  /** Whether the drawing stops in the middle of a text. pdf.js passes on what it could read, with no other sign. */
  readonly breaksOff: boolean;
}

interface Font {
  readonly name?: string;
  readonly bold?: boolean;
  readonly black?: boolean;
  readonly fontMatrix?: Matrix;
  readonly isType3Font?: boolean;
  readonly bbox?: readonly [number, number, number, number];
}

/** A number moves the pen back, in thousandths of the type size. */
type Glyph = number | { readonly unicode: string; readonly width: number; readonly isSpace: boolean };

interface State {
  matrix: Matrix;
  clip: Box;
  fill: string;
  stroke: string;
  font: Font;
  fontSize: number;
  characterSpacing: number;
  wordSpacing: number;
  stretch: number;
  leading: number;
  rise: number;
  isOutlined: boolean;
}

const { AnnotationMode, OPS } = pdfjs;
const IDENTITY: Matrix = [1, 0, 0, 1, 0, 0];
const FILL_AND_STROKE_MODE = 2;
const BOLD_NAME = /bold|black|heavy|demi|cmbx/i;
/** The tangent of the steepest angle at which text still counts as level. Steeper text is a stamp or a watermark. */
const GREATEST_TILT = 0.2;
const LARGE_IMAGE_SHARE = 0.25;
const FILLS = new Set([OPS.fill, OPS.eoFill]);
const STROKES = new Set([OPS.stroke, OPS.closeStroke]);

export async function readContent(page: PDFPageProxy): Promise<Content> {
  // The values of filled-in forms are annotations.
  const { fnArray, argsArray } = await page.getOperatorList({ annotationMode: AnnotationMode.ENABLE });
  const fonts = new Map<string, Font>();
  for (const [index, operator] of fnArray.entries()) {
    if (operator !== OPS.dependency) continue;
    for (const id of argsArray[index] as string[]) {
      if (/^g_.*_f\d+$/.test(id) && !fonts.has(id))
        fonts.set(id, await new Promise((found) => page.commonObjs.get(id, found)));
    }
  }
  const { transform, width, height } = page.getViewport({ scale: 1 });
  const player = new Player(transform as unknown as Matrix, { left: 0, top: 0, right: width, bottom: height }, fonts);
  fnArray.forEach((operator, index) => player.play(operator, argsArray[index] as never));
  return player.finish();
}

class Player {
  private readonly shapes: Shapes = { strokes: [], fills: [], artwork: [] };
  private readonly words = new WordCollector();
  private readonly saved: State[] = [];
  private readonly initial: State;
  private state: State;
  private lineMatrix = IDENTITY;
  /** How far the pen has moved along the line. */
  private advance = 0;
  private clipsNextPath = false;
  private hasLargeImage = false;
  private isInText = false;

  constructor(
    matrix: Matrix,
    private readonly bounds: Box,
    private readonly fonts: ReadonlyMap<string, Font>,
  ) {
    const text = { font: {}, fontSize: 0, characterSpacing: 0, wordSpacing: 0, stretch: 1, leading: 0, rise: 0 };
    this.initial = { matrix, clip: bounds, fill: '#000000', stroke: '#000000', isOutlined: false, ...text };
    this.state = { ...this.initial };
  }

  finish(): Content {
    const { shapes, bounds, hasLargeImage, isInText } = this;
    return { ...shapes, bounds, words: this.words.finish(), hasLargeImage, breaksOff: isInText };
  }

  /** pdf.js does not type its operands, so each case names what it takes them for. */
  play(operator: number, operands: [never, never, never, never]): void {
    const { state } = this;
    switch (operator) {
      case OPS.showText:
        return this.showText(operands[0]);
      case OPS.constructPath:
        return this.drawPath(operands[0], operands[1]);
      case OPS.save:
        return this.save();
      case OPS.restore:
      case OPS.paintFormXObjectEnd:
        this.state = this.saved.pop() ?? state;
        return;
      case OPS.transform:
        return this.transform(operands as unknown as Matrix);
      case OPS.paintFormXObjectBegin:
        this.save();
        return this.transform((operands[0] as Matrix | null) ?? IDENTITY);
      case OPS.beginAnnotation:
        this.state = { ...this.initial };
        return this.transform(compose(operands[2], operands[3]));
      case OPS.clip:
      case OPS.eoClip:
        this.clipsNextPath = true;
        return;
      case OPS.beginText:
        this.isInText = true;
        return this.startLine(IDENTITY);
      case OPS.endText:
        this.isInText = false;
        return;
      case OPS.setTextMatrix:
        return this.startLine(operands[0]);
      case OPS.setLeadingMoveText:
        state.leading = -(operands[1] as number);
        return this.moveLine(operands[0], operands[1]);
      case OPS.moveText:
        return this.moveLine(operands[0], operands[1]);
      case OPS.nextLine:
        return this.moveLine(0, -state.leading);
      case OPS.setFont:
        return this.setFont(operands[0], operands[1]);
      case OPS.setGState:
        for (const [key, value] of operands[0] as [string, [string, number]][])
          if (key === 'Font') this.setFont(...value);
        return;
      default:
        return this.setParameter(operator, operands);
    }
  }

  private setParameter(operator: number, operands: [never, ...never[]]): void {
    const { state } = this;
    if (operator === OPS.setFillRGBColor) state.fill = operands[0];
    else if (operator === OPS.setStrokeRGBColor) state.stroke = operands[0];
    else if (operator === OPS.setFillColorN) state.fill = 'pattern';
    else if (operator === OPS.setCharSpacing) state.characterSpacing = operands[0];
    else if (operator === OPS.setWordSpacing) state.wordSpacing = operands[0];
    else if (operator === OPS.setHScale) state.stretch = operands[0] / 100;
    else if (operator === OPS.setLeading) state.leading = operands[0];
    else if (operator === OPS.setTextRise) state.rise = operands[0];
    else if (operator === OPS.setTextRenderingMode) state.isOutlined = operands[0] === FILL_AND_STROKE_MODE;
  }

  private save(): void {
    this.saved.push({ ...this.state });
  }

  private transform(matrix: Matrix): void {
    const [a, b, c, d] = (this.state.matrix = compose(this.state.matrix, matrix));
    // Images are never decoded, but each leaves behind the map that stretches the unit square over it.
    this.hasLargeImage ||= Math.abs(a * d - b * c) > widthOf(this.bounds) * heightOf(this.bounds) * LARGE_IMAGE_SHARE;
  }

  private setFont(id: string, size: number): void {
    this.state.font = this.fonts.get(id) ?? {};
    this.state.fontSize = size;
  }

  private startLine(matrix: Matrix): void {
    this.lineMatrix = matrix;
    this.advance = 0;
  }

  private moveLine(x: number, y: number): void {
    this.startLine(compose(this.lineMatrix, [1, 0, 0, 1, x, y]));
  }

  private drawPath(painting: number, [path]: [ArrayLike<number> | null]): void {
    const { state } = this;
    const outlines = outlinesOf(path ?? [], state.matrix);
    if (painting !== OPS.endPath) {
      const fill = STROKES.has(painting) ? undefined : state.fill;
      const stroke = FILLS.has(painting) ? undefined : state.stroke;
      for (const outline of outlines) paint(this.shapes, outline, state.clip, fill, stroke);
    }
    if (this.clipsNextPath && path) state.clip = intersection(state.clip, boxOfOutlines(outlines));
    this.clipsNextPath = false;
  }

  private showText(glyphs: readonly Glyph[]): void {
    const { font, fontSize, characterSpacing, wordSpacing, stretch, rise, clip, isOutlined } = this.state;
    const [a, b, c, d, e, f] = compose(this.state.matrix, this.lineMatrix);
    const sign = Math.sign(fontSize * stretch);
    const isLevel = Math.abs(a) >= Math.abs(b);
    const turn = isLevel ? (a * sign > 0 ? 0 : 2) : b * sign > 0 ? 1 : 3;
    const isTilted = Math.abs(isLevel ? b / a : a / b) > GREATEST_TILT;
    // Along and across the direction of writing, as `turned` would give them.
    const flip = turn < 2 ? 1 : -1;
    const origin = flip * (isLevel ? e + c * rise : f + d * rise);
    const scale = flip * (isLevel ? a : b);
    const baseline = flip * (isLevel ? f + d * rise + b * this.advance : -(e + c * rise + a * this.advance));
    const size = Math.abs(fontSize * (isLevel ? d : c)) * glyphHeight(font);
    const bold = isOutlined || !!font.bold || !!font.black || BOLD_NAME.test(font.name ?? '');
    const pen = { baseline, size, bold, turn, clip };
    const unit = fontSize * (font.fontMatrix?.[0] ?? 0.001) * stretch;
    for (const glyph of glyphs) {
      if (typeof glyph === 'number') {
        this.advance -= (glyph * fontSize * stretch) / 1000;
        continue;
      }
      const start = origin + this.advance * scale;
      if (!isTilted && size > 0) this.words.add(glyph.unicode, start, start + glyph.width * unit * scale, pen);
      this.advance += glyph.width * unit + (characterSpacing + (glyph.isSpace ? wordSpacing : 0)) * stretch;
    }
  }
}

/** Bitmap fonts choose their own units, so their stated size says little. */
function glyphHeight({ isType3Font, bbox, fontMatrix }: Font): number {
  const height = isType3Font && bbox && fontMatrix ? Math.abs((bbox[3] - bbox[1]) * fontMatrix[3]) : 0;
  return height > 0 && (height < 0.5 || height > 2) ? height : 1;
}
