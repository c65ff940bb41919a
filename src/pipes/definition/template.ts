// Templates: {{path}}, {{#path}}…{{/path}}, {{^path}}…{{/path}}, and ${NAME} for the environment.
import { isFields, type Value } from '../../records/record.js';
import { quote, UsageError } from '../../syntax/problem.js';
import { fieldAt, showValue } from '../changes/dataset.js';

type Part =
  | { readonly kind: 'text'; readonly text: string }
  | { readonly kind: 'value'; readonly path: string }
  | { readonly kind: 'secret'; readonly name: string }
  | { readonly kind: 'section'; readonly path: string; readonly inverted: boolean; readonly parts: Part[] };

export interface RenderOptions {
  /** Encodes a value or a secret for its place. `before` is the text rendered so far. */
  readonly escape?: (text: string, before: string) => string;
  /** Without it, `${NAME}` stays as written. */
  readonly secret?: (name: string) => string;
}

const TAG = /\{\{([#^/]?)([^{}]*)\}\}|\$\{(\w+)\}/g;
const DEEPEST_SECTION = 50;

function faulty(cause: string, remedy: string): UsageError {
  return new UsageError({ code: 'bad-template', cause, remedy });
}

function parseTemplate(template: string): Part[] {
  const open = [{ path: '', parts: [] as Part[] }];
  const addText = (text: string): void => {
    if (text.includes('{{')) throw faulty(`a "{{" in ${quote(text)} is never closed`, 'Close it with "}}"');
    open.at(-1)!.parts.push({ kind: 'text', text });
  };
  let end = 0;
  for (const { 0: tag, 1: sign, 2: inside = '', 3: name, index } of template.matchAll(TAG)) {
    addText(template.slice(end, index));
    end = index + tag.length;
    const [path, current] = [inside.trim(), open.at(-1)!];
    if (name) current.parts.push({ kind: 'secret', name });
    else if (!path) throw faulty(`${tag} names nothing`, 'Put a field between the braces');
    else if (!sign) current.parts.push({ kind: 'value', path });
    else if (sign !== '/') {
      const section: Part = { kind: 'section', path, inverted: sign === '^', parts: [] };
      current.parts.push(section);
      if (open.push(section) > DEEPEST_SECTION) throw faulty('the sections nest too deeply', 'Use fewer');
    } else if (current.path === path) open.pop();
    else throw faulty(`${tag} closes no section`, `Open it with {{#${path}}}, and close inner sections first`);
  }
  addText(template.slice(end));
  const { path, parts } = open.at(-1)!;
  if (path) throw faulty(`the section {{#${path}}} is never closed`, `Close it with {{/${path}}}`);
  return parts;
}

/** Checks a template, and gives the paths that it reads outside its sections. */
export function pathsOf(template: string): string[] {
  return parseTemplate(template).flatMap((part) => ('path' in part ? [part.path] : []));
}

/** Fills a template in one pass, so that a page's text is never itself read as a template or as `${NAME}`. */
export function renderTemplate(template: string, view: Value, options: RenderOptions = {}): string {
  const { escape = (text) => text, secret } = options;
  let output = '';
  const render = (parts: readonly Part[], scopes: readonly Value[]): void => {
    for (const part of parts) {
      if (part.kind === 'text') output += part.text;
      else if (part.kind === 'secret') output += secret ? escape(secret(part.name), output) : `\${${part.name}}`;
      else if (part.kind === 'value') output += escape(showValue(lookUp(part.path, scopes)), output);
      else {
        const value = lookUp(part.path, scopes);
        const items = Array.isArray(value) ? value : value === null || value === false || value === '' ? [] : [value];
        if (!part.inverted) for (const item of items) render(part.parts, [item, ...scopes]);
        else if (items.length === 0) render(part.parts, scopes);
      }
    }
  };
  render(parseTemplate(template), [view]);
  return output;
}

/** Looks in the innermost scope that has the name. */
function lookUp(path: string, scopes: readonly Value[]): Value {
  if (path === '.') return scopes[0] ?? null;
  const names = [path, path.split('.')[0]!];
  const scope = scopes.filter(isFields).find((fields) => names.some((name) => Object.hasOwn(fields, name)));
  return scope ? fieldAt(scope, path) : null;
}

/** Like `renderTemplate`, but a template that is one `{{path}}` and nothing else keeps the value's type. */
export function renderValue(template: string, view: Value, options?: RenderOptions): Value {
  const path = /^\{\{([^{}#^/]+)\}\}$/.exec(template)?.[1];
  return path ? lookUp(path.trim(), [view]) : renderTemplate(template, view, options);
}
