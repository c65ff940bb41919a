// The inputs of a run: its pages, `--param` and the rows of `--params`.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Compiled } from '../extract/registry.js';
import { HeldPage, isContent, isParsed, type PageInput, type PageSource } from '../fetch/held.js';
import { startsOf, withArchivesJoined, type Start } from '../fetch/inputs.js';
import type { InputContext } from '../fetch/lists.js';
import { assertAllowedFile } from '../fetch/local.js';
import type { Access } from '../fetch/options.js';
import { isWebAddress, type PageRequest } from '../fetch/request.js';
import { heldTarget, type Target } from '../fetch/target.js';
import { fillRequest, placeholdersOf } from '../fetch/template.js';
import type { Column, Fields } from '../records/record.js';
import { problemOf, UsageError } from '../syntax/problem.js';
import { reporterOf, type ReportOptions } from '../syntax/reporter.js';
import { suggest } from '../syntax/suggest.js';

export type Params = Readonly<Record<string, string>>;

/** A PAGE as the user writes it, or one that is known already. */
export type Input = string | Target;

/** What the engine takes: a caller's pages in any form, or inputs. */
export type GivenPages = PageSource | Target | readonly (PageSource | Target)[];

/** The door of the engine. From here on a string is a path or an address, and a page in hand is a target. */
export function inputsOf(given: GivenPages): Input[] {
  const pages = [given].flat() as (PageSource | Target)[];
  return pages.map((page, index) => {
    if (page instanceof URL) return page.href;
    if (typeof page === 'string' ? !isContent(page) : isTarget(page)) return page as Input;
    return heldTarget(new HeldPage(page as PageInput | Response, index, pages.length));
  });
}

const isTarget = (page: unknown): boolean =>
  !isParsed(page) && (page as Target | undefined)?.request?.url !== undefined;

export const nameOfInput = (input: Input): string => (typeof input === 'string' ? input : input.source);

export interface ParamOptions {
  /** Values for a wrapper's parameters, or for `{name}` in an address. They are copied into each record. */
  readonly params?: Params;
  /** The pages are read once for each of these, or for each row of this table file. */
  readonly paramSets?: readonly Params[] | string;
  /** @internal */
  readonly access?: Access;
}

export class Inputs {
  /** The fields that are copied into each record. */
  readonly columns: readonly Column[];
  private readonly names: readonly string[];

  private constructor(
    private readonly compiled: Compiled,
    private readonly pages: readonly Input[],
    readonly sets: readonly Params[],
  ) {
    this.names = [...new Set(sets.flatMap((set) => Object.keys(set)))];
    const isTaken = (name: string): boolean => compiled.extractor.columns.some((column) => column.name === name);
    this.columns = this.names.map((name) => ({ name: isTaken(name) ? `input_${name}` : name, many: false }));
  }

  /** Refuses, before anything is fetched, a parameter that is unknown or has no value. */
  static async open(
    compiled: Compiled,
    pages: readonly Input[],
    options: ParamOptions & ReportOptions & { readonly supply?: unknown },
  ): Promise<Inputs> {
    const { parameters = new Map<string, undefined>(), request } = compiled.extractor;
    const isWrapper = compiled.source.kind === undefined;
    const { params = {}, paramSets = [{}] } = options;
    const inPages = pages.flatMap((url) =>
      typeof url === 'string' && isWebAddress(url) ? placeholdersOf({ url }) : [],
    );
    const known = [...new Set([...parameters.keys(), ...inPages])];
    const unknown = Object.keys(params).find((name) => !known.includes(name));
    if (unknown !== undefined) {
      const declaring = isWrapper ? `Declare it with @param ${unknown}` : `Put {${unknown}} into the address`;
      const cause = `the ${isWrapper ? 'wrapper' : 'address'} has no parameter "${unknown}"`;
      const remedy = known.length > 0 ? suggest(unknown, known) : declaring;
      throw new UsageError({ code: 'unknown-parameter', cause, remedy });
    }
    // Pages that are open already need neither a start address nor a value for each parameter.
    if (options.supply && pages.every((page) => typeof page !== 'string')) return new Inputs(compiled, pages, [params]);
    if (isWrapper && pages.length === 0 && request?.url === undefined) {
      const cause = 'no page is given, and the wrapper has no start address';
      throw new UsageError({ code: 'no-pages', cause, remedy: 'Name a file, a folder or a web address' });
    }
    const rows = typeof paramSets === 'string' ? await readParamSets(paramSets, known, options) : paramSets;
    const sets = rows.map((row) => ({ ...params, ...row }));
    for (const [name, fallback] of parameters) {
      if (fallback !== undefined || sets.every((set) => Object.hasOwn(set, name))) continue;
      const remedy = `Give it with --param ${name}=VALUE, or as a column of --params`;
      throw new UsageError({ code: 'missing-parameter', cause: `the parameter "${name}" has no value`, remedy });
    }
    return new Inputs(compiled, pages, sets);
  }

