// Writes small PDFs (ISO 32000) from drawing operators, for benchmarks and for tests that need no browser.
import { createCipheriv, createHash } from 'node:crypto';

const HEIGHT = 842;
const FONT = (name) => `<< /Type /Font /Subtype /Type1 /BaseFont /${name} /Encoding /WinAnsiEncoding >>`;
const RESOURCES = `<< /Font << /Plain 3 0 R /Bold 4 0 R >> /XObject << /Picture 5 0 R >> >>`;
const PICTURE = '/Subtype /Image /Width 1 /Height 1 /ColorSpace /DeviceGray /BitsPerComponent 8';

/** Places are in points from the top left corner, and `y` is the baseline. */
export function text(x, y, words, { size = 10, font = 'Plain' } = {}) {
  return `BT /${font} ${size} Tf ${x} ${HEIGHT - y} Td (${words.replace(/[()\\]/g, '\\$&')}) Tj ET\n`;
}

export const rule = (x1, y1, x2, y2) => `${x1} ${HEIGHT - y1} m ${x2} ${HEIGHT - y2} l S\n`;

/** A picture over the whole page. */
export const SCAN = `q 595 0 0 ${HEIGHT} 0 0 cm /Picture Do Q\n`;

/** A table under a bold header, with rows 16 points high and columns 100 wide. */
export function table(top, rows, { ruled = false } = {}) {
  const xOf = (column) => 50 + column * 100;
  const yOf = (row) => top + row * 16;
  const cells = rows.flatMap((row, y) =>
    row.map((cell, x) => text(xOf(x) + 4, yOf(y) + 12, cell, { font: y === 0 ? 'Bold' : 'Plain' })),
  );
  if (!ruled) return cells.join('');
  const [width, height] = [rows[0].length, rows.length];
  const level = Array.from({ length: height + 1 }, (_, y) => rule(xOf(0), yOf(y), xOf(width), yOf(y)));
  const upright = Array.from({ length: width + 1 }, (_, x) => rule(xOf(x), yOf(0), xOf(x), yOf(height)));
  return [...level, ...upright, ...cells].join('');
}

/** AES-256 by revision 5 of the standard security handler, with a fixed key and fixed salts. */
function encryption(password) {
  const [key, salt, zeros] = [Buffer.alloc(32, 7), Buffer.alloc(8, 1), Buffer.alloc(16)];
  const hash = createHash('sha256').update(password).update(salt).digest();
  const user = Buffer.concat([hash, salt, salt]).toString('hex');
  const userKey = createCipheriv('aes-256-cbc', hash, zeros).update(key).toString('hex');
  return {
    entry: `/ID [<00> <00>] /Encrypt << /Filter /Standard /V 5 /R 5 /Length 256 /P -4 /StmF /Aes /StrF /Identity
      /CF << /Aes << /CFM /AESV3 >> >> /U <${user}> /UE <${userKey}> /O <${'00'.repeat(48)}> /OE <${userKey}>
      /Perms <${zeros.toString('hex')}> >>`,
    encrypt(content) {
      const cipher = createCipheriv('aes-256-cbc', key, zeros);
      return Buffer.concat([zeros, cipher.update(content, 'latin1'), cipher.final()]).toString('latin1');
    },
  };
}

/** An A4 document with a page for each string of operators. */
export function pdfOf(pages, { rotate = 0, password } = {}) {
  const { entry, encrypt } = password ? encryption(password) : { entry: '', encrypt: String };
  const stream = (entries, content) => `<< ${entries} /Length ${content.length} >>\nstream\n${content}\nendstream`;
  const objects = [
    '<< /Type /Catalog /Pages 2 0 R >>',
    `<< /Type /Pages /Count ${pages.length} /Kids [${pages.map((_, index) => `${6 + index * 2} 0 R`).join(' ')}] >>`,
    FONT('Helvetica'),
    FONT('Helvetica-Bold'),
    stream(PICTURE, encrypt('x')),
    ...pages.flatMap((content, index) => [
      `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 ${HEIGHT}] /Rotate ${rotate} /Resources ${RESOURCES}
        /Contents ${7 + index * 2} 0 R >>`,
      stream('', encrypt(content)),
    ]),
  ];
  let file = '%PDF-1.7\n';
  let index = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  objects.forEach((object, at) => {
    index += `${String(file.length).padStart(10, '0')} 00000 n \n`;
    file += `${at + 1} 0 obj\n${object}\nendobj\n`;
  });
  const trailer = `trailer\n<< /Size ${objects.length + 1} /Root 1 0 R ${entry} >>\nstartxref\n${file.length}\n%%EOF\n`;
  return Buffer.from(file + index + trailer, 'latin1');
}

/** A report whose pages have a running head, a heading, prose and a table, which is ruled on every other page. */
export function reportOf(pageCount) {
  const sentence =
    'and the harbour reported that the goods handled in the season rose against those of the year before';
  const pages = Array.from({ length: pageCount }, (_, page) => {
    const figures = (row) => [1, 2, 3, 4].map((column) => (((page + 3) * (row + 7) * column * 37) % 9973).toFixed(1));
    const rows = Array.from({ length: 20 }, (_, row) => [`Berth ${page}-${row}`, ...figures(row)]);
    return [
      text(50, 40, 'Harbour statistics'),
      text(50, 130, `District ${page + 1}`, { size: 16, font: 'Bold' }),
      ...Array.from({ length: 20 }, (_, line) => text(50, 155 + line * 12, sentence)),
      table(420, [['Berth', 'Spring', 'Summer', 'Autumn', 'Winter'], ...rows], { ruled: page % 2 === 0 }),
      text(280, 815, `Page ${page + 1}`),
    ].join('');
  });
  return pdfOf(pages);
}
