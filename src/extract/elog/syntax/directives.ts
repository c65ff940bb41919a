import { normalizeEncoding } from '@exodus/bytes/encoding.js';
import { UsageError } from '../../../syntax/problem.js';
import { compileRegex } from '../../../syntax/regex.js';
import type { Scanner } from '../../../syntax/scanner.js';
import { placeAt } from '../../../syntax/source.js';
import { suggest } from '../../../syntax/suggest.js';
import { newerVersion } from '../../../syntax/version.js';
import { COMPARATOR, type Comparator } from '../../../values/comparators.js';
import type { ConceptDefinition, Directive, FieldOptions, Span, Word } from './ast.js';
import { parseInteger, parseJson, parseList, parseName, parseRequest, parseString, spanned } from './tokens.js';

/** The newest version of the language that this release reads. */
export const ELOG_VERSION = 1;

export const FIELD_TYPES = ['text', 'number', 'money', 'date', 'url', 'duration', 'markdown', 'html', 'file'] as const;
const NAME_REMEDY = 'Name a pattern of this wrapper';

type Parsers = { readonly [D in Directive as D['kind']]: (scanner: Scanner) => Omit<D, keyof Span | 'kind'> };

const DIRECTIVES: Parsers = {
  record: (scanner) => ({ name: parseName(scanner, NAME_REMEDY) }),
  thread: (scanner) => ({ name: parseName(scanner, NAME_REMEDY) }),
  hide: (scanner) => ({ names: parseList(scanner, () => parseName(scanner, NAME_REMEDY)) }),
  key: (scanner) => ({ names: parseList(scanner, () => parseName(scanner, NAME_REMEDY)) }),
  label: (scanner) => ({ name: parseName(scanner, NAME_REMEDY), label: parseString(scanner) }),
  field: (scanner) => ({
    name: parseName(scanner, NAME_REMEDY),
    label: scanner.accept(/\.(?=[\p{L}"])/uy) ? parseLabel(scanner) : undefined,
    options: parseFieldOptions(scanner),
  }),
  param: (scanner) => ({
    name: parseName(scanner, 'Write @param NAME, or @param NAME "default"'),
    default: atLineEnd(scanner) ? undefined : parseString(scanner).text,
  }),
  version: (scanner) => ({ version: parseVersion(scanner) }),
  request: (scanner) => ({ request: parseRequest(scanner) }),
  also: (scanner) => ({ addresses: parseList(scanner, () => parseString(scanner)) }),
  encoding: (scanner) => ({ name: parseEncoding(scanner) }),
  browser: (scanner) => ({ value: parseJson(scanner) }),
  fingerprint: (scanner) => ({ value: parseJson(scanner) }),
  concept: (scanner) => ({ name: parseName(scanner, 'Name the concept'), definition: parseConcept(scanner) }),
  meta: (scanner) => ({ name: parseName(scanner, 'Write @meta NAME JSON'), value: parseJson(scanner) }),
};

const FIELD_OPTIONS: Readonly<Record<string, (scanner: Scanner, earlier: FieldOptions) => FieldOptions>> = {
  ...Object.fromEntries(FIELD_TYPES.map((type) => [type, () => ({ type })])),
  one: () => ({ count: 'one' }),
  many: () => ({ count: 'many' }),
  required: () => ({ required: true }),
  labels: () => ({ labels: true }),
  fallback: () => ({ fallback: true }),
  locale: (scanner) => ({ locale: parseLocale(scanner) }),
  scale: (scanner) => {
    const scale = scanner.acceptNumber();
    if (scale === undefined) throw scanner.unexpected('a number', 'Write, for example, scale 0.01');
    return { scale };
  },
  default: (scanner) => ({ default: parseString(scanner).text }),
  replace: (scanner, { replacements = [] }) => ({
    replacements: [
      ...replacements,
      [parseRegex(scanner, 'g'), parseString(scanner, 'Add the replacement, or ""').text],
    ],
  }),
  join: (scanner) => ({ join: parseString(scanner).text }),
  keep: (scanner, { keep = [] }) => {
    const operator = scanner.accept(COMPARATOR) as Comparator | undefined;
    const value = operator && (scanner.acceptString() ?? scanner.acceptNumber()?.toString());
    if (value === undefined) throw scanner.unexpected('a comparison', 'Write, for example, keep < 50 or keep = "red"');
    return { keep: [...keep, { operator: operator!, value }] };
  },
};

export function parseDirective(scanner: Scanner): Directive {
  const directive = spanned(scanner, () => {
    scanner.expect('@');
    const { text: kind, start } = parseName(scanner, 'Name a directive, such as @field');
    if (!Object.hasOwn(DIRECTIVES, kind)) {
      const remedy = suggest(kind, Object.keys(DIRECTIVES));
      throw scanner.error('unknown-directive', `there is no directive @${kind}`, remedy, start);
    }
    return { kind, ...DIRECTIVES[kind as Directive['kind']](scanner) };
  });
  if (!atLineEnd(scanner))
    throw scanner.unexpected('the end of the line', 'Give each directive a line, with no full stop');
  return directive as Directive;
}

function atLineEnd(scanner: Scanner): boolean {
  return scanner.atEnd || /[\r\n]/.test(scanner.source.text.slice(scanner.tokenEnd, scanner.offset));
}

function parseLabel(scanner: Scanner): Word {
  return scanner.sees('"') ? parseString(scanner) : parseName(scanner, 'Name a label');
}

function parseFieldOptions(scanner: Scanner): FieldOptions {
  let options: FieldOptions = {};
  while (!atLineEnd(scanner)) {
    const { text, start } = parseName(scanner, 'Separate options by spaces, as in @field price money one');
    if (!Object.hasOwn(FIELD_OPTIONS, text)) {
      const remedy = suggest(text, Object.keys(FIELD_OPTIONS));
      throw scanner.error('unknown-option', `a field has no option "${text}"`, remedy, start);
    }
    const added = FIELD_OPTIONS[text]!(scanner, options);
    if (text !== 'replace' && text !== 'keep' && Object.keys(added).some((option) => option in options)) {
      throw scanner.error('conflicting-options', `"${text}" clashes with an earlier option`, 'Keep one of them', start);
    }
    options = { ...options, ...added };
  }
  return options;
}

function parseLocale(scanner: Scanner): string {
  const { text, start } = parseString(scanner);
  try {
    return Intl.getCanonicalLocales(text.replaceAll('_', '-'))[0]!;
  } catch {
    throw scanner.error('bad-locale', `"${text}" is no locale`, 'Write one such as "de" or "en-GB"', start);
  }
}

function parseEncoding(scanner: Scanner): Word {
  const name = parseString(scanner);
  if (normalizeEncoding(name.text)) return name;
  const remedy = 'Write one such as "utf-8" or "windows-1252"';
  throw scanner.error('unknown-encoding', `there is no encoding "${name.text}"`, remedy, name.start);
}

function parseRegex(scanner: Scanner, flags?: string): RegExp {
  const { text, start } = parseString(scanner);
  return compileRegex(text, { flags, at: () => placeAt(scanner.source, start) });
}

function parseVersion(scanner: Scanner): number {
  const start = scanner.offset;
  const version = parseInteger(scanner, `Write @version ${ELOG_VERSION}`);
  if (version >= 1 && version <= ELOG_VERSION) return version;
  throw new UsageError(newerVersion('this wrapper', version, ELOG_VERSION, placeAt(scanner.source, start)));
}

function parseConcept(scanner: Scanner): ConceptDefinition {
  if (scanner.acceptWord('from')) {
    return { kind: 'ontology', file: parseString(scanner), term: parseName(scanner, 'Name a class of the ontology') };
  }
  if (!scanner.accept('[')) return { kind: 'regex', regex: parseRegex(scanner) };
  const words = parseList(scanner, () => parseString(scanner).text);
  scanner.expect(']');
  return { kind: 'words', words };
}
