// The data that a page's scripts start from. Parsing megabytes of script would cost more than all else, so only
// the members that are sought are picked out of its text.
import { Tag } from '../../../page/tags.js';
import type { NodeId, Tree } from '../../../page/tree.js';

export interface StateMember {
  readonly node: NodeId;
  readonly key: string;
  readonly value: string;
  /** Whether the subject's name stands close by, as it would in the same object. */
  readonly isBesideName: boolean;
}

const VALUE = String.raw`\\?["']?\s{0,3}[:=]\s{0,3}(?:\{\s{0,3}\\?"(?:value|amount|name)\\?":\s?)?(?:\\?"((?:[^"\\\n]|\\[^"]){1,300})\\?"|'([^'\\\n]{1,300})'|(-?\d[\d.]{0,20})\s{0,3}[,;}\n])`;
const NEAR_NAME = 1200;
const NAME_PREFIX = 30;
const MOST_MEMBERS = 300;

/** A pattern for members with one of these keys, given as folded words. */
export function statePattern(keys: readonly string[]): RegExp | undefined {
  const spellings = keys.filter((key) => /^[a-z\d ]+$/.test(key)).map((key) => key.replaceAll(' ', '_?'));
  return spellings.length === 0 ? undefined : new RegExp(String.raw`\b(${spellings.join('|')})${VALUE}`, 'gi');
}

function unescaped(text: string): string {
  try {
    return text.includes('\\') ? (JSON.parse(`"${text}"`) as string) : text;
  } catch {
    return text;
  }
}

export function stateMembers(tree: Tree, pattern: RegExp, name: string | undefined): StateMember[] {
  const members: StateMember[] = [];
  const sought = name && name.length > 3 ? name.slice(0, NAME_PREFIX) : undefined;
  for (let node = tree.tag.indexOf(Tag.Script); node >= 0; node = tree.tag.indexOf(Tag.Script, node + 1)) {
    if (tree.end[node] === node + 1 || /ld\+json|template|html/i.test(tree.attribute(node, 'type') ?? '')) continue;
    const script = tree.data(node + 1);
    for (const found of script.matchAll(pattern)) {
      const isBesideName =
        sought !== undefined &&
        script.slice(Math.max(0, found.index - NEAR_NAME), found.index + NEAR_NAME).includes(sought);
      members.push({ node, key: found[1]!, value: unescaped(found[2] ?? found[3] ?? found[4]!), isBesideName });
      if (members.length >= MOST_MEMBERS) return members;
    }
  }
  return members;
}
