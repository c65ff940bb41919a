// Values that speak for themselves: the ontology's instances, texts with a telling shape, pictures, and codes in the address.
import { wordsOfName } from '../../../analysis/markup-names.js';
import { addressOf } from '../../../page/address.js';
import { Tag } from '../../../page/tags.js';
import { fold } from '../../../values/fold.js';
import { elementsOf, propose, type Mention, type PageContext, type Proposal } from '../candidate.js';
import type { Target } from '../request/targets.js';
import { affirmedInstancesIn } from './denied.js';

/** Longer texts are prose, which mentions all sorts of things. */
const LONGEST_PHRASE = 70;
const LONGEST_LINE = 160;
const MOST_RUNS = 16;
const MAY_BE_MONEY = /\p{Sc}|\d ?[\p{L}]{1,4}\.?$|^\p{L}{2,3}\.? ?\d|\d[.,](?:\d\d|-)/u;
const MAY_BE_DATE = /\d{4}|\d[-/.]\d\d?[-/.]\d|\bago\b/;
const SENTENCE = /^\p{Lu}\p{L}* \p{Ll}+ .*[\p{Ll}\d]\.$/u;
/** Where the value is the whole text, its telling part must come early. */
const LATEST_START = 30;
const DECORATION = /^data:|logo|icon|sprite|badge|button|spacer|pixel|\.gif\b/i;
const NARROWEST_PICTURE = 60;
const CODE_IN_ADDRESS = /(?<![A-Za-z\d%])(?=[A-Za-z]*\d)[A-Za-z\d]{4,}/g;
const MOST_CODES = 4;

export function proposeInstances({ index, request, title }: PageContext): Proposal[] {
  if (request.instances.isEmpty) return [];
  const proposals: Proposal[] = [];
  const read = (words: string, { text, node, span }: Mention): void => {
    const matches = request.instances.in(words);
    for (const target of matches.length > 0 ? new Set(matches.map(({ meaning }) => meaning)) : []) {
      const own = matches.filter(({ meaning }) => meaning === target);
      const isWhole = own.some(({ place }) => place === 'whole');
      const named = isWhole ? text : affirmedInstancesIn(text, target.term!).join(', ');
      const features = {
        otherWords: isWhole ? 0 : Math.max(1, words.length - named.length),
        startsText: words.startsWith(own[0]!.phrase),
      };
      const source = span ? 'instance' : 'title';
      if (named) proposals.push(propose({ text: named, node, span }, { target, rule: 'instance', source, features }));
    }
  };
  for (const [from, run] of index.runs.entries()) {
    const { text, node, heading } = run;
    if (text.length <= LONGEST_PHRASE || heading > 0) read(run.words, { text, node, span: { from, to: from + 1 } });
  }
  if (title) read(fold(title.text), title);
  return proposals;
}

function mayHold({ kind, patterns }: Target, text: string): boolean {
  if (kind === 'money') return /\d/.test(text) && MAY_BE_MONEY.test(text);
  if (kind === 'date') return MAY_BE_DATE.test(text);
  return patterns.some(({ regex, fit, narrows }) => {
    const start = fit === 1 ? text.search(regex) : -1;
    return start >= 0 && (narrows || start <= LATEST_START);
  });
}

/** A street may show that it is one only by the town on the line below. */
function withNextLine(context: PageContext, target: Target, line: number, first: string): Mention | undefined {
  const { index } = context;
  const next = index.lines[line + 1];
  if (target.kind !== 'lines' || !next || next.to - next.from > MOST_RUNS || !/\d/.test(first)) return undefined;
  const span = { from: index.lines[line]!.from, to: next.to };
  const text = index.textOf(span, ', ');
  return text.length <= LONGEST_LINE && mayHold(target, text) ? context.mentionAt(span, text) : undefined;
}

export function proposeShaped(context: PageContext): Proposal[] {
  const { index, request } = context;
  const targets = request.targets.filter(({ alone, field }) => alone && !field.many);
  const proposals: Proposal[] = [];
  for (const [number, line] of targets.length > 0 ? index.lines.entries() : []) {
    const text = line.to - line.from > MOST_RUNS ? '' : index.textOf(line);
    if (text.length > LONGEST_LINE) continue;
    const isSentence = SENTENCE.test(text);
    for (const target of targets) {
      // In a sentence, an amount or a date means what the words around it say.
      if (isSentence && (target.kind === 'money' || target.kind === 'date')) continue;
      const mention = mayHold(target, text)
        ? context.mentionAt(line, text)
        : withNextLine(context, target, number, text);
      const probability = typeof target.alone === 'number' ? target.alone : undefined;
      if (mention) proposals.push(propose(mention, { target, rule: 'shape', source: 'shape', probability }));
    }
  }
  return proposals;
}

/** The page's pictures, each at the place of the text that it goes with. */
export function proposePictures({ page, tree, index, foldedTitle: titled }: PageContext, target: Target): Proposal[] {
  return elementsOf(tree, Tag.Img).flatMap((node) => {
    let holder = node;
    while (holder > 0 && !index.hasText(holder)) holder = tree.parent[holder]!;
    const from = Math.min(index.spanOf(node).from, index.spanOf(holder).to - 1);
    const text = from >= 0 ? addressOf(page, node) : undefined;
    const width = parseInt(tree.attribute(node, 'width') ?? '');
    if (!text || DECORATION.test(text) || width < NARROWEST_PICTURE) return [];
    const alt = fold(tree.attribute(node, 'alt') ?? '');
    const isTitled = alt !== '' && titled !== '' && (titled.includes(alt) || alt.includes(titled));
    const mention = { text, node, span: { from, to: from + 1 }, isMachine: true };
    return propose(mention, { target, rule: 'picture', source: 'shape', features: { width, isTitled } });
  });
}

/** An item's page usually has the item's code in its address. */
export function proposeFromAddress({ addresses, request }: PageContext, target: Target): Proposal[] {
  return addresses.flatMap((address) => {
    const { pathname = '', searchParams = [] } = URL.parse(address) ?? {};
    const proposal = (text: string, features: Proposal['features']): Proposal =>
      propose({ text, node: 0 }, { target, rule: 'address', source: 'address', features });
    const codes = [...pathname.matchAll(CODE_IN_ADDRESS)].reverse().slice(0, MOST_CODES);
    return [
      ...codes.map(({ 0: code, index }, later) =>
        proposal(code, { laterCodes: later, startsText: pathname[index - 1] === '/' }),
      ),
      ...[...searchParams].flatMap(([key, value]) => {
        const isNamed = request.namedBy(wordsOfName(key)).some((naming) => naming.target === target);
        return isNamed || /^(?:p|prod|product|item)?_?id$/i.test(key)
          ? proposal(value, { namedWholly: isNamed, startsText: true })
          : [];
      }),
    ];
  });
}
