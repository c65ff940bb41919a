// Markdown's blocks, inside the quotes and list items that indent them.

export interface List {
  readonly isOrdered: boolean;
  /** The number of the next item. */
  next: number;
  /** What its items are marked with. It is chosen when the first is written. */
  sign?: string;
  /** The width of the last marker. */
  width?: number;
}

interface Level {
  readonly list?: List;
  /** Set for an item of a task list. */
  readonly isTicked?: boolean;
  /** What the first line starts with, and the other lines. An item knows them once it is written. */
  marker: string;
  indent: string;
  isStarted: boolean;
}

export class Lines {
  private readonly lines: string[] = [];
  private readonly levels: Level[] = [];
  /** The list that the last lines were in, for each level. */
  private lastLists: (List | undefined)[] = [];

  get depth(): number {
    return this.levels.length;
  }

  openQuote(): void {
    this.levels.push({ marker: '> ', indent: '> ', isStarted: false });
  }

  /** Opens again the last item that was written of a list. */
  continueItem(list: List): void {
    this.levels.push({ list, marker: '', indent: ' '.repeat(list.width!), isStarted: true });
  }

  openItem(list: List, isTicked?: boolean): void {
    this.levels.push({ list, isTicked, marker: '', indent: '', isStarted: false });
  }

  close(): void {
    this.levels.pop();
  }

  /** Only a paragraph that opens an item can carry its checkbox. */
  addParagraph(block: readonly string[]): void {
    const item = this.levels.at(-1);
    const isTask = item?.isTicked !== undefined && !item.isStarted;
    this.add(isTask ? block.with(0, `[${item.isTicked ? 'x' : ' '}] ${block[0]}`) : block);
  }

  add(block: readonly string[]): void {
    const { levels, lines } = this;
    if (block.length === 0) return;
    if (lines.length > 0 && !this.isTight())
      lines.push(
        levels
          .map(({ indent, isStarted }) => (isStarted ? indent : ''))
          .join('')
          .trimEnd(),
      );
    let [first, other] = ['', ''];
    for (const [depth, level] of levels.entries()) {
      if (level.list && !level.isStarted) this.mark(level, level.list, this.lastLists[depth]);
      first += level.isStarted ? level.indent : level.marker;
      other += level.indent;
      level.isStarted = true;
    }
    for (const [index, line] of block.entries())
      lines.push(index === 0 ? first + line : line === '' ? other.trimEnd() : other + line);
    this.lastLists = levels.map(({ list }) => list);
  }

  /** Whether the next block starts an item that needs no blank line: one after another, or the first of an inner list. */
  private isTight(): boolean {
    const depth = this.levels.findIndex(({ isStarted }) => !isStarted);
    const list = this.levels[depth]?.list;
    if (!list) return false;
    if (this.lastLists[depth] === list) return true;
    const isInner = this.levels[depth - 1]?.indent.trim() === '';
    return isInner && (!list.isOrdered || list.next === 1);
  }

  /** A list right after another needs another sign, or the two would be one. */
  private mark(level: Level, list: List, before: List | undefined): void {
    const [usual, other] = list.isOrdered ? '.)' : '-*';
    list.sign ??= before?.sign === usual ? other : usual;
    level.marker = `${list.isOrdered ? list.next++ : ''}${list.sign} `;
    level.indent = ' '.repeat((list.width = level.marker.length));
  }

  toString(): string {
    return this.lines.join('\n');
  }
}
