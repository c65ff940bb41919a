import { buildPage, decodePage, type Page, type ParseOptions } from './page.js';

/** Reads a page of any kind. The readers of XML and PDF are large, so they load on first use. */
export async function readPage(bytes: Uint8Array, options: ParseOptions = {}): Promise<Page> {
  const decoded = decodePage(bytes, options);
  if (decoded.kind === 'pdf') return (await import('./pdf/read-pdf.js')).readPdf(bytes, options);
  if (decoded.kind === 'xml') return buildPage(decoded, options, (await import('./xml.js')).parseXml);
  return buildPage(decoded, options);
}
