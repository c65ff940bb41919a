// The request that a browser would make for a form: "constructing the entry list" in the HTML standard.
import { labelToName } from '@exodus/bytes/encoding.js';
import { resolveAddress } from '../page/address.js';
import { encodeFormValue, outputEncodingOf } from '../page/encoding.js';
import type { Page } from '../page/page.js';
import { collapse } from '../page/text.js';
import { NONE, type NodeId, type Tree } from '../page/tree.js';
import { WrapsmithError } from '../syntax/problem.js';
import { FORM_TYPE } from './encoding.js';
import { withoutFragment, type PageRequest } from './request.js';
import { fillText, finishRequest, type Lookup } from './template.js';

type Entry = [name: string, value: string];

const CONTROLS = new Set(['input', 'select', 'textarea', 'button']);
/** In an ASP.NET postback, this field says what was clicked, in place of a button. */
const POSTBACK_TARGET = '__EVENTTARGET';

/** `node` is the form or something in it. If it is a submit button, it is the one pressed. */
export function formRequest(page: Page, node: NodeId, overrides: Record<string, string>, lookup: Lookup): PageRequest {
  const { tree } = page;
  const form = formOf(tree, node);
  if (form === NONE) {
    throw new WrapsmithError({
      code: 'not-a-form',
      at: { file: page.source },
      cause: `submit was given <${tree.name(node)}>, which is not part of a form`,
      remedy: 'Select the form element or its button',
    });
  }
  const given = new Map(Object.entries(overrides).map(([name, text]) => [name, fillText(String(text), lookup)]));
  const controls = controlsOf(tree, form);
  const buttons = controls.filter((control) => isSubmitButton(tree, control));
  const pressed =
    buttons.find((button) => button === node) ??
    buttons.find((button) => given.has(tree.attribute(button, 'name') ?? '')) ??
    (given.get(POSTBACK_TARGET) ? undefined : buttons[0]);

  // Where `accept-charset` names no encoding that there is, browsers take the page's.
  const encoding = outputEncodingOf(
    ...(tree.attribute(form, 'accept-charset') ?? '').split(/[\s,]+/),
    page.outputEncoding,
  );
  const entries: Entry[] = [];
  const unused = new Map(given);
  for (const control of controls) {
    const name = tree.attribute(control, 'name');
    if (!name || (buttons.includes(control) && control !== pressed)) continue;
    const value = given.get(name);
    if (value === undefined && isCharsetField(tree, control, name))
      entries.push([name, labelToName(encoding ?? 'utf-8')!]);
    else if (value === undefined) entries.push(...entriesOf(tree, control, name));
    else if (unused.delete(name)) entries.push([name, choiceFor(tree, control, value)]);
  }
  entries.push(...unused);

  const setting = (name: string): string =>
    (
      (pressed === undefined ? undefined : tree.attribute(pressed, `form${name}`)) ??
      tree.attribute(form, name) ??
      ''
    ).trim();
  const action = setting('action') || (page.url?.startsWith('file:') ? page.baseUrl : page.url) || '';
  const url = withoutFragment(resolveAddress(page, action));
  const fields = entries.map(([name, value]): Entry => [name, value.replace(/\r\n?|\n/g, '\r\n')]);
  const query = fields.map((field) => field.map((text) => encodeFormValue(text, encoding)).join('=')).join('&');
  const request = { url, ...(encoding && { encoding }) };
  if (setting('method').toLowerCase() !== 'post')
    return finishRequest({ ...request, url: `${url.replace(/\?.*/s, '')}?${query}` });
  const enctype = setting('enctype').toLowerCase();
  const [type, body] =
    enctype === 'multipart/form-data'
      ? multipart(fields)
      : enctype === 'text/plain'
        ? [enctype, fields.map(([name, value]) => `${name}=${value}\r\n`).join('')]
        : [FORM_TYPE, query];
  return finishRequest({ ...request, method: 'POST', headers: { 'content-type': type }, body });
}

export function formsOf(tree: Tree): NodeId[] {
  return elementsIn(tree, 0, 'form');
}

export function fieldNamesOf(tree: Tree, form: NodeId): string[] {
  return controlsOf(tree, form).flatMap((control) => tree.attribute(control, 'name') ?? []);
}

function formOf(tree: Tree, node: NodeId): NodeId {
  const id = tree.isElement(node) ? tree.attribute(node, 'form') : undefined;
  if (id === undefined) return enclosing(tree, node, 'form');
  return formsOf(tree).find((form) => tree.attribute(form, 'id') === id) ?? NONE;
}

