// Renaming and removing patterns, and their settings.
import { fetches, reachable, type Pattern } from '../../../extract/elog/program/patterns.js';
import { directivesOf, DOCUMENT, type Directive, type Rule, type Word } from '../../../extract/elog/syntax/ast.js';
import { writeString } from '../../../syntax/scanner.js';
import type { EditResult } from '../protocol.js';
import type { EditOf, Settings } from '../requests.js';
import type { Draft } from '../wrappers/draft.js';
import { blockOf, inserting, lineOf, removingAtom, replacing, spliced, textAt, type Splice } from './splices.js';

const REPLACEMENT = /\breplace(?:\s*"(?:[^"\\]|\\.)*"){2}/g;

function patternNamesIn(directive: Directive): readonly Word[] {
  if ('names' in directive) return directive.names;
  return directive.kind === 'record' || directive.kind === 'label' || directive.kind === 'field'
    ? [directive.name]
    : [];
}

function referencesIn({ conditions }: Rule): (Rule['conditions'][number] & { name: Word })[] {
  return conditions
    .filter((condition) => condition.kind === 'predicate')
    .filter(({ variables }) => variables.length === 2);
}

/** Takes names out of the directives that `applies` to, and removes those that are left with none. */
export function unmentioning(
  { program, text }: Draft,
  names: readonly string[],
  applies = (_directive: Directive) => true,
): Splice[] {
  return program.directives.filter(applies).flatMap((directive) => {
    const mentioned = patternNamesIn(directive).map((name) => name.text);
    const kept = mentioned.filter((name) => !names.includes(name));
    if (kept.length === mentioned.length) return [];
    return kept.length > 0
      ? replacing(directive, `@${directive.kind} ${kept.join(', ')}`)
      : replacing(lineOf(text, directive), '');
  });
}

/** The hidden patterns that are there only to lead to these. */
export function helpersOf({ patterns }: Draft, served: readonly Pattern[]): Pattern[] {
  const all = new Set(served);
  for (const pattern of all) {
    for (const parent of pattern.rules.map((rule) => patterns.named(rule.parent.pattern))) {
      const isAlone = [...parent.children].every((child) => all.has(child));
      if (parent.hidden && isAlone && !parent.rules.some(fetches)) all.add(parent);
    }
  }
  return [...all].filter((pattern) => !served.includes(pattern));
}

export function removingRules(text: string, rules: readonly Rule[]): Splice[] {
  // Rules that follow one another share the comment above them.
  const runs: { start: number; end: number }[] = [];
  for (const { start, end } of rules.toSorted((a, b) => a.start - b.start)) {
    const last = runs.at(-1);
    if (last && lineOf(text, last).end === start) last.end = end;
    else runs.push({ start, end });
  }
  return runs.map((run) => replacing(blockOf(text, run), ''));
}

export function removePattern(draft: Draft, { pattern: name }: Pick<EditOf<'remove'>, 'pattern'>): EditResult {
  const { program, text } = draft;
  const below = reachable([draft.pattern(name)]);
  const names = [...below, ...helpersOf(draft, below)].map((pattern) => pattern.name);
  const isGone = (rule: Rule): boolean =>
    names.includes(rule.head.pattern.text) || names.includes(rule.parent.pattern.text);
  const references = program.rules
    .filter((rule) => !isGone(rule))
    .flatMap((rule) =>
      referencesIn(rule)
        .filter((atom) => names.includes(atom.name.text))
        .map((atom) => removingAtom(rule, atom)),
    );
  return {
    text: spliced(text, [
      ...removingRules(text, program.rules.filter(isGone)),
      ...references,
      ...unmentioning(draft, names),
    ]),
  };
}

export function renamePattern(draft: Draft, { pattern: old, name: wish }: EditOf<'rename'>): EditResult {
  const { program, text } = draft;
  const name = draft.freeNames([draft.pattern(old).name]).claim(wish);
  const words = [
    ...program.rules.flatMap((rule) => [
      rule.head.pattern,
      rule.parent.pattern,
      ...referencesIn(rule).map((atom) => atom.name),
    ]),
    ...program.directives.flatMap(patternNamesIn),
  ];
  const renamed = spliced(
    text,
    words.filter((word) => word.text === old).map((word) => replacing(word, name)),
  );
  return { text: renamed, pattern: name };
}

function fieldDirective(draft: Draft, name: string, options: NonNullable<Settings['options']>): string | undefined {
  const written = directivesOf(draft.program, 'field').filter((directive) => directive.name.text === name);
  const texts = (['locale', 'default', 'join'] as const).flatMap((option) => {
    const value = options[option];
    return value === undefined ? [] : `${option} ${writeString(value)}`;
  });
  const words = [
    options.type,
    options.count,
    options.required && 'required',
    options.fallback && 'fallback',
    options.scale !== undefined && `scale ${options.scale}`,
    ...texts,
    ...written.flatMap((directive) => textAt(draft.text, directive).match(REPLACEMENT) ?? []),
  ].filter(Boolean);
  return words.length > 0 ? `@field ${name} ${words.join(' ')}` : undefined;
}

export function changeSettings(draft: Draft, { pattern: name, settings }: EditOf<'settings'>): EditResult {
  const { program, text } = draft;
  const { label, hidden, isRecord, isKey, options } = settings;
  const pattern = draft.pattern(name);
  const place = blockOf(text, pattern.rules[0] ?? { start: 0, end: 0 }).start;
  const splices: Splice[] = [];
  const restate = (kind: Directive['kind'], line: string | false | undefined, names = [name]): void => {
    splices.push(...unmentioning(draft, names, (directive) => directive.kind === kind));
    if (line) splices.push(inserting(place, `${line}\n`));
  };
  const everyName = [DOCUMENT, ...draft.patterns.all.map((each) => each.name)];
  const otherKeys = (directivesOf(program, 'key')[0]?.names ?? []).map((key) => key.text).filter((key) => key !== name);
  const keys = isKey ? [...otherKeys, name] : otherKeys;

  if (options) restate('field', fieldDirective(draft, name, options));
  if (label !== undefined) restate('label', label !== '' && label !== name && `@label ${name} ${writeString(label)}`);
  if (hidden !== undefined) restate('hide', hidden && `@hide ${name}`);
  if (isRecord !== undefined) restate('record', isRecord && `@record ${name}`, everyName);
  if (isKey !== undefined) restate('key', keys.length > 0 && `@key ${keys.join(', ')}`, everyName);
  return { text: spliced(text, splices), pattern: name };
}
