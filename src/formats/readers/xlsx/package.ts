// A workbook is a zip file of XML parts (ECMA-376, part 2). Each is parsed as it unpacks, and never held whole.
import { posix } from 'node:path';
import { decodeXML } from 'entities/decode';
import { Parser } from 'saxen';
import { fromBufferPromise, type Entry, type ZipFile } from 'yauzl';
import { localPart } from '../../../page/markup.js';
import { WrapsmithError } from '../../../syntax/problem.js';

/** Names come without their prefix. The attributes' values are as written, with their entities. */
export interface XmlListener {
  open(name: string, attributes: () => Record<string, string | undefined>): void;
  text?(text: string): void;
  close?(name: string): void;
}

export interface Relationship {
  /** The last step of its address, such as `worksheet`. */
  readonly type: string;
  readonly path: string;
}

/** Real workbooks unpack to 5 to 30 times their size. */
const MOST_GROWTH = 100;
const ALWAYS_ALLOWED_BYTES = 5e6;
/** A cell holds 32,767 characters, each of which may be written as an entity. */
const LONGEST_STRETCH_WITHOUT_TAG = 1e6;

export class Package {
  private constructor(
    private readonly file: string,
    private readonly zip: ZipFile,
    private readonly entries: ReadonlyMap<string, Entry>,
    private bytesLeft: number,
  ) {}

  static async open(bytes: Buffer, file: string): Promise<Package> {
    // The library fails an entry that unpacks to more than its stated size.
    const zip = await fromBufferPromise(bytes, { validateEntrySizes: true });
    const entries = new Map<string, Entry>();
    for await (const entry of zip.eachEntry()) entries.set(entry.fileName.toLowerCase(), entry);
    return new Package(file, zip, entries, Math.max(ALWAYS_ALLOWED_BYTES, bytes.length * MOST_GROWTH));
  }

  async parse(path: string, listener: XmlListener): Promise<void> {
    const entry = this.entries.get(path.toLowerCase());
    if (!entry) throw new Error(`it lacks ${path}`);
    this.bytesLeft -= entry.uncompressedSize;
    if (this.bytesLeft < 0) throw this.tooLarge(`it unpacks to more than ${MOST_GROWTH} times its size`);

    let stretch = 0;
    const parser = new Parser()
      .on('openTag', (name, attributes) => {
        stretch = 0;
        listener.open(localPart(name), attributes);
      })
      .on('closeTag', (name) => listener.close?.(localPart(name)))
      .on('text', (text) => listener.text?.(text.includes('&') ? decodeXML(text) : text))
      .on('cdata', (text) => listener.text?.(text));
    for await (const chunk of (await this.zip.openReadStreamPromise(entry)).setEncoding('utf8')) {
      stretch += (chunk as string).length;
      if (stretch > LONGEST_STRETCH_WITHOUT_TAG) throw this.tooLarge(`${path} has a text longer than any cell`);
      parser.write(chunk as string);
    }
    parser.end();
  }

  /** What a part refers to, by id. The empty path stands for the package itself. */
  async relationships(path: string): Promise<Map<string, Relationship>> {
    const folder = posix.dirname(`/${path}`);
    const found = new Map<string, Relationship>();
    await this.parse(posix.join(folder, '_rels', `${posix.basename(path)}.rels`).slice(1), {
      open(name, attributes) {
        const { Id = '', Type = '', Target = '' } = attributes();
        if (name !== 'Relationship') return;
        found.set(Id, { type: posix.basename(Type), path: posix.resolve(folder, decodeXML(Target)).slice(1) });
      },
    });
    return found;
  }

  private tooLarge(cause: string): WrapsmithError {
    const remedy = 'Open it in a spreadsheet, and save the sheet as CSV';
    return new WrapsmithError({ code: 'table-too-large', at: { file: this.file }, cause, remedy });
  }
}
