import { NOT_CONTENT, safeAddressOf, walk } from './markup.js';
import type { Page } from './page.js';
import { HEADINGS, Tag } from './tags.js';
import { collapse, isBlock, isHidden, shownData } from './text.js';
import type { NodeId, Tree } from './tree.js';

/** Stands for a break between blocks, until their container turns it into blank lines. A noncharacter. */
const BREAK = '\uFDD1';
/** Stands for a line break that must survive the tidying of white space. */
const NEWLINE = '\uFDD2';
/** Stands for a space that must survive likewise. */
const SPACE = '\uFDD3';
/** Elements nested deeper give plain text, since each level of markup copies all that it holds. */
const DEEPEST_MARKUP = 100;
const EMPHASIS = new Map([
  [Tag.B, '**'],
  [Tag.Strong, '**'],
  [Tag.I, '*'],
  [Tag.Em, '*'],
  [Tag.S, '~~'],
  [Tag.Del, '~~'],
  [Tag.Strike, '~~'],
]);
const CONTAINERS = new Set([Tag.A, Tag.Ul, Tag.Ol, Tag.Li, Tag.Blockquote, Tag.Table, Tag.Tr, Tag.Td, Tag.Th]);

/** An open element, and what has been written in it. */
interface Frame {
  readonly node: NodeId;
  text: string;
  /** A list's number of items so far. */
  items: number;
  /** A row's cells, or a table's rows. */
  readonly cells: string[];
  readonly rows: string[][];
}

