import { Tag, TagSet } from '../tags.js';
import { NONE, type NodeId } from '../tree.js';
import { Budget } from './budget.js';
import { Cell, Flag } from './content.js';
import { Draft } from './draft.js';
import { FormattingList } from './formatting-list.js';
import { OpenElements } from './open-elements.js';
import { Byte } from './tokens/bytes.js';
import type { Tokenizer } from './tokens/tokenizer.js';

/** The standard's insertion modes. Those for text are missing, since text is read in whole runs. */
export enum Mode {
  BeforeHtml,
  BeforeHead,
  InHead,
  InHeadNoscript,
  AfterHead,
  InBody,
  InTable,
  InCaption,
  InColumnGroup,
  InTableBody,
  InRow,
  InCell,
  InSelect,
  InSelectInTable,
  InTemplate,
  AfterBody,
  InFrameset,
  AfterFrameset,
  AfterAfterFrameset,
}

/** What an insertion mode does with each kind of token. Text is a stretch of the source. */
export interface Rules {
  startTag(page: Construction, tag: number): void;
  endTag(page: Construction, tag: number): void;
  text(page: Construction, start: number, end: number): void;
}

/** The elements that hold only parts of a table. Anything else in them is put before the table. */
export const TABLE_FRAME = new TagSet('table tbody tfoot thead tr');

/** The state of tree construction (13.2.6), and the ways of inserting nodes that all modes share. */
export class Construction {
  readonly tokenizer: Tokenizer;
  readonly budget: Budget;
  readonly draft: Draft;
  readonly open: OpenElements;
  readonly formatting: FormattingList;
  readonly templateModes: Mode[] = [];
  mode = Mode.BeforeHtml;
  head: NodeId = NONE;
  form: NodeId = NONE;
  doctype = '';
  allowsFrameset = true;
  isFostering = false;
  /** The starts and ends of the runs of text in a table that wait for the next token. */
  readonly tableText: number[] = [];
  /** By table, the text node just before it, which text that is moved out of the table joins. */
  readonly textBefore = new Map<NodeId, NodeId>();
  private readonly rules: Readonly<Record<Mode, Rules>>;

  constructor(tokenizer: Tokenizer, rules: Readonly<Record<Mode, Rules>>, maxNodes: number) {
    this.tokenizer = tokenizer;
    this.rules = rules;
    this.budget = new Budget(maxNodes);
    this.draft = new Draft(tokenizer, maxNodes);
    this.open = new OpenElements(this.draft, tokenizer, this.budget);
    this.formatting = new FormattingList(this.draft, this.budget);
  }

  /** Switches to a mode and gives its rules, so that they can take the token again. */
  enter(mode: Mode): Rules {
    this.mode = mode;
    return this.rules[mode];
  }

  get isInTemplate(): boolean {
    return this.open.find(Tag.Template) !== NONE;
  }

  isNull(textStart: number): boolean {
    return this.tokenizer.source.bytes[textStart] === Byte.Null;
  }

  isSpace(start: number, end: number): boolean {
    return this.tokenizer.source.skipSpace(start, end) === end;
  }

  /** Adds an element for the current tag, and leaves it closed. */
  append(tag: number, flags = Flag.None): NodeId {
    return this.place(this.draft.addFromTag(tag, this.open.node, flags));
  }

  /** Adds an element for the current tag, and opens it. */
  insert(tag: number): NodeId {
    const node = this.append(tag);
    this.open.push(node, tag);
    return node;
  }

  /** Opens an element that has no tag in the source. */
  imply(tag: number): NodeId {
    const node = this.place(this.draft.add(tag, this.open.node, Flag.None, NONE, this.tokenizer.end));
    this.open.push(node, tag);
    return node;
  }

