// A rule file: the mediator paper's retrieval rules (section 3), and descriptions of schema.org properties.
import { decodePage } from '../../../page/page.js';
import { textOf } from '../../../page/text.js';
import type { NodeId, Tree } from '../../../page/tree.js';
import { problemOf, quote, UsageError, type Place } from '../../../syntax/problem.js';
import { compileRegex } from '../../../syntax/regex.js';
import { placeOnLine, type Source } from '../../../syntax/source.js';
import { suggest } from '../../../syntax/suggest.js';
import { compileRulePath, GIVEN_VARIABLES, type RulePath } from './rule-path.js';

export interface RetrievalRule {
  readonly id: string;
  /** The probability that its author gives its values. Without one, the model judges them. */
  readonly weight?: number;
  readonly variables: readonly (readonly [name: string, path: RulePath])[];
  readonly element: RulePath;
  readonly metacontent: RulePath;
  readonly content: RulePath;
  readonly readsFromElement: boolean;
  /** Whether it starts from `%labels%`, and so has nothing to do on a page without them. */
  readonly needsLabels: boolean;
}

const KINDS = ['name', 'names', 'money', 'currency', 'code', 'link', 'image', 'lines', 'prose', 'article'] as const;

export interface Pattern {
  readonly regex: RegExp;
  /** Whether the value is the match, and not the whole text that holds it. */
  readonly narrows: boolean;
  /** From 0 to 1. A pattern that fits fully also finds values that have no label. */
  readonly fit: number;
}

/** How a property of schema.org tends to look on a page. */
export interface Property {
  readonly name: string;
  readonly kind?: (typeof KINDS)[number];
  /** Whether a value may have no label and be known by its shape, or how likely such a value is to be right. */
  readonly alone: boolean | number;
  /** The properties through which embedded data leads to it, as `offers` leads to `price`. */
  readonly via: readonly string[];
  /** Its other names in markup and scripts. */
  readonly aliases: readonly string[];
  /** Words that may label it, less surely than a synonym. */
  readonly labels: readonly string[];
  /** Words that speak of it in a sentence, as "pays" does of a salary. */
  readonly cues: readonly string[];
  /** Words that lead to it within a phrase, as "by" does to an author. */
  readonly prepositions: readonly string[];
  /** Words that mark a lookalike, as "was" does an old price. */
  readonly unlike: readonly string[];
  readonly patterns: readonly Pattern[];
}

export interface RuleSet {
  readonly rules: readonly RetrievalRule[];
  readonly properties: readonly Property[];
}

/** What each element may have: its attributes, then its children. */
const GRAMMAR: Readonly<Record<string, readonly [attributes: string[], children?: string[]]>> = {
  rules: [['version'], ['rule', 'property']],
  rule: [
    ['id', 'weight'],
    ['variable', 'element', 'metacontent', 'content'],
  ],
  variable: [['name']],
  content: [['from']],
  property: [
    ['name', 'kind', 'alone'],
    ['via', 'aliases', 'labels', 'cues', 'prepositions', 'unlike', 'pattern'],
  ],
  pattern: [['narrows', 'fit']],
};

class RuleReader {
  constructor(
    private readonly source: Source,
    private readonly tree: Tree,
  ) {}

  read(): RuleSet {
    const root = this.tree.children(0)[0]!;
    this.checkNames(root, ['rules']);
    if ((this.tree.attribute(root, 'version') ?? '1') !== '1') {
      this.fail(root, 'this rule file has a version other than 1', 'Upgrade Wrapsmith');
    }
    const ids = new Set<string>();
    const rules = this.children(root, 'rule').map((node) => {
      const rule = this.rule(node);
      if (ids.has(rule.id)) this.fail(node, `there is already a rule ${quote(rule.id)}`, 'Give this one another id');
      ids.add(rule.id);
      return rule;
    });
    return { rules, properties: this.children(root, 'property').map((node) => this.property(node)) };
  }

  private rule(node: NodeId): RetrievalRule {
    const known = [...GIVEN_VARIABLES];
    const pathAt = (part: NodeId): RulePath => compileRulePath(this.textAt(part), known, () => this.place(part));
    const variables = this.children(node, 'variable').map((variable) => {
      const [name, path] = [this.required(variable, 'name'), pathAt(variable)];
      if (known.includes(name))
        this.fail(variable, `there is already a variable %${name}%`, 'Give this one another name');
      known.push(name);
      return [name, path] as const;
    });
    const [element, metacontent, content] = [
      this.only(node, 'element'),
      this.only(node, 'metacontent'),
      this.only(node, 'content'),
    ];
    return {
      id: this.required(node, 'id'),
      weight: this.fraction(node, 'weight'),
      variables,
      element: pathAt(element),
      metacontent: pathAt(metacontent),
      content: pathAt(content),
      readsFromElement: this.choice(content, 'from', ['element', 'metacontent']) === 'element',
      needsLabels: textOf(this.tree, node).includes('%labels%'),
    };
  }