function escapeMarkdown(text: string): string {
  return text
    .replace(/[\\`*[\]<]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|&(?=#?\w+;)|~(?=~)/gu, '\\$&')
    .replace(/^(\s*)(#+(?=\s)|>|[-+](?=\s)|[-=]{3})/, '$1\\$2')
    .replace(/^(\s*\d+)([.)]\s)/, '$1\\$2');
}

const protect = (text: string): string =>
  text
    .replaceAll('\n', NEWLINE)
    .replace(/[^\S\t]/g, SPACE)
    .replaceAll('\t', SPACE.repeat(4));
const destination = (address: string): string =>
  address.replace(/[ ()<>]/g, (sign) => `%${sign.charCodeAt(0).toString(16)}`);
const oneLine = (text: string): string => collapse(text.replace(/\\?\uFDD2|\uFDD1/g, ' '));

function blocksOf(text: string): string[] {
  return text
    .split(BREAK)
    .map((block) => collapse(block).replace(/ ?\\\uFDD2 ?/g, `\\${NEWLINE}`))
    .flatMap((block) => block.split(/(?:\\\uFDD2){2,}/))
    .map((block) => block.replace(/^\\\uFDD2|\\\uFDD2$/g, ''))
    .filter((block) => block !== '');
}

const asBlock = (text: string): string => BREAK + text + BREAK;

/** Puts marks around the words of each block in `text`, and leaves the white space at its edges outside. */
function surround(text: string, before: string, after: string): string {
  const marked = text.split(BREAK).map((part) => {
    const [, heading, words] = /^(#+ )?(.*)$/s.exec(
      part.replace(/^(?:\s|\\\uFDD2)+|(?<!\s)\s*(?:\\\uFDD2\s*)?$/g, ''),
    )!;
    return words === '' ? part : part.replace((heading ?? '') + words, () => (heading ?? '') + before + words + after);
  });
  return marked.join(BREAK);
}

function code(tree: Tree, node: NodeId): string {
  let text = '';
  for (let inner = node; inner < tree.end[node]!; inner++) text += tree.tag[inner] === Tag.Br ? '\n' : tree.data(inner);
  const longestRun = (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
  if (text.trim() === '') return '';
  if (tree.tag[node] === Tag.Pre) {
    const fence = '`'.repeat(Math.max(3, longestRun + 1));
    return asBlock(protect(`${fence}\n${text.trimEnd()}\n${fence}`));
  }
  const [fence, padding] = ['`'.repeat(longestRun + 1), longestRun > 0 ? ' ' : ''];
  return fence + padding + collapse(text) + padding + fence;
}

function table({ text, rows }: Frame): string {
  const width = rows.reduce((widest, row) => Math.max(widest, row.length), 0);
  // A table of one row or column only lays out its content.
  if (width < 2 || rows.length < 2) return asBlock([text, ...rows.flat()].join(BREAK));
  const line = (cells: readonly string[]): string =>
    `| ${cells.map((cell) => oneLine(cell).replaceAll('|', '\\|')).join(' | ')} |`;
  const header = Array.from({ length: width }, (_, column) => rows[0]![column] ?? '');
  return asBlock(text) + asBlock([header, header.map(() => '---'), ...rows.slice(1)].map(line).join(NEWLINE));
}

function listItem(tree: Tree, { text }: Frame, list: Frame): string {
  const blocks = blocksOf(text);
  if (blocks.length === 0) return '';
  const start = Number.parseInt(tree.attribute(list.node, 'start') ?? '', 10);
  const marker = tree.tag[list.node] === Tag.Ol ? `${(start >= 0 ? start : 1) + list.items++}. ` : '- ';
  const body = blocks.reduce((joined, block) => joined + NEWLINE.repeat(/^(?:-|1\.) /.test(block) ? 1 : 2) + block);
  return asBlock(marker + body.replace(/\uFDD2(?!\uFDD2)/g, NEWLINE + SPACE.repeat(marker.length)));
}

/** The Markdown of an element whose content is written. Cells and rows go to their parent's lists instead. */
function close(page: Page, frame: Frame, parent: Frame): string {
  const { tree } = page;
  const { node, text } = frame;
  const [tag, parentTag] = [tree.tag[node]!, tree.tag[parent.node]];
  const mark = EMPHASIS.get(tag);
  if (mark) return surround(text, mark, mark);
  if (HEADINGS.has(tag)) return oneLine(text) && asBlock(`${'#'.repeat(tag - Tag.H1 + 1)} ${oneLine(text)}`);
  if (tag === Tag.A) {
    const address = safeAddressOf(page, node);
    return address === undefined ? text : surround(text, '[', `](${destination(address)})`);
  }
  if (tag === Tag.Li) return listItem(tree, frame, parent);
  if (tag === Tag.Ul || tag === Tag.Ol) return asBlock(blocksOf(text).join(NEWLINE));
  if (tag === Tag.Blockquote) {
    const lines = blocksOf(text).join(NEWLINE + NEWLINE);
    return (
      lines &&
      asBlock(
        lines
          .split(NEWLINE)
          .map((line) => `> ${line}`.trimEnd())
          .join(NEWLINE),
      )
    );
  }
  if (tag === Tag.Table) return table(frame);
  if (tag === Tag.Tr && parentTag === Tag.Table) parent.rows.push(frame.cells);
  else if (tag !== Tag.Tr && parentTag === Tag.Tr) {
    const span = Math.min(Number(tree.attribute(node, 'colspan')) || 1, DEEPEST_MARKUP);
    parent.cells.push(text, ...Array.from({ length: span - 1 }, () => ''));
  } else return asBlock([text, ...frame.cells].join(BREAK));
  return '';
}

/** The visible content of the siblings from `first` to `last` as GitHub-flavoured Markdown. */
export function markdownOf(page: Page, first: NodeId, last: NodeId = first): string {
  const { tree } = page;
  const frameOf = (node: NodeId): Frame => ({ node, text: '', items: 0, cells: [], rows: [] });
  const frames = [frameOf(0)];
  const write = (text: string): false => {
    frames.at(-1)!.text += text;
    return false;
  };
  const needsFrame = (node: NodeId): boolean => {
    const tag = tree.tag[node]!;
    if (frames.length > DEEPEST_MARKUP || (tag === Tag.Li && node === first && first === last)) return false;
    const mark = EMPHASIS.get(tag);
    if (mark) return !frames.some((frame) => EMPHASIS.get(tree.tag[frame.node]!) === mark);
    return CONTAINERS.has(tag) || HEADINGS.has(tag);
  };

  const enter = (node: NodeId): boolean => {
    const tag = tree.tag[node]!;
    if (tag === Tag.Text) return write(escapeMarkdown(shownData(tree, node, first + 1).replace(/\s+/g, ' ')));
    if (tree.hasHtmlNames) {
      if (node !== first && (isHidden(tree, node) || NOT_CONTENT.has(tag))) return false;
      if (tag === Tag.Br) return write(`\\${NEWLINE}`);
      if (tag === Tag.Hr) return write(asBlock('---'));
      if (tag === Tag.Pre || tag === Tag.Code) return write(code(tree, node));
      if (tag === Tag.Img) {
        const [address, description] = [safeAddressOf(page, node), collapse(tree.attribute(node, 'alt') ?? '')];
        return write(address ? `![${escapeMarkdown(description)}](${destination(address)})` : '');
      }
      if (needsFrame(node)) return frames.push(frameOf(node)) > 0;
    }
    if (isBlock(tree, node)) write(BREAK);
    return true;
  };
  walk(tree, first, last, enter, (node) => {
    if (frames.length > 1 && frames.at(-1)!.node === node) write(close(page, frames.pop()!, frames.at(-1)!));
    else if (isBlock(tree, node)) write(BREAK);
  });
  return blocksOf(frames[0]!.text).join('\n\n').replaceAll(NEWLINE, '\n').replaceAll(SPACE, ' ');
}
