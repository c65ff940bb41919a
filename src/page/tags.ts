/** Tag ids that are the same in every tree. A page's other names get the ids from `Tag.FirstCustom` on. */
export enum Tag {
  Document,
  Text,
  A,
  Address,
  AnnotationXml,
  Applet,
  Area,
  Article,
  Aside,
  B,
  Base,
  Basefont,
  Bgsound,
  Big,
  Blockquote,
  Body,
  Br,
  Button,
  Caption,
  Center,
  Code,
  Col,
  Colgroup,
  Dd,
  Del,
  Desc,
  Details,
  Dialog,
  Dir,
  Div,
  Dl,
  Dt,
  Em,
  Embed,
  Fieldset,
  Figcaption,
  Figure,
  Font,
  Footer,
  Form,
  Frame,
  Frameset,
  H1,
  H2,
  H3,
  H4,
  H5,
  H6,
  Head,
  Header,
  Hgroup,
  Hr,
  Html,
  I,
  Iframe,
  Image,
  Img,
  Input,
  Keygen,
  Label,
  Legend,
  Li,
  Link,
  Listing,
  Main,
  Malignmark,
  Marquee,
  Math,
  Menu,
  Meta,
  Mglyph,
  Mi,
  Mn,
  Mo,
  Ms,
  Mtext,
  Nav,
  Nobr,
  Noembed,
  Noframes,
  Noscript,
  Object,
  Ol,
  Optgroup,
  Option,
  P,
  Param,
  Path,
  Picture,
  Plaintext,
  Pre,
  Rb,
  Rp,
  Rt,
  Rtc,
  Ruby,
  S,
  Script,
  Search,
  Section,
  Select,
  Small,
  Source,
  Span,
  Strike,
  Strong,
  Style,
  Sub,
  Summary,
  Sup,
  Svg,
  Table,
  Tbody,
  Td,
  Template,
  Textarea,
  Tfoot,
  Th,
  Thead,
  Time,
  Title,
  Tr,
  Track,
  Tt,
  U,
  Ul,
  Var,
  Wbr,
  Xmp,
  FirstCustom,
}

const spellingOf = (tag: Tag): string =>
  (tag <= Tag.Text ? '#' : '') + Tag[tag]!.replace(/\B[A-Z]/, '-$&').toLowerCase();

/** They pass through an object's keys, which V8 interns, so that comparing one with a literal reads no characters. */
export const COMMON_NAMES: readonly string[] = Object.keys(
  Object.fromEntries(Array.from({ length: Tag.FirstCustom }, (_, tag) => [spellingOf(tag), tag])),
);
const COMMON_IDS = new Map(COMMON_NAMES.map((name, tag) => [name, tag]));

/** The common tags of names that are separated by white space. */
export function tagsNamed(names: string): Tag[] {
  return names
    .trim()
    .split(/\s+/)
    .map((name) => COMMON_IDS.get(name)!);
}

/** A set of common tags, tested by one array read. */
export class TagSet {
  private readonly members = new Uint8Array(Tag.FirstCustom);

  /** `names` are separated by white space. */
  constructor(names: string) {
    for (const tag of tagsNamed(names)) this.members[tag] = 1;
  }

  has(tag: number): boolean {
    return tag < Tag.FirstCustom && this.members[tag] === 1;
  }
}

export const HEADINGS = new TagSet('h1 h2 h3 h4 h5 h6');
export const VOID_TAGS = new TagSet(
  'area base basefont bgsound br col embed frame hr img input keygen link meta param source track wbr',
);

/** The element names of one tree. */
export class TagNames {
  private readonly customNames: string[] = [];
  private readonly customIds = new Map<string, number>();

  get count(): number {
    return Tag.FirstCustom + this.customNames.length;
  }

  find(name: string): number | undefined {
    return COMMON_IDS.get(name) ?? this.customIds.get(name);
  }

  /** The id of a name, which is new if the name is. */
  add(name: string): number {
    let tag = this.find(name);
    if (tag === undefined) this.customIds.set(name, (tag = Tag.FirstCustom + this.customNames.push(name) - 1));
    return tag;
  }

  nameOf(tag: number): string {
    return tag < Tag.FirstCustom ? COMMON_NAMES[tag]! : this.customNames[tag - Tag.FirstCustom]!;
  }
}
