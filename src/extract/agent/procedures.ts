// Binds the actions of a knowledge base to what they do.
import { importFunctions } from '../../syntax/user-module.js';
import { addressOf } from '../../page/address.js';
import { compileCss } from '../../page/css.js';
import { textOf } from '../../page/text.js';
import { getField, type Value } from '../../records/record.js';
import { quote, WrapsmithError, type Place } from '../../syntax/problem.js';
import { compileRegex } from '../../syntax/regex.js';
import { errorAt, placeAt, type Source } from '../../syntax/source.js';
import { suggest } from '../../syntax/suggest.js';
import { parseKnowledgeBase, type Axiom, type Binding, type KnowledgeBase, type Token } from './knowledge-base.js';
import { COLUMN_TYPES, findColumn, findDate, findPreTable, findTable } from './sensing.js';
import type { PageReader, Situation } from './situation.js';

/** False means that it did not find what it looks for. */
export type Procedure = (situation: Situation) => boolean | Promise<boolean>;

/** What a user's own procedure is given, before the arguments of its binding. */
export interface AgentContext {
  readonly url?: string;
  /** The visible text of the page. */
  readonly text: string;
  /** The text, or the attribute, of each node that a CSS selector finds. */
  select(selector: string, attribute?: string): (string | null)[];
  /** Keeps a value, or a list with one for each row, for `emit`. */
  set(key: string, value: Value): void;
}

/** A user's own procedure. For a sensing action, it returns whether it succeeded. */
export type Primitive = (context: AgentContext, ...parameters: never[]) => unknown;

export function importPrimitives(file: string): Promise<Record<string, Primitive>> {
  return importFunctions(file, 'Give a .mjs file that exports functions');
}

export interface Bindable {
  /** The fields of the output. */
  readonly keys: readonly string[];
  /** By the name that `wrapper(file)` gives. */
  readonly wrappers: ReadonlyMap<string, PageReader>;
  readonly primitives?: Readonly<Record<string, Primitive>>;
}

const NAME_HEADER = String.raw`(?i)\b(?:name|company|nom|nombre|nome|titolo|titel|aktie|wertpapier|societ|société|empresa)`;
const PRICE_HEADER = String.raw`(?i)\b(?:price|last|close|kurs|preis|prezzo|cours|prix|precio|preço)`;
const STOCK_ACTIONS = `goal None.
  action finddate = date(). action findbigtable = table(3). action findbigpretable = pretable(3).
  action findcolname = column(NAME, "${NAME_HEADER}", text). action findprecolname = column(NAME, "${NAME_HEADER}", text).
  action findcolprice = column(PRICE, "${PRICE_HEADER}", number). action findprecolprice = column(PRICE, "${PRICE_HEADER}", number).
  action extractdate = emit(DATE). action extractprice = emit(PRICE). action extractname = emit(NAME).`;

/** Reads the arguments of one binding, and blames them for their faults. */
class Arguments {
  private readonly source: Source;
  private readonly tokens: Binding['parameters'];

  constructor(source: Source, tokens: Binding['parameters']) {
    this.source = source;
    this.tokens = tokens;
  }

  text(at: number): string {
    return String(this.tokens[at]!.value);
  }

  place(at: number): () => Place {
    return () => placeAt(this.source, this.tokens[at]!.start);
  }

  count(at: number): number {
    const { value, start } = this.tokens[at]!;
    if (typeof value === 'number' && Number.isInteger(value) && value > 0) return value;
    throw errorAt(this.source, start, 'bad-argument', 'this is not a number of rows', 'Give a whole number from 1 up');
  }

  /** One of the choices, in any letter case. */
  choice(at: number, choices: readonly string[], what: string): string {
    const text = this.text(at);
    const chosen = choices.find((choice) => choice.toLowerCase() === text.toLowerCase());
    if (chosen !== undefined) return chosen;
    throw errorAt(
      this.source,
      this.tokens[at]!.start,
      'bad-argument',
      `${quote(text)} is not ${what}`,
      suggest(text, choices),
    );
  }
}

interface BuiltIn {
  readonly parameters: readonly string[];
  readonly senses: boolean;
  bind(given: Arguments, bindable: Bindable): Procedure;
}

