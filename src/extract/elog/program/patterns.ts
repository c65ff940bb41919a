import { nameOfLabel } from '../../../analysis/facts.js';
import { errorAt } from '../../../syntax/source.js';
import { suggest } from '../../../syntax/suggest.js';
import { directivesOf, DOCUMENT, type FieldOptions, type Program, type Rule, type Word } from '../syntax/ast.js';

export interface Pattern {
  /** Its place in program order. `document` is 0. */
  readonly id: number;
  readonly name: string;
  readonly rules: Rule[];
  /** The patterns whose instances hang under this one's. Further roots are not among them. */
  readonly children: Set<Pattern>;
  label: string;
  hidden: boolean;
  /** Whether a `@field` names it. */
  declared: boolean;
  options: FieldOptions;
  /** With the option `labels`: those that `@field PATTERN.LABEL` declares. */
  readonly labels: Map<string, FieldOptions>;
  /** Whether its instances are posts that may answer one another. */
  isThread: boolean;
}

/** The patterns of a program, with what its directives say of each. */
export class Patterns {
  readonly all: Pattern[] = [];
  readonly document: Pattern;
  private readonly byName = new Map<string, Pattern>();
  private readonly program: Program;

  constructor(program: Program) {
    this.program = program;
    this.document = this.define(DOCUMENT);
    for (const rule of program.rules) this.define(rule.head.pattern.text).rules.push(rule);
    for (const rule of program.rules) this.named(rule.parent.pattern);
    for (const pattern of this.all.slice(1)) {
      for (const parent of this.parentsOf(pattern)) parent.children.add(pattern);
    }
    for (const { parent } of this.document.rules) {
      const link = this.named(parent.pattern);
      if (link !== this.document && link.children.size === 0) link.hidden = true;
    }
    this.applyDirectives();
  }

  find(name: string): Pattern | undefined {
    return this.byName.get(name);
  }

  named({ text, start }: Word): Pattern {
    const pattern = this.find(text);
    if (pattern) return pattern;
    const remedy = suggest(text, this.byName.keys());
    throw errorAt(this.program.source, start, 'unknown-pattern', `no rule defines the pattern "${text}"`, remedy);
  }

  /** The rules that find a pattern's instances. For a specialisation, those are the rules of what it narrows. */
  findersOf(pattern: Pattern): Rule[] {
    const narrowed = new Set([pattern]);
    const finders: Rule[] = [];
    for (const { rules } of narrowed) {
      for (const rule of rules) {
        if (rule.extraction || rule.parent.pattern.text === DOCUMENT) finders.push(rule);
        else narrowed.add(this.named(rule.parent.pattern));
      }
    }
    return finders;
  }

  private parentsOf(pattern: Pattern): Pattern[] {
    return this.findersOf(pattern).map((rule) => this.named(rule.parent.pattern));
  }

  private define(name: string): Pattern {
    let pattern = this.find(name);
    if (!pattern) {
      pattern = {
        id: this.all.length,
        name,
        rules: [],
        children: new Set(),
        label: name,
        hidden: false,
        declared: false,
        options: {},
        labels: new Map(),
        isThread: false,
      };
      this.all.push(pattern);
      this.byName.set(name, pattern);
    }
    return pattern;
  }

  private applyDirectives(): void {
    const { program } = this;
    for (const { name, label } of directivesOf(program, 'label')) this.named(name).label = label.text;
    for (const { name } of directivesOf(program, 'thread')) this.named(name).isThread = true;
    for (const { name, label, options } of directivesOf(program, 'field')) {
      if (label) {
        this.named(name).labels.set(nameOfLabel(label.text), options);
        continue;
      }
      const labelled = this.find(name.text) ? [] : this.all.filter(({ label }) => label === name.text);
      for (const pattern of labelled.length > 0 ? labelled : [this.named(name)]) {
        const replacements = [...(pattern.options.replacements ?? []), ...(options.replacements ?? [])];
        pattern.options = { ...pattern.options, ...options, replacements };
        pattern.hidden = false;
        pattern.declared = true;
      }
    }
    for (const name of directivesOf(program, 'hide').flatMap(({ names }) => names)) this.named(name).hidden = true;
    for (const { name } of directivesOf(program, 'record')) this.named(name).hidden = false;
  }
}

/** All that can be reached from `starts`, them included, going on only from those that `passes`. */
export function reachable(starts: Iterable<Pattern>, passes: (pattern: Pattern) => boolean = () => true): Pattern[] {
  const found = new Set(starts);
  for (const pattern of found) {
    if (passes(pattern)) for (const child of pattern.children) found.add(child);
  }
  return [...found].sort((a, b) => a.id - b.id);
}

/** The visible patterns that hang under these, directly or through hidden ones, in program order. */
export function visibleChildrenOf(patterns: readonly Pattern[]): Pattern[] {
  const children = patterns.flatMap((pattern) => [...pattern.children]);
  return reachable(children, ({ hidden }) => hidden).filter(({ hidden }) => !hidden);
}

export function fetches({ extraction }: Rule): boolean {
  return extraction?.kind === 'getDocument' || extraction?.kind === 'submit';
}
