// Highlighting and completion. Errors are the server's to find, with the parsers that run the programs.
import { snippetCompletion, type Completion } from '@codemirror/autocomplete';
import { StreamLanguage } from '@codemirror/language';

export interface CodeLanguage {
  readonly syntax: StreamLanguage<unknown>;
  readonly completions: readonly Completion[];
}

type Token = readonly [pattern: RegExp, style: string | null];

const STRING: Token = [/^"(?:[^"\\]|\\.)*"?/, 'string'];
const NUMBER: Token = [/^-?\d+(?:\.\d+)?/, 'number'];
const VARIABLE: Token = [/^(?:\p{Lu}[\p{L}\d_]*|_(?![\p{L}\d]))/u, 'variableName'];
const WORD: Token = [/^[\p{L}_][\p{L}\d_]*/u, null];

const wordsIn = (text: string): string[] => text.trim().split(/\s+/);
const anyOf = (words: readonly string[], after = '\\b'): RegExp => new RegExp(`^(?:${words.join('|')})${after}`);
const keywords = (words: readonly string[]): Completion[] => words.map((label) => ({ label, type: 'keyword' }));
const nameOf = (template: string): string => /^[@\w]+/.exec(template)![0];

/** In a template, `#{name}` is a place to fill. */
function snippets(templates: readonly string[]): Completion[] {
  return templates.map((template) => {
    const label = nameOf(template);
    return snippetCompletion(template, {
      label,
      type: 'function',
      detail: template.slice(label.length).replace(/#\{(.*?)\}/g, '$1'),
    });
  });
}

function languageOf(
  comment: string | undefined,
  tokens: readonly Token[],
  completions: readonly Completion[] = [],
): CodeLanguage {
  const syntax = StreamLanguage.define({
    languageData: { commentTokens: { line: comment } },
    token(stream) {
      if (comment && stream.match(comment)) {
        stream.skipToEnd();
        return 'comment';
      }
      const token = tokens.find(([pattern]) => stream.match(pattern));
      if (!token) stream.next();
      return token?.[1] ?? null;
    },
  });
  return { syntax, completions };
}

const ELOG_ATOMS = [
  'subelem(S, css("#{selector}"), X)',
  'subsq(S, #{path}, #{first}, #{last}, X)',
  'subtext(S, "#{regex}", X)',
  'subatt(S, #{name}, X)',
  'subjson(S, css("#{script}"), X)',
  'maincontent(S, X)',
  'address(S, X)',
  'getDocument(S, X)',
  'submit(S, {"#{name}": "#{value}"}, X)',
  ...wordsIn('before after notbefore notafter').map((name) => `${name}(S, X, "#{text}")`),
  ...wordsIn('contains notcontains labelled').map((name) => `${name}(X, "#{text}")`),
  ...wordsIn('firstsubtree lastsubtree nextsibling').map((name) => `${name}(X, #{Y})`),
  ...wordsIn('leaf firstsibling lastsibling').map((name) => `${name}(X)`),
  'css("#{selector}")',
  'xpath("#{path}")',
];
const ELOG_DIRECTIVES = wordsIn(
  '@field @record @hide @label @key @param @concept @request @also @encoding @browser @meta @version',
);
const ELOG_OPTIONS =
  wordsIn(`text number money date url duration markdown html file one many required keep fallback locale scale
  default replace join exact substr regvar elementtext not`);

const elog = languageOf(
  '%',
  [
    STRING,
    NUMBER,
    VARIABLE,
    [/^@\w+|^<-|^:-/, 'keyword'],
    [anyOf(ELOG_ATOMS.map(nameOf), '(?=\\()'), 'propertyName'],
    [/^\p{Ll}[\p{L}\d_]*(?=\()/u, 'typeName'],
    [anyOf(ELOG_OPTIONS), 'keyword'],
    WORD,
  ],
  [...snippets(ELOG_ATOMS), ...keywords([...ELOG_DIRECTIVES, ...ELOG_OPTIONS])],
);

const W4F_WORDS = wordsIn(
  'EXTRACTION_RULES RETRIEVAL_RULES XML_MAPPING SCHEMA METHOD URL PARAM where and match split string number',
);
const W4F_VALUES = ['txt', 'src', 'pcdata', 'getAttr(#{name})', 'numberOf(#{tag})'];

const w4f = languageOf(
  '//',
  [
    STRING,
    NUMBER,
    [/^\/(?:[^/\\]|\\.)+\//, 'string'],
    [anyOf(W4F_WORDS), 'keyword'],
    [/^(?:->|#|\*|\^)/, 'variableName'],
    [anyOf(W4F_VALUES.map(nameOf)), 'propertyName'],
    WORD,
  ],
  [...keywords(W4F_WORDS), ...snippets(W4F_VALUES)],
);

const DATALOG_CALLS = [
  ...wordsIn('count sum min max avg').map((name) => `${name}(#{X})`),
  ...wordsIn('similar distinct').map((name) => `${name}(#{A}, #{B})`),
  'matches(#{Text}, "#{regex}", #{Found})',
];

const datalog = languageOf(
  '%',
  [
    STRING,
    NUMBER,
    VARIABLE,
    [/^(?::-|<-|not\b|[&~])/, 'keyword'],
    [anyOf(DATALOG_CALLS.map(nameOf), '(?=\\()'), 'propertyName'],
    [/^\p{Ll}[\p{L}\d_]*(?=\()/u, 'typeName'],
    WORD,
  ],
  snippets(DATALOG_CALLS),
);

const xml = languageOf(undefined, [
  [/^<[/!?]?[^\s<>]+\s*\/?>?|^\/?>/, 'propertyName'],
  STRING,
  [/^#[A-Z]+/, 'keyword'],
  WORD,
]);
const json = languageOf(undefined, [STRING, NUMBER, [/^null/, 'keyword']]);
const yaml = languageOf('#', [
  STRING,
  [/^'[^']*'/, 'string'],
  [/^[\w-]+(?=:(?:\s|$))/, 'propertyName'],
  [/^[^\s,[\]]+/, null],
]);

export const LANGUAGES = { elog, w4f, mdl: datalog, datalog, xml, json, yaml };