  /** Adds an element that holds only text, and reads on to its end tag. */
  insertWithText(tag: Tag): void {
    const { tokenizer } = this;
    this.insert(tag);
    if (tag === Tag.Textarea) tokenizer.skipLineBreak();
    tokenizer.readRawText(tag);
    this.insertText(
      tokenizer.start,
      tokenizer.end,
      tag === Tag.Title || tag === Tag.Textarea ? Flag.None : Flag.Literal,
    );
    tokenizer.next(false);
    this.open.pop();
  }

  insertText(start: number, end: number, flags = Flag.None): void {
    if (start === end) return;
    if (this.isFostering && TABLE_FRAME.has(this.open.tag)) this.fosterText(start, end);
    else this.appendText(this.open.node, start, end, flags);
  }

  /** Keeps the white space of a text in a place where words are not allowed. */
  insertSpaceOnly(start: number, end: number): void {
    for (let at = start; at < end;) {
      const spaceEnd = this.tokenizer.source.skipSpace(at, end);
      if (spaceEnd > at && this.mode === Mode.AfterAfterFrameset) this.reopenFormatting();
      this.insertText(at, spaceEnd);
      at = spaceEnd + 1;
    }
  }

  /** Comments are not kept, but they still part the text around them. */
  insertComment(): void {
    const goesElsewhere = this.mode === Mode.AfterBody || this.mode === Mode.AfterAfterFrameset;
    if (!goesElsewhere || this.open.isForeign) this.draft.set(this.open.node, Cell.LastText, NONE);
  }

  /** Moves a node to the end of an open element. */
  moveInto(node: NodeId, parent: NodeId): void {
    this.draft.move(node, 'into', parent);
    this.draft.set(parent, Cell.LastText, NONE);
  }

  /** Moves a node that may not stand in a table to just before it. */
  foster(node: NodeId): void {
    const holder = this.fosterHolder();
    if (this.draft.get(holder, Cell.Tag) !== Tag.Table) return this.moveInto(node, holder);
    this.draft.move(node, 'before', holder);
    this.textBefore.delete(holder);
  }

  /** Opens the formatting elements again that were closed without their end tags. */
  reopenFormatting(): void {
    const { entries, first } = this.formatting;
    if (entries.length > first && !this.open.isOpen(entries[entries.length - 1]!.node)) this.reopenClosedFormatting();
  }

  private reopenClosedFormatting(): void {
    const { entries, first } = this.formatting;
    let index = entries.length;
    while (index > first && !this.open.isOpen(entries[index - 1]!.node)) index--;
    for (; index < entries.length; index++) {
      const entry = entries[index]!;
      const copy = this.imply(entry.tag);
      this.draft.copyStartTag(entry.node, copy);
      entry.node = copy;
    }
  }

  /** Takes a new child of the current element out of a table's frame, or lets it end the text before it. */
  private place(node: NodeId): NodeId {
    const { draft, open } = this;
    if (this.isFostering && TABLE_FRAME.has(open.tag)) this.foster(node);
    else draft.set(open.node, Cell.LastText, NONE);
    return node;
  }

  private appendText(parent: NodeId, start: number, end: number, flags: Flag): NodeId {
    const { draft } = this;
    let text = draft.get(parent, Cell.LastText);
    if (text === NONE) draft.set(parent, Cell.LastText, (text = draft.addText(parent, flags, start, end)));
    else draft.extendText(text, start, end, flags);
    return text;
  }

  private fosterText(start: number, end: number): void {
    const { draft } = this;
    const holder = this.fosterHolder();
    const before = this.textBefore.get(holder);
    if (before !== undefined) return draft.extendText(before, start, end, Flag.None);
    if (draft.get(holder, Cell.Tag) === Tag.Table) {
      const text = draft.addText(holder, Flag.None, start, end);
      draft.move(text, 'before', holder);
      this.textBefore.set(holder, text);
    } else {
      draft.move(this.appendText(holder, start, end, Flag.None), 'into', holder);
    }
  }

  /** The table that misplaced nodes go before, or the element that takes them where no table is open. */
  private fosterHolder(): NodeId {
    return this.open.nodeAt(this.open.findAny([Tag.Table, Tag.Template, Tag.Html]));
  }
}
