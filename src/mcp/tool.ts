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
const example = z.record(z.string(), z.union([plain, z.array(plain), z.null()]));

const SCHEMAS: Readonly<Record<Parameter['kind'], z.ZodType>> = {
  boolean: z.boolean(),
  number: z.number(),
  text: plain,
  texts: z.union([z.string(), z.array(z.string())]),
  pairs: z.record(z.string(), plain),
  examples: z.union([example, z.array(example), z.string(), z.array(z.string())]),
};

export function inputSchemaOf({ parameters }: Tool): z.ZodObject {
  const own = parameters.map(({ name, description, kind, choices, isRequired }) => {
    const schema = (choices ? z.enum(choices) : SCHEMAS[kind]).describe(description);
    return [name, isRequired ? schema : schema.optional()] as const;
  });
  return z.strictObject({
    ...Object.fromEntries(own),
    overwrite: z.boolean().describe('let the output replace a file that is there already').optional(),
    cursor: z.string().describe('the nextCursor of an earlier answer, for its next part').optional(),
  });
}

/** No value can pass for a flag: an option's is joined to it, and the arguments follow `--`. */
export function wordsOf({ name, parameters, prints }: Tool, given: Arguments): string[] {
  const [flags, rest]: [string[], string[]] = [[], []];
  for (const { name, kind, flag, negation } of parameters) {
    const value = given[name];
    if (value === undefined) continue;
    if (kind === 'boolean') flags.push(...[(value ? flag : negation) ?? []].flat());
    else if (flag) flags.push(...textsOf(value).map((text) => `${flag}=${text}`));
    else rest.push(...textsOf(value));
  }
  if (prints === 'records' && given.output === undefined) flags.push('--format=jsonl');
  return [name, ...flags, '--', ...rest];
}

function textsOf(value: unknown): string[] {
  const items = [value].flat();
  if (items.every((item) => typeof item !== 'object')) return items.map(String);
  // Every record names every field, since that is how a command line tells several records from a list of values.
  const records = items as Arguments[];
  const names = [...new Set(records.flatMap(Object.keys))];
  return records.flatMap((record) =>
    names.flatMap((name) => [record[name] ?? ''].flat().map((each) => `${name}=${String(each)}`)),
  );
}

const FLAG = /(?<![\w-])(?:--[a-z][a-z-]*|-[oH]\b)/g;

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
  return sentences.join(' ').replace(FLAG, (flag) => (names.has(flag) ? `\`${names.get(flag)}\`` : flag));
}

export function problemFor(tool: Tool, { remedy = '', ...problem }: Problem): Problem {
  return { ...problem, remedy: reworded(remedy, tool).replace(/\.$/, '') || undefined };
}
