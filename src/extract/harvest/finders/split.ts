// From the text of a list to its members, without the bullets and numbers that a page types before them.
import { collapse } from '../../../page/text.js';
import type { Mention } from '../candidate.js';
import type { Target } from '../request/targets.js';

const BULLETS = /^(?:[\s•·▢☐□✓*]|[-–—](?!\d))+/;
/** "3.", "3)" or "Step 3:", but not "3.5". */
const NUMBERING =
  /^(?:(\p{L}{3,9}) ?)?(\d\d?)(?:\/\d\d?(?= \p{Lu}))?(?:([.):]|\s?[-–](?! ?\d))(?!\d)|(?=$|\s?\p{Lu}))\s*/u;
/** Separators that stand outside brackets. */
const SEPARATOR = /(?: ?[;|•·、] ?|, )(?![^(]*\))/;
const NUMBERED_STEP = /(?<=[.!] )(?=\d\d?[.)] \p{Lu})/u;

/** Takes off bullets, and numbers that count the members. In "1 egg" and "2 Eier" the number is an amount. */
export function withoutMarkers(parts: readonly Mention[]): Mention[] {
  const texts = parts.map(({ text }) => text.replace(BULLETS, ''));
  const numbers = texts.map((text) => NUMBERING.exec(text));
  const counted = numbers.flatMap((match) => (match ? Number(match[2]) : []));
  const inOrder = counted.filter((number, at) => number === (counted[at - 1] ?? 0) + 1).length;
  const isMarked = numbers.every((match, at) => !match || match[1] || match[3] || match[0] === texts[at]);
  const areCounted =
    inOrder > counted.length * 0.7 && (isMarked || (counted.length > 2 && counted.length * 2 > parts.length));
  return parts.flatMap((part, at) => {
    const text = areCounted ? texts[at]!.slice(numbers[at]?.[0].length) : texts[at]!;
    return !/[\p{L}\p{N}]/u.test(text) ? [] : text === part.text ? part : { ...part, text };
  });
}

function splitLine(text: string, { kind, patterns }: Target, isSentence: boolean): string[] {
  if (kind === 'prose') return text.split(NUMBERED_STEP);
  const parts = (isSentence ? text.replace(/,? and (?=[^,]*$)/, ', ') : text).split(SEPARATOR);
  const isShaped = (part: string): boolean => patterns.some(({ regex }) => regex.test(part));
  if (kind !== 'lines' || !parts.some(isShaped)) return parts;
  // In "200 g flour, sifted, 2 eggs" only an amount starts a member.
  const members: string[] = [];
  for (const part of parts) members.push(isShaped(part) || members.length === 0 ? part : `${members.pop()}, ${part}`);
  return members;
}

/** The members of a list that was found as one text, or as texts that embedded data states. */
export function splitMembers(list: Mention, target: Target, isSentence: boolean): Mention[] {
  const lines = (list.parts ?? [list]).flatMap((part) =>
    part.text.split('\n').flatMap((line) => (line.trim() ? { ...part, text: collapse(line) } : [])),
  );
  const members =
    lines.length === 1 ? splitLine(lines[0]!.text, target, isSentence).map((text) => ({ ...lines[0]!, text })) : lines;
  return withoutMarkers(members.filter(({ text }) => !/^[^\d]{1,60}:$/.test(text)));
}
