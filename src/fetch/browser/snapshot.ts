// A live page as one HTML document: with its frames, its open shadow roots, and the rows that it has since dropped.
import { randomUUID } from 'node:crypto';
import type { ElementHandle, Frame } from 'playwright-core';

interface Row {
  /** Its text and links. Rows that agree in these are the same row, unless they are shown together. */
  readonly identity: string;
  readonly html: string;
}

interface Request {
  readonly mark: string;
  readonly frames: readonly Node[];
  readonly rowSelector?: string;
  readonly wantsRowsOnly: boolean;
  readonly isFramed: boolean;
}

const MOST_NESTED_FRAMES = 5;

export class Snapshot {
  private readonly mark = randomUUID();
  private readonly rows = new Map<string, string>();

  constructor(
    private readonly main: Frame,
    private readonly rowSelector: string | undefined,
    private readonly mayRead: (frameUrl: string) => boolean,
  ) {}

  get rowCount(): number {
    return this.rows.size;
  }

  async loadLazyFrames(): Promise<void> {
    const load = (): void => document.querySelectorAll('iframe').forEach((frame) => (frame.loading = 'eager'));
    // The tab may be on its way to another page.
    await this.main.evaluate(load).catch(() => undefined);
  }

  /** Remembers the rows that are in the page now. */
  async keepRows(): Promise<void> {
    const { mark, rowSelector } = this;
    if (rowSelector === undefined) return;
    const { rows } = await this.main.evaluate(flatten, {
      mark,
      rowSelector,
      frames: [],
      wantsRowsOnly: true,
      isFramed: false,
    });
    const counts = new Map<string, number>();
    for (const { identity, html } of rows) {
      counts.set(identity, (counts.get(identity) ?? 0) + 1);
      this.rows.set(`${counts.get(identity)} ${identity}`, html);
    }
  }

  /** The encoding in which the page sends its forms. */
  encoding(): Promise<string> {
    return this.main.evaluate(() => document.characterSet);
  }

  async html(): Promise<string> {
    await this.keepRows();
    const html = await this.htmlOf(this.main, 0);
    const [rows, place] = [[...this.rows.values()].join('\n'), `<!--${this.mark} rows-->`];
    return html.includes(place) ? html.replace(place, () => rows) : html + rows;
  }

  private async htmlOf(frame: Frame, depth: number): Promise<string> {
    const { mark } = this;
    const children: [ElementHandle, string][] = [];
    for (const child of depth < MOST_NESTED_FRAMES ? frame.childFrames() : []) {
      // A frame with no address has never loaded, and would never answer.
      if (child.url() === '' || !this.mayRead(child.url())) continue;
      try {
        children.push([await child.frameElement(), await this.htmlOf(child, depth + 1)]);
      } catch (error) {
        // Advertisements come and go.
        if (!child.isDetached() && !/navigat|destroyed/.test(String(error))) throw error;
      }
    }
    const rowSelector = depth === 0 ? this.rowSelector : undefined;
    const frames = children.map(([element]) => element);
    const { html } = await frame.evaluate(flatten, {
      mark,
      rowSelector,
      frames,
      wantsRowsOnly: false,
      isFramed: depth > 0,
    });
    return html.replace(new RegExp(`<!--${mark} (\\d+)-->`, 'g'), (_, index: string) => children[Number(index)]![1]);
  }
}

/** Runs in the page, so it can use nothing from outside itself. A comment marks the place of each frame and of the rows. */
function flatten({ mark, frames, rowSelector, wantsRowsOnly, isFramed }: Request): { html: string; rows: Row[] } {
  // Nothing loads or runs in this document.
  const inert = document.implementation.createHTMLDocument();
  const rows: (Row & { top: number })[] = [];

  const shownChildren = (element: Element): Iterable<Node> => {
    if (element.localName === 'noscript') return [];
    const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
    return assigned.length > 0 ? assigned : (element.shadowRoot ?? element).childNodes;
  };

  const shallowCopy = (element: Element): Element => {
    const isFrame = frames.includes(element);
    const copy = isFrame
      ? inert.createElement('frame-content')
      : inert.importNode(element, element.localName === 'template');
    if (isFrame) for (const attribute of element.attributes) copy.setAttributeNode(attribute.cloneNode() as Attr);
    if (element.matches('input[type=password]')) copy.removeAttribute('value');
    for (const name of isFramed ? ['href', 'src', 'action'] : []) {
      const address = copy.getAttribute(name);
      if (address && URL.canParse(address, element.baseURI))
        copy.setAttribute(name, new URL(address, element.baseURI).href);
    }
    return copy;
  };

  const copyOf = (node: Node, isInRow: boolean): Node => {
    if (node instanceof CDATASection) return inert.createTextNode(node.data);
    if (!(node instanceof Element)) return inert.importNode(node);
    const isRow = !isInRow && rowSelector !== undefined && node.matches(rowSelector);
    const copy = shallowCopy(node);
    if (frames.includes(node)) copy.append(inert.createComment(`${mark} ${frames.indexOf(node)}`));
    else for (const child of shownChildren(node)) copy.append(copyOf(child, isInRow || isRow));
    if (!isRow) return copy;
    const links = [copy, ...copy.querySelectorAll('[href]')].map((each) => each.getAttribute('href'));
    const identity = JSON.stringify([copy.textContent, links, copy.getAttribute('aria-rowindex')]);
    rows.push({ identity, html: copy.outerHTML, top: node.getBoundingClientRect().top });
    return rows.length === 1 ? inert.createComment(`${mark} rows`) : inert.createTextNode('');
  };

  const root = copyOf((isFramed && document.body) || document.documentElement, false) as Element;
  // A list that recycles its elements moves them by style, so their order in the tree says nothing.
  if (wantsRowsOnly) return { html: '', rows: rows.sort((a, b) => a.top - b.top) };
  if (isFramed) return { html: root.innerHTML, rows: [] };
  // The parser would drop everything inside a frameset but its frames.
  const html = root.outerHTML.replace(/<(\/?)frameset\b/g, '<$1div');
  return { html: `${document.compatMode === 'CSS1Compat' ? '<!DOCTYPE html>' : ''}${html}`, rows: [] };
}
