import type { PageRequest } from '../../../fetch/request.js';
import type { Page } from '../../../page/page.js';
import { textOfRun } from '../../../page/text.js';
import type { NodeId } from '../../../page/tree.js';

/** A tree that rules work in: the page's own, or one made from a part of it, such as the JSON in a script. */
export interface Scope {
  /** 0 for the page's own tree. */
  readonly id: number;
  readonly page: Page;
  /** The part that the tree was made from. */
  readonly host?: Region;
}

/** What a variable stands for: a node, a run of siblings, a stretch of text, or a page still to be fetched. */
export class Region {
  readonly kind: 'node' | 'run' | 'text' | 'link';
  readonly scope: Scope;
  /** The node or run, or the one that the text or link comes from. */
  readonly first: NodeId;
  readonly last: NodeId;
  /** Tells text that is not visible text from other such text on its node: `@href`, or `=` and a computed value. */
  part = '';
  /** The non-blank characters before a stretch of text, in the whole text that it is cut from. */
  offset = 0;
  request: PageRequest | undefined = undefined;
  /** What the `\var`s of the expression that found this region matched. */
  captures: readonly Region[] | undefined = undefined;
  private knownText: string | undefined;

  constructor(kind: Region['kind'], scope: Scope, first: NodeId, last = first, text?: string) {
    this.kind = kind;
    this.scope = scope;
    this.first = first;
    this.last = last;
    this.knownText = text;
  }

  get text(): string {
    return (this.knownText ??= textOfRun(this.scope.page.tree, this.first, this.last));
  }

  get hasNodes(): boolean {
    return this.kind === 'node' || this.kind === 'run';
  }

  /** The nodes inside are those from `innerStart` up to `end`, which is excluded. A run's members count as inside. */
  get innerStart(): NodeId {
    return this.kind === 'run' ? this.first : this.first + 1;
  }

  get end(): NodeId {
    return this.scope.page.tree.end[this.last]!;
  }

  /** Equal for two regions exactly if they are the same place. */
  get key(): number | string {
    const { kind, scope, first } = this;
    if (kind === 'node' && scope.id === 0) return first;
    const length = kind === 'text' ? this.text.length : kind;
    return `${scope.id} ${first} ${this.last} ${this.offset} ${length} ${this.part}`;
  }

  /** The same node or run, free to take captures of its own. */
  copy(): Region {
    return new Region(this.kind, this.scope, this.first, this.last, this.knownText);
  }

  /** Another node of the same tree. */
  node(node: NodeId): Region {
    return new Region('node', this.scope, node);
  }

  nodes(nodes: readonly NodeId[]): Region[] {
    // Most searches find one node, and `push` makes room for seventeen.
    if (nodes.length === 1) return [this.node(nodes[0]!)];
    // The arrays of `map` change their kind once it is optimised, and V8 then drops the code of all that read them.
    const regions: Region[] = [];
    for (const node of nodes) regions.push(this.node(node));
    return regions;
  }

  /** The text that stands `skipped` non-blank characters into this region's. */
  slice(text: string, skipped: number): Region {
    const slice = new Region('text', this.scope, this.first, this.last, text);
    slice.part = this.part;
    slice.offset = this.offset + skipped;
    return slice;
  }

  /** Text of this node that is not its visible text. For an attribute, `part` is `@` and its name. */
  textPart(part: string, text: string): Region {
    return this.derive('text', part, text);
  }

  /** Text that stands nowhere on the page, such as a distance. */
  computed(text: string): Region {
    return this.textPart(`=${text}`, text);
  }

  link(request: PageRequest): Region {
    const link = this.derive('link', JSON.stringify(request), request.url);
    link.request = request;
    link.offset = this.offset;
    return link;
  }

  private derive(kind: Region['kind'], part: string, text: string): Region {
    const region = new Region(kind, this.scope, this.first, this.last, text);
    region.part = part;
    return region;
  }
}

/** Whether a variable that is bound twice agrees with itself: texts by their text, nodes by their place. */
export function agree(a: Region, b: Region): boolean {
  return a.kind === 'text' || b.kind === 'text' ? a.text === b.text : a.key === b.key;
}

/** The number of non-blank characters of `text` from one index to another, negative if they run backwards. */
export function countNonBlank(text: string, from = 0, to = text.length): number {
  if (to < from) return -countNonBlank(text, to, from);
  let count = 0;
  for (let index = from; index < to; index++) {
    const code = text.charCodeAt(index);
    const isSecondHalf = code >= 0xdc00 && code <= 0xdfff;
    if (code > 0x20 && !isSecondHalf) count++;
  }
  return count;
}
