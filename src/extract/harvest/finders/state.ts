// What a page keeps for its own scripts and forms: the state that scripts start from, data attributes and hidden inputs.
import { wordsOfName } from '../../../analysis/markup-names.js';
import type { Features } from '../../../analysis/model.js';
import { Tag } from '../../../page/tags.js';
import type { NodeId } from '../../../page/tree.js';
import { lazyByKey } from '../../../values/lazy.js';
import { elementsOf, namingFeatures, propose, type PageContext, type Proposal } from '../candidate.js';
import type { Kind, Target } from '../request/targets.js';

const VALUE = String.raw`\\?["']?\s{0,3}[:=]\s{0,3}(?:\{\s{0,3}\\?"(?:value|amount|name)\\?":\s?)?(?:\\?"((?:[^"\\\n]|\\[^"]){1,300})\\?"|'([^'\\\n]{1,300})'|(-?\d[\d.]{0,20})\s{0,3}[,;}\n])`;
const NOT_IN_STATE: readonly Kind[] = ['name', 'link', 'image', 'prose', 'article'];
const NEAR_NAME = 1200;
const NAME_PREFIX = 30;
const MOST_MEMBERS = 300;
const MOST_INPUTS = 60;
/** How far from the subject's name data attributes are read, in nodes. */
const NEAR_NODES = { before: 100, after: 600 };

const memberPattern = lazyByKey((keys) => new RegExp(String.raw`\b(${keys})${VALUE}`, 'gi'));
const isSought = ({ kind, field }: Target): boolean => !NOT_IN_STATE.includes(kind) && !field.many;

function unescaped(text: string): string {
  try {
    return text.includes('\\') ? (JSON.parse(`"${text}"`) as string) : text;
  } catch {
    return text;
  }
}

function proposeKeyed(
  { request }: PageContext,
  node: NodeId,
  [key, text]: readonly [string, string],
  rule: string,
  features: Features,
): Proposal[] {
  return request
    .namedBy(wordsOfName(key))
    .filter(({ place, target }) => place === 'whole' && isSought(target))
    .map((naming) =>
      propose(
        { text, node, isMachine: true },
        {
          target: naming.target,
          rule,
          source: 'state',
          synonym: key,
          features: { ...namingFeatures(naming), ...features },
        },
      ),
    );
}

/** Parsing megabytes of script would cost more than all else, so only the members that are sought are picked out. */
function proposeScripted(context: PageContext, name: string): Proposal[] {
  const { tree, request } = context;
  const keys = request.targets
    .filter(isSought)
    .flatMap(({ synonyms, aliases }) => [synonyms[0]!, ...aliases])
    .filter((key) => /^[a-z\d ]+$/.test(key));
  if (keys.length === 0) return [];
  const pattern = memberPattern(keys.join('|').replaceAll(' ', '_?'));
  const sought = name.slice(0, NAME_PREFIX);
  const proposals: Proposal[] = [];
  for (const node of elementsOf(tree, Tag.Script)) {
    if (tree.end[node] === node + 1 || /ld\+json|template|html/i.test(tree.attribute(node, 'type') ?? '')) continue;
    const script = tree.data(node + 1);
    for (const { 1: key, 2: quoted, 3: single, 4: number, index } of script.matchAll(pattern)) {
      // In the same object, the subject's name would stand close by.
      const isBesideName =
        sought.length > 3 && script.slice(Math.max(0, index - NEAR_NAME), index + NEAR_NAME).includes(sought);
      const member = [key!, unescaped(quoted ?? single ?? number!)] as const;
      proposals.push(...proposeKeyed(context, node, member, 'state', { isBesideName, isScripted: true }));
      if (proposals.length >= MOST_MEMBERS) return proposals;
    }
  }
  return proposals;
}

function proposeAttributes(context: PageContext, named: NodeId): Proposal[] {
  const { tree } = context;
  const proposals: Proposal[] = [];
  const read = (node: NodeId, isBesideName: boolean): void => {
    for (const [name, value] of tree.attributes(node)) {
      if (!name.startsWith('data-') || value === '') continue;
      const own = proposeKeyed(context, node, [name.slice('data-'.length), value], 'data-attribute', { isBesideName });
      proposals.push(...own.filter(({ target }) => isBesideName || target.kind === 'code' || target.kind === 'money'));
    }
  };
  for (let node = tree.parent[named]!; node > 0; node = tree.parent[node]!) read(node, true);
  if (context.request.targets.some(({ kind }) => kind === 'code' || kind === 'money')) {
    const last = Math.min(tree.size, named + NEAR_NODES.after);
    for (let node = Math.max(1, named - NEAR_NODES.before); node < last; node++) read(node, false);
  }
  // A form's "location" or "type" is the state of a search, but its "sku" is the item's.
  const inputs = elementsOf(tree, Tag.Input).filter((node) => tree.attribute(node, 'type') === 'hidden');
  for (const node of inputs.filter((input) => input > named - NEAR_NODES.before).slice(0, MOST_INPUTS)) {
    const member = [tree.attribute(node, 'name') ?? '', tree.attribute(node, 'value') ?? ''] as const;
    const own = proposeKeyed(context, node, member, 'hidden-input', { isInput: true });
    proposals.push(...own.filter(({ target }) => target.kind === 'code'));
  }
  return proposals;
}

export function proposeFromState(context: PageContext, subject: number | undefined): Proposal[] {
  if (context.tree.kind !== 'html') return [];
  const named = subject === undefined ? undefined : context.index.runs[subject];
  return [...proposeScripted(context, named?.text ?? ''), ...(named ? proposeAttributes(context, named.node) : [])];
}
