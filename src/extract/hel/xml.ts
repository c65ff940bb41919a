// The XML that a template gives, and the DTD that it implies.
import { escapeXml, xmlName } from '../../page/markup.js';
import { errorAt, type Source } from '../../syntax/source.js';
import { contentModelOf, looseModel, type XmlElement, type XmlModel } from '../declarations/xml-model.js';
import type { Fitter } from './fit.js';
import type { Found } from './nsl.js';
import type { Template } from './template.js';

const isAttribute = ({ kind }: Template): boolean => kind === 'attribute';

export function xmlOf(fitter: Fitter, template: Template, found: Found, indent = '\n'): string {
  const name = xmlName(template.name);
  const attributeOf = (attribute: string, part: Template, value: Found): string => {
    const leaf = fitter.leaf(part, value);
    return leaf
      ? ` ${attribute}="${escapeXml(leaf.text).replace(/[\t\n]/g, (blank) => `&#${blank.charCodeAt(0)};`)}"`
      : '';
  };
  const childOf = (child: Template, value: Found): string => `${indent}  ${xmlOf(fitter, child, value, `${indent}  `)}`;

  let [attributes, children, text] = ['', '', ''];
  if (template.kind === 'empty') attributes = attributeOf(template.attribute, template, found);
  else if (template.kind === 'list')
    for (const item of fitter.items(template, found)) children += childOf(template.item, item);
  else if (template.kind !== 'record') text = escapeXml(fitter.leaf(template, found)?.text ?? '');
  else {
    for (const [position, member] of fitter.members(template, found).entries()) {
      const part = template.parts[position]!;
      if (isAttribute(part)) attributes += attributeOf(part.name, part, member);
      else children += childOf(part, member);
    }
  }
  const content = children ? children + indent : text;
  return content ? `<${name}${attributes}>${content}</${name}>` : `<${name}${attributes}/>`;
}

function elementsOf(template: Template): (XmlElement & { readonly start: number })[] {
  const { kind, start } = template;
  const parts = kind === 'record' ? template.parts : kind === 'list' ? [template.item] : [];
  const children = parts.filter((part) => !isAttribute(part));
  const element = {
    name: xmlName(template.name),
    attributes: kind === 'empty' ? [template.attribute] : parts.filter(isAttribute).map(({ name }) => name),
    children: children.map(({ name }) => xmlName(name)),
    repeats: kind === 'list',
    hasText: kind === 'text' || kind === 'number',
    start,
  };
  return [element, ...children.flatMap(elementsOf)];
}

/** The model of a template that is not written as XML, and so may use one name in several ways. */
export function impliedModelOf(template: Template): XmlModel {
  return looseModel(elementsOf(template));
}

export function modelOf(source: Source, template: Template): XmlModel {
  const model = new Map<string, XmlElement>();
  for (const element of elementsOf(template)) {
    const earlier = model.get(element.name) ?? element;
    if (contentModelOf(earlier) !== contentModelOf(element)) {
      const cause = `"${element.name}" holds ${contentModelOf(element)} here, and ${contentModelOf(earlier)} earlier`;
      throw errorAt(source, element.start, 'two-models', cause, 'A DTD allows only one, so rename one of them');
    }
    model.set(element.name, { ...element, attributes: [...new Set([...earlier.attributes, ...element.attributes])] });
  }
  return [...model.values()];
}
