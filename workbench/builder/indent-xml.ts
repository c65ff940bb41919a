const PIECE = /<[^/!?][^>]*>[^<]*<\/[^>]+>|<[^>]+>|[^<]+/g;

/** Puts each element on a line of its own, for reading. */
export function indentXml(xml: string): string {
  let depth = 0;
  const pieces = (xml.match(PIECE) ?? []).map((piece) => piece.trim()).filter(Boolean);
  const lines = pieces.map((piece) => {
    if (piece.startsWith('</')) depth--;
    const line = '  '.repeat(Math.max(0, depth)) + piece;
    if (/^<[^/!?][^<]*(?<!\/)>$/.test(piece)) depth++;
    return line;
  });
  return lines.join('\n');
}