  private property(node: NodeId): Property {
    const words = (name: string): string[] =>
      this.children(node, name).flatMap((list) =>
        textOf(this.tree, list)
          .split(/ ?[,;] ?/)
          .filter(Boolean),
      );
    return {
      name: this.required(node, 'name'),
      kind: this.choice(node, 'kind', KINDS),
      alone: this.tree.attribute(node, 'alone') === 'true' || (this.fraction(node, 'alone') ?? false),
      via: words('via'),
      aliases: words('aliases'),
      labels: words('labels'),
      cues: words('cues'),
      prepositions: words('prepositions'),
      unlike: words('unlike'),
      patterns: this.children(node, 'pattern').map((pattern) => ({
        regex: compileRegex(this.textAt(pattern), { at: () => this.place(pattern) }),
        narrows: this.choice(pattern, 'narrows', ['true', 'false']) === 'true',
        fit: this.fraction(pattern, 'fit') ?? 1,
      })),
    };
  }

  private checkNames(node: NodeId, allowed: readonly string[]): void {
    const { tree } = this;
    const name = tree.name(node);
    if (!allowed.includes(name)) {
      this.fail(
        node,
        `<${name}> does not belong here`,
        allowed.length > 0 ? suggest(name, allowed) : 'Write < as &lt;',
      );
    }
    const [attributes, children = []] = GRAMMAR[name] ?? [[]];
    for (const [attribute] of tree.attributes(node)) {
      if (attributes.includes(attribute) || attribute.includes(':')) continue;
      this.fail(
        node,
        `<${name}> has no attribute ${quote(attribute)}`,
        attributes.length > 0 ? suggest(attribute, attributes) : 'Remove it',
      );
    }
    for (const child of tree.children(node)) if (tree.isElement(child)) this.checkNames(child, children);
  }

  private children(node: NodeId, name: string): NodeId[] {
    return this.tree.children(node).filter((child) => this.tree.name(child) === name);
  }

  private only(node: NodeId, name: string): NodeId {
    const [first, second] = this.children(node, name);
    if (second !== undefined) this.fail(second, `this rule has a second <${name}>`, 'Join the two paths with |');
    return first ?? this.fail(node, `this rule has no <${name}>`, 'Add one that holds an XPath');
  }

  private textAt(node: NodeId): string {
    const text = this.tree
      .children(node)
      .map((child) => this.tree.data(child))
      .join('')
      .trim();
    return text || this.fail(node, `this <${this.tree.name(node)}> is empty`, 'Fill it in');
  }

  private required(node: NodeId, name: string): string {
    return (
      this.tree.attribute(node, name)?.trim() ||
      this.fail(node, `this <${this.tree.name(node)}> has no ${name}`, `Add ${name}="..."`)
    );
  }

  private fraction(node: NodeId, name: string): number | undefined {
    const written = this.tree.attribute(node, name)?.trim();
    if (!written) return undefined;
    const value = Number(written.replace(',', '.'));
    return value >= 0 && value <= 1
      ? value
      : this.fail(node, `${name} is ${quote(written)}`, 'Give a number from 0 to 1');
  }

  private choice<T extends string>(node: NodeId, name: string, choices: readonly T[]): T | undefined {
    const written = this.tree.attribute(node, name);
    if (written === undefined) return undefined;
    return (
      choices.find((choice) => choice === written) ??
      this.fail(node, `${name} cannot be ${quote(written)}`, suggest(written, choices))
    );
  }

  private place(node: NodeId): Place {
    return placeOnLine(this.source, this.tree.line(node) ?? 1);
  }

  private fail(node: NodeId, cause: string, remedy: string): never {
    throw new UsageError({ code: 'bad-rules', at: this.place(node), cause, remedy });
  }
}

export async function parseRules(source: Source): Promise<RuleSet> {
  const { parseXml } = await import('../../../page/xml.js');
  const options = { source: source.file };
  let tree: Tree;
  try {
    tree = parseXml(decodePage(source.text, options), options);
  } catch (error) {
    const { at, cause } = problemOf(error, source.file);
    throw new UsageError({
      code: 'bad-rules',
      at: placeOnLine(source, at?.line ?? 1, at?.column),
      cause,
      remedy: 'Correct it there',
    });
  }
  return new RuleReader(source, tree).read();
}

/** A later rule or property replaces an earlier one of its name. A rule of weight 0 is switched off. */
export function joinRules(sets: readonly RuleSet[]): RuleSet {
  const rules = new Map(sets.flatMap((set) => set.rules).map((rule) => [rule.id, rule]));
  const properties = new Map(sets.flatMap((set) => set.properties).map((property) => [property.name, property]));
  return { rules: [...rules.values()].filter(({ weight }) => weight !== 0), properties: [...properties.values()] };
}
