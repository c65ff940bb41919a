/** The elements that a wrapper's XML may hold, the root first. A DTD and an XSD are two spellings of it. */
export type XmlModel = readonly XmlElement[];

export interface XmlElement {
  readonly name: string;
  /** All are optional. */
  readonly attributes: readonly string[];
  readonly children: readonly string[];
  /** Whether the children come in any order and number, or else once each in this order. */
  readonly repeats: boolean;
  readonly hasText: boolean;
}

/** A model whose children come in any order, in which elements of one name are merged. */
export function looseModel(elements: readonly Omit<XmlElement, 'repeats'>[]): XmlModel {
  const merged = new Map<string, XmlElement>();
  for (const { name, attributes, children, hasText } of elements) {
    const earlier = merged.get(name);
    merged.set(name, {
      name,
      attributes: [...new Set([...(earlier?.attributes ?? []), ...attributes])],
      children: [...new Set([...(earlier?.children ?? []), ...children])],
      repeats: true,
      hasText: hasText || (earlier?.hasText ?? false),
    });
  }
  return [...merged.values()];
}

export function contentModelOf({ children, repeats, hasText }: XmlElement): string {
  if (children.length === 0) return hasText ? '(#PCDATA)' : 'EMPTY';
  if (hasText) return `(#PCDATA|${children.join('|')})*`;
  if (!repeats) return `(${children.join(',')})`;
  return children.length === 1 ? `(${children[0]}*)` : `(${children.join('|')})*`;
}

export function dtdOf(model: XmlModel): string {
  return model
    .flatMap((element) => [
      `<!ELEMENT ${element.name} ${contentModelOf(element)}>\n`,
      ...element.attributes.map((attribute) => `<!ATTLIST ${element.name} ${attribute} CDATA #IMPLIED>\n`),
    ])
    .join('');
}

function xsdElementOf({ name, attributes, children, repeats, hasText }: XmlElement): string[] {
  const [open, close] = repeats
    ? ['<xs:choice minOccurs="0" maxOccurs="unbounded">', '</xs:choice>']
    : ['<xs:sequence>', '</xs:sequence>'];
  const group =
    children.length === 0 ? [] : [open, ...children.map((child) => `  <xs:element ref="${child}"/>`), close];
  const declared = attributes.map((attribute) => `<xs:attribute name="${attribute}" type="xs:string"/>`);
  if (hasText && group.length + declared.length === 0) return [`<xs:element name="${name}" type="xs:string"/>`];
  return [
    `<xs:element name="${name}">`,
    `  <xs:complexType${hasText ? ' mixed="true"' : ''}>`,
    ...[...group, ...declared].map((line) => `    ${line}`),
    '  </xs:complexType>',
    '</xs:element>',
  ];
}

export function xsdOf(model: XmlModel): string {
  const lines = model.flatMap(xsdElementOf).map((line) => `  ${line}\n`);
  return `<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema">\n${lines.join('')}</xs:schema>\n`;
}
