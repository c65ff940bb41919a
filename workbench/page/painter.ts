// Highlights. They are attributes and text highlights, so they scroll with the page and move nothing in it.
import type { Mark, NodeId } from '../shell/api.js';
import { afterFrame } from '../ui/after-frame.js';
import { isText, type ShownPage } from './shown-page.js';

export const COLOURS = ['#6d5ef5', '#0e9f8e', '#e8710a', '#db3f8d', '#2186eb', '#5f9e12', '#b44ce0', '#c79a00'];

export interface Layer {
  readonly marks: readonly Mark[];
  /** An index of `COLOURS`. */
  readonly colour: number;
  /** A group is framed, and a value is tinted. */
  readonly isGroup?: boolean;
  readonly isStrong?: boolean;
}

const ATTRIBUTE = 'data-wrapsmith';
const NEAR_NODES = 1500;

/** A link around a heading has no box of its own to draw, so the heading stands in. */
function boxesOf(look: number | string): string {
  const marked = `[${ATTRIBUTE}^='${look}']`;
  return `${marked}, :where(:is(a, span)${marked} > :is(div, p, h1, h2, h3, h4, h5, h6))`;
}

const colourRules = COLOURS.map(
  (colour, index) => `
    ${boxesOf(index)} { outline: 1.5px solid ${colour} !important; outline-offset: -1px !important; }
    ${boxesOf(`${index} value`)} {
      outline-offset: 1px !important;
      box-shadow: inset 0 0 0 100vmax ${colour}26, 0 0 0 1px ${colour}26 !important;
    }
    ::highlight(wrapsmith-${index}) { background: ${colour}45; text-decoration: underline 2px ${colour}; }`,
);
/** Without their scripts, some pages would stay hidden or locked. */
const BASE_RULES = `
  html, body { opacity: 1 !important; visibility: visible !important; }
  html { overflow: auto !important; scroll-behavior: auto !important; }
  * { cursor: default !important; user-select: text !important; -webkit-user-drag: none !important; }
  frame-content { display: block; }
  [${ATTRIBUTE}-frame] { border: 1px dashed #767676; pointer-events: none; }
  [${ATTRIBUTE}-frame]::before {
    display: block; padding: 16px; color: #555; font: 13px system-ui, sans-serif;
    content: 'A frame. Its content shows where the page is loaded in a browser.';
  }
  ${colourRules.join('')}
  [${ATTRIBUTE}*='group'] { outline-style: dashed !important; }
  [${ATTRIBUTE}$='strong'] { outline-width: 2.5px !important; }`;
/** For pages with no styles of their own, and those whose styles are switched off. */
const PLAIN_RULES = `
  * { position: static !important; float: none !important; }
  [style]:not(img, svg) { height: auto !important; }
  body { margin: 16px; font: 14px/1.5 system-ui, sans-serif; }
  img, svg { max-width: 160px; max-height: 120px; }
  table { border-collapse: collapse; }
  td, th { padding: 3px 8px; border: 1px solid #ddd; }
  div[data-name] { margin-left: 16px; font: 12.5px/1.7 ui-monospace, monospace; }
  div[data-name]::before { margin-right: 1ch; color: #1259c4; content: attr(data-name); }`;

export class Painter {
  private readonly painted = new Map<Element, string>();
  private readonly sheet: CSSStyleSheet;
  private callOff?: () => void;

  constructor(private readonly page: ShownPage) {
    this.sheet = new page.window.CSSStyleSheet();
    page.document.adoptedStyleSheets = [this.sheet];
  }

  setPlain(isPlain: boolean): void {
    for (const sheet of this.page.document.styleSheets) sheet.disabled = isPlain;
    this.sheet.replaceSync(BASE_RULES + (isPlain ? PLAIN_RULES : ''));
  }

  /** A later layer covers an earlier one. */
  paint(layers: readonly Layer[], near?: NodeId): void {
    const { page } = this;
    const wanted = new Map<Element, string>();
    const texts = COLOURS.map(() => new page.window.Highlight());
    for (const { marks, colour, isGroup, isStrong } of layers) {
      const look = `${colour} ${isGroup ? 'group' : 'value'}${isStrong ? ' strong' : ''}`;
      for (const mark of marks) {
        for (const node of this.nodesOf(mark)) {
          if (mark[2] || isText(node)) texts[colour]!.add(page.rangeOf(node, mark[2]));
          else wanted.set(node as Element, look);
        }
      }
    }
    texts.forEach((highlight, colour) => page.window.CSS.highlights.set(`wrapsmith-${colour}`, highlight));

    // Restyling thousands of elements takes longer than finding them, so those near the click come first.
    const changed = [...new Set([...this.painted.keys(), ...wanted.keys()])].filter(
      (element) => this.painted.get(element) !== wanted.get(element),
    );
    const isNear = (element: Element): boolean =>
      near === undefined || Math.abs(page.idOf(element)! - near) < NEAR_NODES;
    const restyle = (element: Element): void => this.restyle(element, wanted.get(element));
    this.callOff?.();
    changed.filter(isNear).forEach(restyle);
    this.callOff = afterFrame(() => changed.filter((element) => !isNear(element)).forEach(restyle));
  }

  private restyle(element: Element, look: string | undefined): void {
    if (look === undefined) {
      element.removeAttribute(ATTRIBUTE);
      this.painted.delete(element);
    } else {
      element.setAttribute(ATTRIBUTE, look);
      this.painted.set(element, look);
    }
  }

  private *nodesOf([first, last]: Mark): Generator<Node> {
    for (let node = this.page.node(first) ?? null; node && this.page.idOf(node)! <= last; node = node.nextSibling)
      yield node;
  }
}