  async *starts(context: InputContext): AsyncGenerator<Start> {
    for (const set of this.sets) {
      const defaults = [...(this.compiled.extractor.parameters ?? [])].filter(
        ([name, value]) => value !== undefined && !set[name],
      );
      const params = { ...set, ...Object.fromEntries(defaults) } as Params;
      for (const input of withArchivesJoined(this.inputsFor(params), context.access)) {
        const starts = typeof input === 'object' && 'request' in input ? [input] : startsOf(input, context);
        for await (const start of starts) yield { ...start, params };
      }
    }
  }

  fieldsOf({ params = {} }: Start): Fields {
    return Object.fromEntries(this.names.map((name, index) => [this.columns[index]!.name, params[name] ?? null]));
  }

  private inputsFor(params: Params): (Input | PageRequest)[] {
    const lookUp = (name: string): string | undefined => (Object.hasOwn(params, name) ? params[name] : undefined);
    const { request: own, also = [] } = this.compiled.extractor;
    if (this.pages.length === 0 && own) {
      return [own, ...also.map((url) => ({ ...own, url }))].map((template) => {
        const request = fillRequest(template, lookUp);
        // A wrapper names a saved page from its own folder.
        const beside = join(dirname(this.compiled.source.file), request.url);
        return !isWebAddress(request.url) && existsSync(beside) ? beside : request;
      });
    }
    // In a PAGE, braces that name no parameter are part of the address.
    const isTemplate = (url: string): boolean =>
      isWebAddress(url) && placeholdersOf({ url }).some((name) => lookUp(name) !== undefined);
    return this.pages.map((url) => (typeof url === 'string' && isTemplate(url) ? fillRequest({ url }, lookUp) : url));
  }
}

/** Columns that are no parameter are kept, so that the records can be joined back to the user's rows. */
async function readParamSets(
  file: string,
  known: readonly string[],
  options: ParamOptions & ReportOptions,
): Promise<Params[]> {
  assertAllowedFile(file, options.access);
  const { readTable } = await import('../formats/read-table.js');
  const { columns, records } = await readTable(file, { raw: true, reporter: reporterOf(options) }).catch(
    (error: unknown) => {
      throw new UsageError(problemOf(error, file));
    },
  );
  const plain = (name: string): string => name.toLowerCase().replace(/[\s_-]+/g, '');
  const names = columns.map(({ name }) => [name, known.find((each) => plain(each) === plain(name)) ?? name] as const);
  const refuse = (cause: string): never => {
    const remedy = `Give it a header row that names the parameters (${known.join(', ') || 'none is declared'}), and a row for each run`;
    throw new UsageError({ code: 'bad-params', at: { file }, cause, remedy });
  };
  if (!names.some(([, name]) => known.includes(name))) refuse('no column is named after a parameter');
  if (records.length === 0) refuse('the table has no rows');
  return records.map((row) =>
    Object.fromEntries(names.map(([column, name]) => [name, String(row[column] ?? '').trim()])),
  );
}
