import { parse, type PseudoSelector, type Selector } from 'css-what';
import { suggest } from '../../syntax/suggest.js';
import { textOf } from '../text.js';
import { NONE, type NodeId } from '../tree.js';
import { SelectorFault, type Binder, type Matcher } from './matcher.js';

type ListCompiler = (list: readonly Selector[][]) => Binder;

const FIELDS = ':is(button, input, select, textarea, optgroup, option, fieldset)';
const ALIASES = new Map([
  ['first-child', ':nth-child(1)'],
  ['last-child', ':nth-last-child(1)'],
  ['only-child', ':first-child:last-child'],
  ['first-of-type', ':nth-of-type(1)'],
  ['last-of-type', ':nth-last-of-type(1)'],
  ['only-of-type', ':first-of-type:last-of-type'],
  ['any-link', 'a[href], area[href]'],
  ['link', ':any-link'],
  ['checked', 'input[checked], option[selected]'],
  ['disabled', `${FIELDS}[disabled]`],
  ['enabled', `${FIELDS}:not([disabled])`],
  ['required', `${FIELDS}[required]`],
  ['optional', ':is(input, select, textarea):not([required])'],
]);

const WITHOUT_ARGUMENT = new Map<string, Binder>([
  ['scope', (search) => (node) => node === search.scope],
  [
    'root',
    ({ tree }) =>
      (node) =>
        tree.parent[node] === 0,
  ],
  [
    'empty',
    ({ tree }) =>
      (node) =>
        tree.children(node).length === 0,
  ],
]);

const WITH_TEXT = new Map<string, (wanted: string) => Binder>([
  [
    'contains',
    (wanted) =>
      ({ tree }) =>
      (node) =>
        textOf(tree, node).includes(wanted),
  ],
  [
    'icontains',
    (wanted) =>
      ({ tree }) =>
      (node) =>
        textOf(tree, node).toLowerCase().includes(wanted.toLowerCase()),
  ],
]);

const NTH = ['nth-child', 'nth-last-child', 'nth-of-type', 'nth-last-of-type'];

/** Reads `an+b` as a test of a position. */
function parseFormula(written: string): (position: number) => boolean {
  const formula = written
    .replace(/\s+/g, '')
    .toLowerCase()
    .replace(/^odd$/, '2n+1')
    .replace(/^even$/, '2n');
  const match = /^(?:([+-]?)(\d*)n([+-]\d+)?|([+-]?\d+))$/.exec(formula);
  if (!match)
    throw new SelectorFault(`"${written}" is not a position`, 'Write a number, odd, even or a formula such as 2n+1');
  const step = match[4] ? 0 : Number(match[1] + (match[2] || '1'));
  const offset = Number(match[4] ?? match[3] ?? 0);
  return (position) =>
    step === 0 ? position === offset : (position - offset) % step === 0 && (position - offset) / step >= 0;
}

function compileNth(name: string, argument: string, compileList: ListCompiler): Binder {
  const [, formula, among] = /^(.*?)(?:\sof\s(.*))?$/s.exec(argument)!;
  const fits = parseFormula(formula!);
  const bindCounted = among === undefined ? undefined : compileList(parseInner(among));
  const [fromEnd, byTag] = [name.includes('last'), name.endsWith('type')];
  return (search) => {
    const { tree } = search;
    const isCounted = bindCounted?.(search);
    // All siblings are numbered at once, so that a long list is walked once and not once for each item.
    const positions = new Int32Array(tree.size);
    const numberChildren = (parent: NodeId): void => {
      const counts = new Map<number, number>();
      const siblings = tree.children(parent).filter((node) => tree.isElement(node));
      for (const node of fromEnd ? siblings.reverse() : siblings) {
        const group = byTag ? tree.tag[node]! : 0;
        if (isCounted && !isCounted(node)) positions[node] = NONE;
        else counts.set(group, (positions[node] = (counts.get(group) ?? 0) + 1));
      }
    };
    const matches: Matcher = (node) => {
      if (positions[node] === 0) numberChildren(tree.parent[node]!);
      return positions[node] !== NONE && fits(positions[node]!);
    };
    return matches;
  };
}

function parseInner(selector: string): Selector[][] {
  try {
    const list = parse(selector);
    if (list.length > 0) return list;
  } catch {
    // Reported below, like an empty one.
  }
  throw new SelectorFault(`"${selector}" is not a selector`);
}

/** Compiles a pseudo-class whose argument, if any, is not a selector. */
export function compilePseudoClass({ name, data }: PseudoSelector, compileList: ListCompiler): Binder {
  if (typeof data === 'string') {
    if (NTH.includes(name)) return compileNth(name, data, compileList);
    const binder = WITH_TEXT.get(name)?.(data);
    if (binder) return binder;
  } else if (data === null) {
    const binder = ALIASES.has(name) ? compileList(parse(ALIASES.get(name)!)) : WITHOUT_ARGUMENT.get(name);
    if (binder) return binder;
  }
  const plain = [...ALIASES.keys(), ...WITHOUT_ARGUMENT.keys()];
  const functional = ['not', 'is', 'where', 'has', ...NTH, ...WITH_TEXT.keys()];
  if (plain.includes(name)) throw new SelectorFault(`:${name} takes no argument`, 'Remove the brackets');
  if (functional.includes(name)) throw new SelectorFault(`:${name} needs an argument`, `Write :${name}(...)`);
  throw new SelectorFault(`there is no pseudo-class :${name}`, suggest(name, [...functional, ...plain]));
}
