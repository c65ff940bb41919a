// A tool is a command. Its schema and the words of its command line both follow from the command's own parameters.
import { z } from 'zod';
import type { Problem } from '../syntax/problem.js';

export interface Parameter {
  readonly name: string;
  readonly description: string;
  readonly kind: 'boolean' | 'number' | 'text' | 'texts' | 'pairs' | 'examples';
  readonly choices?: readonly string[];
  /** Absent for an argument. A boolean may have only the flag that turns it off. */
  readonly flag?: string;
  readonly negation?: string;
  readonly isRequired?: boolean;
}

export interface Tool {
  readonly name: string;
  readonly description: string;
  readonly parameters: readonly Parameter[];
  /** What the command prints: records, or the text of a wrapper or of its changes. */
  readonly prints: 'records' | 'elog' | 'diff';
}

export type Arguments = Readonly<Record<string, unknown>>;

const plain = z.union([z.string(), z.number()]);
const example = z.record(z.string(), z.unknown());

const SCHEMAS: Readonly<Record<Parameter['kind'], z.ZodType>> = {
  boolean: z.boolean(),
  number: z.number(),
  text: z.string(),
  texts: z.union([z.string(), z.array(z.string())], 'expected a string, or an array of strings'),
  pairs: z.record(z.string(), plain),
  examples: z.union([example, z.array(example), z.string()], 'expected a record, or an array of records'),
};

export function inputSchemaOf({ parameters }: Tool): z.ZodType<Arguments> {
  const own = parameters.map(({ name, description, kind, choices, isRequired }) => {
    const schema = (choices ? z.enum(choices) : SCHEMAS[kind]).describe(description);
    return [name, isRequired ? schema : schema.optional()] as const;
  });
  const schema = z.strictObject({
    ...Object.fromEntries(own),
    overwrite: z.boolean().describe('let the output replace a file that is there already').optional(),
    cursor: z.string().describe("for an answer's next part, make the same call with its nextCursor here").optional(),
  });
  return z.preprocess((given: Arguments) => asMeant(given, parameters), schema);
}

/** Models often fill what they do not need with an empty value, and write a number where a text is due. */
function asMeant(given: Arguments, parameters: readonly Parameter[]): Arguments {
  const isEmpty = (value: unknown): boolean =>
    value === null || value === '' || (typeof value === 'object' && Object.keys(value).length === 0);
  const isText = (name: string): boolean => parameters.some((each) => each.name === name && each.kind === 'text');
  const filled = Object.entries(given).filter(([, value]) => !isEmpty(value));
  return Object.fromEntries(
    filled.map(([name, value]) => [name, typeof value === 'number' && isText(name) ? String(value) : value]),
  );
}

/** No value can pass for a flag: an option's is joined to it, and the arguments follow `--`. */
export function wordsOf({ name, parameters, prints }: Tool, given: Arguments): string[] {
  const [flags, rest]: [string[], string[]] = [[], []];
  for (const { name, kind, flag, negation } of parameters) {
    const value = given[name];
    if (value === undefined) continue;
    if (kind === 'boolean') flags.push(...[(value ? flag : negation) ?? []].flat());
    else if (flag) flags.push(...textsOf(value, kind).map((text) => `${flag}=${text}`));
    else rest.push(...textsOf(value, kind));
  }
  if (prints === 'records' && given.output === undefined) flags.push('--format=jsonl');
  return [name, ...flags, '--', ...rest];
}

function textsOf(value: unknown, kind: Parameter['kind']): string[] {
  if (typeof value !== 'object') return [String(value)];
  if (kind === 'examples') return [JSON.stringify(value)];
  return Array.isArray(value) ? value : Object.entries(value!).map(([name, each]) => `${name}=${each}`);
}

const FLAG = /(?<![\w-])(?:--[a-z][a-z-]*|-[oH]\b)/g;
const COMMAND = /\bwrapsmith (read|auto|tables|harvest|select|learn|run|check|repair)\b/g;

/** Puts a command's message into the tool's own words. A sentence about a flag that it lacks is of no use. */
export function reworded(text: string, { parameters }: Tool): string {
  const names = new Map([['-o', 'output']]);
  for (const { name, flag, negation } of parameters) {
    if (flag) names.set(flag, name);
    if (negation) names.set(negation, `${name}: false`);
  }
  const isOfUse = (sentence: string): boolean =>
    sentence.includes('--allow-') || (sentence.match(FLAG) ?? []).every((flag) => names.has(flag));
  const sentences = text.split(/(?<=\.) (?=[A-Z])/).filter(isOfUse);
  return sentences
    .join(' ')
    .replace(/\bwrapsmith run .+ \[PAGE\.\.\.\]/, 'the tool `run`')
    .replace(COMMAND, 'the tool `$1`')
    .replace(FLAG, (flag) => (names.has(flag) ? `\`${names.get(flag)}\`` : flag));
}

export function problemFor(tool: Tool, { remedy = '', ...problem }: Problem): Problem {
  return { ...problem, remedy: reworded(remedy, tool).replace(/\.$/, '') || undefined };
}
