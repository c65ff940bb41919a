import { isMap, isNode, isScalar, isSeq, parseDocument, visit, type Document } from 'yaml';
import type { z } from 'zod';
import { UsageError, type Place } from '../../syntax/problem.js';
import { redactedSettings } from '../../syntax/redact.js';
import { errorAt, placeAt, type Source } from '../../syntax/source.js';
import { suggest } from '../../syntax/suggest.js';
import { newerVersion } from '../../syntax/version.js';
import { DELIVERIES, kindOf, PIPE_VERSION, pipeFormat, SOURCES, STAGES, type PipeDefinition } from './format.js';

/** The way to a setting, such as `['sources', 'shop', 'every']`. */
export type Path = readonly PropertyKey[];

const KINDS: Readonly<Record<PropertyKey, Record<string, z.ZodObject>>> = {
  sources: SOURCES,
  stages: STAGES,
  deliver: DELIVERIES,
};
const TYPE_NAMES: Readonly<Record<string, string>> = {
  string: 'a text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
};
const QUOTING = 'Indent with spaces, and put quotes around a value that starts with { or * or holds ": " or " #"';

/** Text that is copied from a web page is indented with no-break spaces. Every place stays where it was. */
function withPlainSpacing(text: string): string {
  const plain = (spaces: string): string => ' '.repeat(spaces.length);
  return text.replace(/\r(?!\n)/g, '\n').replace(/(?<=^|:)[ \u00a0]+/gm, plain);
}

/** A pipe file's YAML, checked against the format. It knows where each setting stands. */
export class PipeDocument {
  readonly definition: PipeDefinition;
  private readonly source: Source;
  private readonly yaml: Document;

  constructor(source: Source) {
    this.source = { ...source, text: redactedSettings(source.text) };
    this.yaml = parseDocument(withPlainSpacing(source.text), { prettyErrors: false, merge: true, stringKeys: true });
    const [fault] = this.yaml.errors;
    if (fault)
      throw errorAt(this.source, fault.pos[0], 'bad-yaml', `this is not valid YAML: ${fault.message}`, QUOTING);
    const written = this.plainData();
    const { version } = Object(written) as { version?: unknown };
    if (typeof version === 'number' && version > PIPE_VERSION) {
      throw new UsageError(newerVersion('this pipe', version, PIPE_VERSION, this.placeOf(['version'])));
    }
    const { data, error } = pipeFormat.safeParse(written, { reportInput: true });
    if (error) throw this.explain(error.issues, [], pipeFormat);
    this.definition = data;
  }

  /** The place of a setting's name, or of the nearest enclosing setting that is written. */
  placeOf(path: Path): Place {
    let node: unknown = this.yaml.contents;
    let offset = 0;
    for (const step of path) {
      const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && key.value === step) : undefined;
      node = isSeq(node) ? node.items[Number(step)] : pair?.value;
      const mark = pair?.key ?? node;
      if (isNode(mark) && mark.range) offset = mark.range[0];
    }
    return placeAt(this.source, offset);
  }

  error(path: Path, code: string, cause: string, remedy?: string): UsageError {
    return new UsageError({ code, at: this.placeOf(path), cause, remedy });
  }

  /** Runs a parser for one setting, and places its errors at that setting. */
  within<T>(path: Path, parse: () => T): T {
    try {
      return parse();
    } catch (error) {
      throw error instanceof UsageError ? new UsageError({ ...error.problem, at: this.placeOf(path) }) : error;
    }
  }

  private plainData(): unknown {
    visit(this.yaml, {
      // YAML would read the phone number +4366012 or the code 0042 as a number, and lose its start.
      Scalar(_, node) {
        if (typeof node.value === 'number' && /^(\+|0\d|\d{16})/.test(node.source ?? '')) node.value = node.source;
      },
    });
    try {
      return this.yaml.toJS();
    } catch (error) {
      throw this.error([], 'bad-yaml', `this is not valid YAML: ${(error as Error).message}`, QUOTING);
    }
  }

  private explain(issues: readonly z.core.$ZodIssue[], prefix: Path, format: z.ZodObject): UsageError {
    // A misspelt name also makes the right one missing, and is the better thing to report.
    const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0]!;
    const path = [...prefix, ...issue.path];
    const name = String(path.at(-1) ?? 'a pipe');
    if (issue.code === 'unrecognized_keys') {
      const key = issue.keys[0]!;
      const remedy = suggest(key, Object.keys(format.shape));
      return this.error([...path, key], 'unknown-setting', `there is no setting "${key}" here`, remedy);
    }
    const kinds = path.length === 2 && KINDS[path[0]!];
    if (issue.code === 'invalid_union' && kinds) {
      const kind = kindOf(kinds, issue.input);
      if (kind) return this.explain(issue.errors[Object.keys(kinds).indexOf(kind)]!, path, kinds[kind]!);
      const remedy = `Give it one of: ${Object.keys(kinds).join(', ')}`;
      return this.error(path, 'unknown-kind', `"${name}" does not say what it is`, remedy);
    }
    if (issue.input === undefined) return this.error(path, 'missing-setting', `"${name}" is missing`, 'Add it');
    const subject = path.length === 0 ? name : `"${name}"`;
    return this.error(path, 'bad-setting', `${subject} must be ${expectation(issue)}`, 'See docs/pipes.md');
  }
}

function expectation(issue: z.core.$ZodIssue): string {
  switch (issue.code) {
    case 'invalid_type':
      if (!issue.message.startsWith('Invalid')) return issue.message;
      return TYPE_NAMES[issue.expected] ?? 'a block of "name: value" lines';
    case 'invalid_value':
      return issue.values.join(' or ');
    case 'invalid_key':
      return expectation(issue.issues[0]!);
    case 'too_small':
      return issue.origin !== 'number' ? 'filled in' : `${issue.inclusive ? 'at least' : 'over'} ${issue.minimum}`;
    case 'too_big':
      return `at most ${issue.maximum}`;
    default:
      return issue.message;
  }
}
