import { ParseOption, XmlCData, XmlDocument, XmlElement, XmlParseError, XmlText, type XmlTreeNode } from 'libxml2-wasm';
import { WrapsmithError } from '../syntax/problem.js';
import { sourceOf, type DecodedPage, type ParseOptions } from './page.js';
import { TreeBuilder } from './tree-builder.js';
import type { Attribute, Tree } from './tree.js';

/** Entities that the document defines are filled in; those in other files or on the network are never loaded. */
const READING =
  ParseOption.XML_PARSE_NOENT |
  ParseOption.XML_PARSE_NO_XXE |
  ParseOption.XML_PARSE_NONET |
  ParseOption.XML_PARSE_NOCDATA |
  ParseOption.XML_PARSE_HUGE |
  ParseOption.XML_PARSE_BIG_LINES |
  ParseOption.XML_PARSE_IGNORE_ENC;

const qualifiedName = ({ prefix, name }: { prefix: string; name: string }): string =>
  prefix ? `${prefix}:${name}` : name;

/** The library's processing instructions lack `next`, though they have siblings like any other node. */
function nextSibling(node: XmlTreeNode): XmlTreeNode | null {
  return Reflect.get(XmlElement.prototype, 'next', node);
}

function copyElement(element: XmlElement, builder: TreeBuilder): void {
  builder.open(
    qualifiedName(element),
    element.attrs.map((attribute): Attribute => [qualifiedName(attribute), attribute.value]),
  );
  builder.declare(element.nsDeclarations);
  // libxml2 refuses nesting deeper than 2,048, so this recursion is bounded.
  for (let child = element.firstChild; child; child = nextSibling(child)) {
    builder.line = child.line;
    if (child instanceof XmlElement) copyElement(child, builder);
    else if (child instanceof XmlText || child instanceof XmlCData) builder.text(child.content);
  }
  builder.close();
}

function readDocument(text: string, file: string): XmlDocument {
  // Feeds often have a blank line before their declaration, where XML allows none.
  const moved = text.replace(/^(\s+)(<\?xml\s[^>]*>)/, '$2$1');
  try {
    return XmlDocument.fromString(moved, { option: READING });
  } catch (error) {
    if (!(error instanceof XmlParseError)) throw error;
    const { line, col, message } = error.details[0] ?? { message: error.message };
    throw new WrapsmithError({
      code: 'bad-xml',
      at: { file, line, column: col },
      cause: `this is not well-formed XML (${message.trim().split('\n')[0]})`,
      remedy: 'Fix it there, or save it as .html without its XML declaration to have it read leniently',
    });
  }
}

/** Reads XML. Names keep their case and prefix. */
export function parseXml({ text }: DecodedPage, options: ParseOptions): Tree {
  const document = readDocument(text, sourceOf(options));
  try {
    const builder = new TreeBuilder('xml', options.limits);
    builder.line = document.root.line;
    copyElement(document.root, builder);
    return builder.finish();
  } finally {
    document.dispose();
  }
}
