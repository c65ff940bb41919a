import { expect, test } from 'vitest';
import { parseSchema } from '../../src/records/schema/parse.js';
import { recordValidator } from '../../src/records/schema/validate.js';
import { recordsToXml, recordToXml } from '../../src/records/schema/xml.js';
import { violationsIn } from '../support/xml.js';

const xsd = (body, attributes = '') => ({
  file: 'request.xsd',
  text: `<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema" ${attributes}>\n${body}\n</xs:schema>`,
});
const dtd = (text) => ({ file: 'request.dtd', text });
const record = (content) => `<xs:element name="car"><xs:complexType>${content}</xs:complexType></xs:element>`;
const outline = (fields) =>
  fields
    .map(
      ({ name, as, xsdType, required, many, children }) =>
        `${as === 'attribute' ? '@' : ''}${name}${children ? `(${outline(children)})` : `:${xsdType}`}${required ? '!' : ''}${many ? '*' : ''}`,
    )
    .join(' ');

const ATTRIBUTES = record(
  '<xs:attribute name="título" type="xs:string" use="required"/><xs:attribute name="año" type="xs:gYear"/>',
);
const LIST = `<xs:element name="cars"><xs:complexType><xs:sequence>
  <xs:element name="car" type="Car" maxOccurs="unbounded"/></xs:sequence></xs:complexType></xs:element>
  <xs:complexType name="Thing"><xs:sequence><xs:element name="model" type="xs:string"/></xs:sequence></xs:complexType>
  <xs:complexType name="Car"><xs:complexContent><xs:extension base="Thing"><xs:sequence>
    <xs:element name="colour" type="Colour" minOccurs="0" maxOccurs="3"/>
    <xs:element name="price"><xs:complexType><xs:simpleContent><xs:extension base="xs:decimal">
      <xs:attribute name="currency"/></xs:extension></xs:simpleContent></xs:complexType></xs:element>
  </xs:sequence></xs:extension></xs:complexContent></xs:complexType>
  <xs:simpleType name="Colour"><xs:restriction base="xs:token"><xs:enumeration value="red"/></xs:restriction></xs:simpleType>`;
const FIAT = { model: 'A <& "B"', colour: ['red', 'red'], price: { value: 1e-7, currency: 'EUR' }, _source: 'a' };

test.each([
  ['typed attributes', xsd(ATTRIBUTES), 'car: @título:string! @año:gYear', { título: 'Amélie', año: null }],
  [
    'a list of derived types',
    xsd(LIST),
    'cars/car: model:string! colour:token* price(value:decimal! @currency:string)!',
    FIAT,
  ],
  [
    'a namespace',
    xsd(LIST, 'targetNamespace="urn:cars" xmlns="urn:cars" elementFormDefault="qualified"'),
    'cars/car: model:string! colour:token* price(value:decimal! @currency:string)!',
    FIAT,
  ],
  [
    'references and a choice',
    xsd(`<xs:element name="a" type="xs:int"/>
      ${record('<xs:choice><xs:element ref="a"/><xs:element name="b" type="xs:date"/></xs:choice>')}`),
    'car: a:int b:date',
    { a: 1 },
  ],
  [
    'a DTD inside its DOCTYPE',
    dtd(`<!DOCTYPE L [ <!ELEMENT L (S+)> <!ELEMENT S (N, D)> <!ELEMENT N (#PCDATA)>
      <!-- <!ELEMENT X EMPTY> --> <!ELEMENT D (Y)> <!ELEMENT Y (#PCDATA)> ]>`),
    'L/S: N:string! D(Y:string!)!',
    { N: 'ABB', D: { Y: 1999 } },
  ],
  [
    'a DTD with entities and attributes',
    dtd(`<!ENTITY % text "(#PCDATA)"> <!ELEMENT a %text;> <!ELEMENT b %text;> <!ELEMENT car (a?, (b | car)*)>
      <!ATTLIST car id CDATA #REQUIRED fuel (petrol|diesel) "petrol"> <!ELEMENT top (car*)>`),
    'top/car: @id:string! @fuel:string a:string b:string*',
    { id: '1', b: ['x', 'y'] },
  ],
])('reads %s, and writes valid XML', async (_why, source, expected, example) => {
  const schema = await parseSchema(source);
  expect(`${schema.root ? `${schema.root}/` : ''}${schema.element}: ${outline(schema.fields)}`).toBe(expected);
  const check = await recordValidator(schema);
  expect(check(example)).toBeUndefined();
  expect(check({})).toMatch(/element/i);
});

test('records stand in <records>, each valid alone', async () => {
  const schema = await parseSchema(xsd(ATTRIBUTES));
  expect(recordToXml(schema, { título: 'a', año: '', _source: 'x' })).toBe('<car título="a"/>');
  expect([...recordsToXml(schema, [{ título: 'a' }])].join('')).toContain('<records>\n  <car título="a"/>\n</records>');
  expect(violationsIn(schema, '<car título="a" año="soon"/>')).toMatchObject([{ cause: /gYear/ }]);
});

test.each([
  ['an unclosed tag', xsd('<xs:element name="a">'), /request.xsd:3:\d+: .*mismatch/],
  ['an unknown type', xsd(record('\n<xs:attribute name="a" type="xs:strng"/>')), /request.xsd:3:1: .*strng/],
  ['an import', xsd('<xs:include schemaLocation="other.xsd"/>'), /:2:1: .*never read/],
  ['no fields', xsd('<xs:element name="a" type="xs:string"/>'), /no element here has fields/],
  ['two records', xsd(`${ATTRIBUTES}\n${ATTRIBUTES.replace('car', 'bus')}`), /:3:1: both "car" and "bus"/],
  ['other XML', { file: 'a.xsd', text: '<html/>' }, /not an XML Schema/],
  ['an empty file', { file: 'a.xsd', text: '' }, /a.xsd:1/],
  ['a broken DTD', dtd('<!ELEMENT a (b)>\n<!ELEMENT b (c,>'), /request.dtd:2:/],
  ['an undeclared element', dtd('\n<!ELEMENT a (b)>'), /:2:14: the element "b" is never declared/],
  ['an external entity', dtd('<!ELEMENT a (b)>\n<!ENTITY % b SYSTEM "b.dtd">'), /:2:1: .*never read/],
  ['an entity that holds itself', dtd('<!ENTITY % a "%a;"><!ELEMENT a (%a;)>'), /request.dtd:1/],
])('refuses %s at its place', async (_why, source, message) => {
  await expect(parseSchema(source)).rejects.toMatchObject({
    name: 'UsageError',
    message: expect.stringMatching(message),
  });
});
