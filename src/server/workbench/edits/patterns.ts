// Renaming and removing patterns, and their settings.
import { patternNamesIn, referencesIn, unmentioning, withoutPatterns } from '../../../extract/elog/edit/removal.js';
import { blockOf, inserting, replacing, spliced, textAt, type Splice } from '../../../extract/elog/edit/splices.js';
import { directivesOf, DOCUMENT, type Directive } from '../../../extract/elog/syntax/ast.js';
import { writeString } from '../../../syntax/scanner.js';
import type { EditResult } from '../protocol.js';
import type { EditOf, Settings } from '../requests.js';
import type { Draft } from '../wrappers/draft.js';
import { withLessonsRenamed } from './lessons.js';

const REPLACEMENT = /\breplace(?:\s*"(?:[^"\\]|\\.)*"){2}/g;
const PLAIN_NUMBER = /^-?(?:0|[1-9]\d{0,8})(?:\.\d{0,5}[1-9])?$/;

export function removePattern(draft: Draft, { pattern: name }: Pick<EditOf<'remove'>, 'pattern'>): EditResult {
  const rest = draft.with(withoutPatterns(draft.program, draft.patterns, [draft.pattern(name)]));
  return { text: withLessonsRenamed(draft, rest.text, (other) => rest.patterns.find(other)?.name) };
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
  return { text: withLessonsRenamed(draft, renamed, (other) => (other === old ? name : other)), pattern: name };
}

function fieldDirective(draft: Draft, name: string, options: NonNullable<Settings['options']>): string | undefined {
  const written = directivesOf(draft.program, 'field').filter(
    (directive) => directive.name.text === name && !directive.label,
  );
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
    ...(options.keep ?? []).map(
      ({ operator, value }) => `keep ${operator} ${PLAIN_NUMBER.test(value) ? value : writeString(value)}`,
    ),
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
    splices.push(...unmentioning(draft.program, names, (directive) => directive.kind === kind));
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