const BUILT_IN: Readonly<Record<string, BuiltIn>> = {
  exists: {
    parameters: ['css'],
    senses: true,
    bind(given) {
      const select = compileCss(given.text(0), given.place(0));
      return ({ page }) => select(page.tree, 0).length > 0;
    },
  },
  table: { parameters: ['rows'], senses: true, bind: (given) => withRows(findTable, given.count(0)) },
  pretable: { parameters: ['rows'], senses: true, bind: (given) => withRows(findPreTable, given.count(0)) },
  column: {
    parameters: ['KEY', 'regex', 'type'],
    senses: true,
    bind(given) {
      const header = compileRegex(given.text(1), { at: given.place(1) });
      const type = given.choice(2, COLUMN_TYPES, 'a type or concept');
      return (situation) => findColumn(situation, given.text(0).toLowerCase(), header, type);
    },
  },
  date: { parameters: [], senses: true, bind: () => findDate },
  emit: {
    parameters: ['KEY'],
    senses: false,
    bind(given, { keys }) {
      const key = given.choice(0, keys, 'a field of the output').toLowerCase();
      return ({ findings, emitted }) => {
        const finding = findings.get(key);
        if (finding) emitted.set(key, finding);
        return finding !== undefined;
      };
    },
  },
  follow: {
    parameters: ['css'],
    senses: false,
    bind(given) {
      const select = compileCss(given.text(0), given.place(0));
      return (situation) => {
        const [link] = select(situation.page.tree, 0);
        const address = link === undefined ? undefined : addressOf(situation.page, link);
        situation.destination = address;
        return address !== undefined;
      };
    },
  },
  wrapper: {
    parameters: ['file'],
    senses: false,
    bind:
      (given, { wrappers, keys }) =>
      (situation) =>
        runWrapper(wrappers.get(given.text(0))!, keys, situation),
  },
};

function withRows(find: (situation: Situation, rows: number) => boolean, rows: number): Procedure {
  return (situation) => find(situation, rows);
}

/** The wrapper's fields go to the keys of the same names. */
function runWrapper(read: PageReader, keys: readonly string[], situation: Situation): boolean {
  const records = read(situation.page, situation.options);
  for (const name of Object.keys(records[0] ?? {})) {
    const key = name.toLowerCase();
    if (!keys.some((known) => known.toLowerCase() === key)) continue;
    const found = records.map((record) => ({ value: getField(record, name), origin: record._provenance?.[name] }));
    for (const store of [situation.findings, situation.emitted]) store.set(key, found.length > 1 ? found : found[0]!);
  }
  return records.length > 0;
}

function ownProcedure(primitive: Primitive, { procedure, parameters }: Binding, senses: boolean): Procedure {
  return async ({ page, findings }) => {
    const { tree } = page;
    const context: AgentContext = {
      url: page.url,
      get text() {
        return textOf(tree, 0);
      },
      select: (selector, attribute) =>
        compileCss(selector)(tree, 0).map((node) =>
          attribute ? (tree.attribute(node, attribute) ?? null) : textOf(tree, node),
        ),
      set(key, value) {
        findings.set(
          key.toLowerCase(),
          Array.isArray(value) ? value.map((item) => ({ value: item ?? null })) : { value: value ?? null },
        );
      },
    };
    try {
      const result = await primitive(context, ...(parameters.map(({ value }) => value) as never[]));
      return senses ? Boolean(result) : result !== false;
    } catch (error) {
      const cause = `the primitive ${procedure.value} threw ${String(error)}`;
      throw new WrapsmithError({ code: 'primitive-failed', cause, remedy: 'Correct it in the file of --primitives' });
    }
  };
}

/** The procedure of each action that an axiom names. */
export function bindActions(base: KnowledgeBase, bindable: Bindable): Map<string, Procedure> {
  const stock = parseKnowledgeBase({ file: base.source.file, text: STOCK_ACTIONS }).bindings;
  const bindingOf = ({ value: name, start }: Token): Binding => {
    const own = base.bindings.get(name);
    if (own) return own;
    const { procedure, parameters } = stock.get(name) ?? {};
    // A ready-made binding has no text, so its faults are those of the axiom that uses it.
    if (procedure)
      return { procedure: { ...procedure, start }, parameters: parameters!.map((token) => ({ ...token, start })) };
    const remedy = `Bind it, as in: action ${name} = exists("table")`;
    throw errorAt(base.source, start, 'unbound-action', `nothing says what "${name}" does`, remedy);
  };
  return new Map(
    base.axioms.map((axiom) => [axiom.action.value, bind(axiom, bindingOf(axiom.action), base.source, bindable)]),
  );
}

function bind(axiom: Axiom, binding: Binding, source: Source, bindable: Bindable): Procedure {
  const { primitives = {} } = bindable;
  const { value: name, start } = binding.procedure;
  const senses = axiom.outcomes.length > 1;
  if (Object.hasOwn(primitives, name)) return ownProcedure(primitives[name]!, binding, senses);
  if (!Object.hasOwn(BUILT_IN, name)) {
    const remedy = suggest(name, [...Object.keys(BUILT_IN), ...Object.keys(primitives)]);
    throw errorAt(
      source,
      start,
      'unknown-procedure',
      `"${name}" is not built in, nor in a file of --primitives`,
      remedy,
    );
  }
  const builtIn = BUILT_IN[name]!;
  if (binding.parameters.length !== builtIn.parameters.length) {
    const remedy = `Write ${name}(${builtIn.parameters.join(', ')})`;
    throw errorAt(source, start, 'wrong-arity', `${name} has the wrong number of arguments`, remedy);
  }
  if (senses && !builtIn.senses) {
    throw errorAt(source, axiom.action.start, 'not-sensing', `${name} senses nothing`, 'Give this action one outcome');
  }
  return builtIn.bind(new Arguments(source, binding.parameters), bindable);
}
