// What a program must get right beyond its syntax, apart from its variables, which the planner checks.
import { TRACE_FIELDS } from '../../../records/record.js';
import { errorAt } from '../../../syntax/source.js';
import { ANONYMOUS, directivesOf, DOCUMENT, type Program, type Rule, type Span } from '../syntax/ast.js';
import { fetches, reachable, visibleChildrenOf, type Patterns } from './patterns.js';

const RESERVED_LABELS = [...TRACE_FIELDS, '_text'];

export function checkProgram(program: Program, patterns: Patterns): void {
  const refuse = ({ start }: Pick<Span, 'start'>, code: string, cause: string, remedy: string): never => {
    throw errorAt(program.source, start, code, cause, remedy);
  };

  function checkRule(rule: Rule): void {
    const { head, parent, extraction } = rule;
    const [name, within, found] = [head.pattern.text, head.parent.text, head.instance.text];
    if (found === ANONYMOUS || found === within) {
      refuse(head.instance, 'bad-head', 'the second variable stands for what the rule finds', `Write ${name}(S, X)`);
    }
    if (name === DOCUMENT && !fetches(rule)) {
      refuse(head, 'bad-head', 'a rule for "document" must load a page', 'Use getDocument or submit, or another name');
    }
    if (!extraction) {
      if (parent.instance.text === found && parent.parent.text === within) return;
      const remedy = `Add one such as subelem(${within}, css("…"), ${found}), or narrow ${parent.pattern.text}(${within}, ${found})`;
      return refuse(parent, 'no-extraction', 'this rule has no extraction atom', remedy);
    }
    if (parent.instance.text !== within || within === ANONYMOUS) {
      const remedy = `Write ${name}(S, ${found}) <- ${parent.pattern.text}(_, S)`;
      refuse(parent.instance, 'bad-parent', "this must be the head's first variable", remedy);
    }
    if (extraction.to.text !== found) {
      refuse(extraction.to, 'unbound-variable', `the head's ${found} is never extracted`, `Write ${found} here`);
    }
  }

  if (program.rules.length === 0) {
    const remedy = 'Add one such as: title(S, X) <- document(_, S), subelem(S, css("h1"), X)';
    refuse({ start: 0 }, 'no-rules', 'this wrapper has no rules', remedy);
  }
  program.rules.forEach(checkRule);

  for (const kind of ['record', 'key', 'version', 'request', 'also', 'encoding', 'browser', 'fingerprint'] as const) {
    const second = directivesOf(program, kind)[1];
    if (second) refuse(second, 'repeated-directive', `@${kind} is given twice`, 'Keep one');
  }
  for (const { name } of directivesOf(program, 'thread')) {
    const pattern = patterns.named(name);
    if (pattern.id === 0 || pattern.hidden || visibleChildrenOf([pattern]).length === 0)
      refuse(name, 'bad-thread', 'a thread is made of records with fields', 'Name the pattern that finds each post');
  }
  for (const { name, label, options } of directivesOf(program, 'field')) {
    const pattern = patterns.find(name.text);
    const { scale, type, labels } = (label ? options : pattern?.options) ?? {};
    if (label && !pattern?.options.labels) {
      const remedy = `Add the line @field ${name.text} labels`;
      refuse(label, 'conflicting-options', `"${name.text}" does not give a field for each label`, remedy);
    }
    if (labels && (label || type || visibleChildrenOf(pattern ? [pattern] : []).length > 0)) {
      const remedy = `Give the labels a pattern of their own, and type one as in @field ${name.text}.weight number`;
      refuse(name, 'conflicting-options', 'a pattern with "labels" can have no type and no patterns under it', remedy);
    }
    if (scale !== undefined && type !== 'number' && type !== 'money') {
      refuse(name, 'conflicting-options', 'only numbers and money can be scaled', 'Add the type number or money');
    }
  }

  const reached = new Set(reachable([patterns.document]));
  for (const pattern of patterns.all) {
    if (!reached.has(pattern)) {
      const cause = `"${pattern.name}" does not descend from "document", so it can never match`;
      refuse(
        pattern.rules[0]!,
        'unreachable-pattern',
        cause,
        'Give it a rule that starts from document(_, S) or a pattern under it',
      );
    }
    if (RESERVED_LABELS.includes(pattern.label)) {
      const remedy = `Choose another name, or add @label ${pattern.name} "…"`;
      refuse(pattern.rules[0] ?? { start: 0 }, 'reserved-name', `records use "${pattern.label}" themselves`, remedy);
    }
  }
}
