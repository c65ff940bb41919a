// What the user has pointed at, kept in the wrapper's own text. So it is undone, saved and reopened with the rules.
import { z } from 'zod';
import { helpersOf } from '../../../extract/elog/edit/removal.js';
import { textAt, withParagraph } from '../../../extract/elog/edit/splices.js';
import type { Pattern } from '../../../extract/elog/program/patterns.js';
import { directivesOf, DOCUMENT, type Rule, type Span } from '../../../extract/elog/syntax/ast.js';
import { digestOf } from '../../../fetch/target.js';
import { textOf } from '../../../page/text.js';
import type { NodeId, Tree } from '../../../page/tree.js';
import { pick, type Pick } from '../requests.js';
import type { Draft } from '../wrappers/draft.js';

const NAME = 'workbench';
const LINE = new RegExp(`\\n?^@meta ${NAME} .*\\n?`, 'gm');

/** A pick with no page. It holds on every open page that has the same content at that node. */
const storedPick = pick.omit({ page: true }).extend({ digest: z.string() });

const lesson = z.object({
  pattern: z.string(),
  picks: z.array(storedPick),
  excluded: z.array(storedPick),
  /** The digests of the atoms that clicks wrote. All others are the user's own. */
  written: z.array(z.string()),
});

const memory = z.object({
  lessons: z.array(lesson),
  /** While a wrapper is made of clicks alone: the length of its text before them, and its digest after them. */
  trail: z.object({ from: z.number(), digest: z.string(), isList: z.boolean().optional() }).optional(),
});

export type StoredPick = z.infer<typeof storedPick>;
export type Lesson = z.infer<typeof lesson>;
export type Memory = z.infer<typeof memory>;

export const shortDigestOf = (value: unknown): string => digestOf(value).slice(0, 8);
export const withoutMemory = (text: string): string => text.replace(LINE, '').trimEnd();

/** Without the lessons of patterns that the user has deleted from the text. */
export function memoryOf({ program, patterns }: Draft): Memory {
  const stored = directivesOf(program, 'meta').find(({ name }) => name.text === NAME);
  const { lessons = [], trail } = memory.safeParse(stored?.value).data ?? {};
  return { lessons: lessons.filter(({ pattern }) => patterns.find(pattern)), trail };
}

export function withMemory(text: string, { lessons, trail }: Memory): string {
  const bare = `${withoutMemory(text)}\n`;
  return lessons.length > 0 ? withParagraph(bare, [`@meta ${NAME} ${JSON.stringify({ lessons, trail })}`]) : bare;
}

export function lessonOf(draft: Draft, pattern: string): Lesson {
  return memoryOf(draft).lessons.find((one) => one.pattern === pattern) ?? blankLesson(pattern);
}

const blankLesson = (pattern: string): Lesson => ({ pattern, picks: [], excluded: [], written: [] });

/** The draft's text with this lesson in place of its pattern's earlier one. */
export function withLesson(draft: Draft, taught: Lesson): string {
  const others = memoryOf(draft).lessons.filter(({ pattern }) => pattern !== taught.pattern);
  return withMemory(draft.text, { lessons: [...others, taught] });
}

/** `text` with the draft's lessons under their patterns' new names. One whose pattern has none is dropped. */
export function withLessonsRenamed(draft: Draft, text: string, nameOf: (old: string) => string | undefined): string {
  const { lessons } = memoryOf(draft);
  const renamed = lessons.flatMap((one) => {
    const pattern = nameOf(one.pattern);
    return pattern === undefined ? [] : { ...one, pattern };
  });
  return lessons.length > 0 ? withMemory(text, { lessons: renamed }) : text;
}

function contentDigestOf(tree: Tree, node: NodeId): string {
  if (tree.isText(node)) return shortDigestOf(textOf(tree, node));
  return shortDigestOf([tree.name(node), textOf(tree, node) || tree.attributes(node)]);
}

export function storedPickOf(draft: Draft, picked: Pick): StoredPick {
  const { page, ...place } = picked;
  return { ...place, digest: contentDigestOf(draft.pageOf(picked).page.tree, picked.node) };
}

/** Where examples stand on the open pages. */
export function picksOf({ pages }: Draft, examples: readonly StoredPick[]): Pick[] {
  return examples.flatMap(({ digest, ...place }) =>
    pages
      .filter(({ page: { tree } }) => place.node < tree.size && contentDigestOf(tree, place.node) === digest)
      .map(({ id }) => ({ ...place, page: id })),
  );
}

/** A pattern's own rules and those of its helpers, and the pattern that they hang under. */
export function chainOf(draft: Draft, pattern: Pattern): { helpers: string[]; rules: Rule[]; parent: string } {
  const helpers = helpersOf(draft.patterns, [pattern]);
  const names = [pattern, ...helpers].map(({ name }) => name);
  const rules = [pattern, ...helpers].flatMap((each) => each.rules).sort((a, b) => a.start - b.start);
  const parent = rules.map((rule) => rule.parent.pattern.text).find((name) => !names.includes(name)) ?? DOCUMENT;
  return { helpers: names.slice(1), rules, parent };
}

export const atomDigestOf = ({ text }: Draft, atom: Span): string => shortDigestOf(textAt(text, atom));

/** The digests of a pattern's atoms: those that find its matches, and those that only leave some out. */
export function atomsOf(draft: Draft, pattern: string): { finders: string[]; conditions: string[] } {
  const { rules } = chainOf(draft, draft.pattern(pattern));
  const digests = (atoms: readonly Span[]): string[] => [...new Set(atoms.map((atom) => atomDigestOf(draft, atom)))];
  return {
    finders: digests(rules.flatMap(({ parent, extraction = parent, range }) => [extraction, range ?? extraction])),
    conditions: digests(rules.flatMap(({ conditions }) => conditions)),
  };
}

/** Whether clicks alone wrote what finds a pattern's matches. */
export function isLearned(draft: Draft, { pattern, written }: Lesson): boolean {
  return atomsOf(draft, pattern).finders.every((atom) => written.includes(atom));
}