function controlsOf(tree: Tree, form: NodeId): NodeId[] {
  // A form written between a table's rows is left empty by the parser, yet owns the controls that follow it.
  const parent = tree.parent[form]!;
  const isInTable = tree.end[form] === form + 1 && /^(table|tbody|tr)$/.test(tree.name(parent));
  const nextForm = formsOf(tree).find((other) => other > form) ?? tree.size;
  const end = isInTable ? Math.min(nextForm, tree.end[enclosing(tree, parent, 'table')]!) : tree.end[form]!;
  const id = tree.attribute(form, 'id');
  const controls: NodeId[] = [];
  for (let node = 1; node < tree.size; node++) {
    if (!tree.isElement(node) || !CONTROLS.has(tree.name(node))) continue;
    const owner = tree.attribute(node, 'form');
    if ((owner === undefined ? node > form && node < end : owner === id) && !isDisabled(tree, node))
      controls.push(node);
  }
  return controls;
}

function entriesOf(tree: Tree, control: NodeId, name: string): Entry[] {
  const value = tree.attribute(control, 'value');
  switch (typeOf(tree, control)) {
    case 'select':
      return selectedOptions(tree, control).map((option) => [name, optionValue(tree, option)]);
    case 'textarea':
      return [[name, ownText(tree, control)]];
    case 'checkbox':
    case 'radio':
      return has(tree, control, 'checked') ? [[name, value ?? 'on']] : [];
    case 'image':
      return ['x', 'y'].map((axis) => [`${name}.${axis}`, '0']);
    case 'button':
    case 'reset':
    case 'file':
      return [];
    default:
      return [[name, value ?? '']];
  }
}

function selectedOptions(tree: Tree, select: NodeId): NodeId[] {
  const options = elementsIn(tree, select, 'option').filter((option) => !has(tree, option, 'disabled'));
  const selected = options.filter((option) => has(tree, option, 'selected'));
  if (has(tree, select, 'multiple')) return selected;
  return selected.length > 0 ? selected.slice(-1) : options.slice(0, 1);
}

/** A choice in a list may be given by the label that people see. */
function choiceFor(tree: Tree, control: NodeId, given: string): string {
  const options = elementsIn(tree, control, 'option');
  if (options.some((option) => optionValue(tree, option) === given)) return given;
  const labelled = options.find((option) => collapse(ownText(tree, option)).toLowerCase() === given.toLowerCase());
  return labelled === undefined ? given : optionValue(tree, labelled);
}

function multipart(fields: readonly Entry[]): [type: string, body: string] {
  // The boundary follows from the fields, so that the same form always makes the same request.
  let boundary = 'WrapsmithFormBoundary';
  while (fields.some((field) => field.join().includes(boundary))) boundary += boundary.length;
  const parts = fields.map(
    ([name, value]) =>
      `--${boundary}\r\nContent-Disposition: form-data; name="${name.replace(/["\r\n]/g, encodeURIComponent)}"\r\n\r\n${value}\r\n`,
  );
  return [`multipart/form-data; boundary=${boundary}`, `${parts.join('')}--${boundary}--\r\n`];
}

function typeOf(tree: Tree, control: NodeId): string {
  const tag = tree.name(control);
  if (tag === 'select' || tag === 'textarea') return tag;
  return tree.attribute(control, 'type')?.toLowerCase() ?? (tag === 'button' ? 'submit' : 'text');
}

function isCharsetField(tree: Tree, control: NodeId, name: string): boolean {
  return name.toLowerCase() === '_charset_' && typeOf(tree, control) === 'hidden';
}

function isSubmitButton(tree: Tree, control: NodeId): boolean {
  return ['submit', 'image'].includes(typeOf(tree, control));
}

function isDisabled(tree: Tree, control: NodeId): boolean {
  const fieldset = enclosing(tree, control, 'fieldset');
  return has(tree, control, 'disabled') || (fieldset !== NONE && has(tree, fieldset, 'disabled'));
}

function optionValue(tree: Tree, option: NodeId): string {
  return tree.attribute(option, 'value') ?? collapse(ownText(tree, option));
}

function ownText(tree: Tree, element: NodeId): string {
  let text = '';
  for (let node = element + 1; node < tree.end[element]!; node++) if (tree.isText(node)) text += tree.data(node);
  return text;
}

function has(tree: Tree, element: NodeId, attribute: string): boolean {
  return tree.attribute(element, attribute) !== undefined;
}

function elementsIn(tree: Tree, scope: NodeId, tag: string): NodeId[] {
  const found: NodeId[] = [];
  for (let node = scope + 1; node < tree.end[scope]!; node++)
    if (tree.isElement(node) && tree.name(node) === tag) found.push(node);
  return found;
}

function enclosing(tree: Tree, start: NodeId, tag: string): NodeId {
  let node = start;
  while (node !== NONE && !(tree.isElement(node) && tree.name(node) === tag)) node = tree.parent[node]!;
  return node;
}
