import type { PDFDocumentProxy } from 'pdfjs-dist/legacy/build/pdf.mjs';
import { type Problem, WrapsmithError } from '../../syntax/problem.js';
import { pdfjs, PDFJS_FOLDER } from './pdfjs.js';

const { getDocument, PasswordResponses, VerbosityLevel } = pdfjs;

/** Opens a PDF for reading its text and lines. The caller destroys it. */
export async function openDocument(bytes: Uint8Array, password?: string): Promise<PDFDocumentProxy> {
  const task = getDocument({
    // pdf.js takes over the buffer that it is given.
    data: new Uint8Array(bytes),
    password,
    cMapUrl: `${PDFJS_FOLDER}/cmaps/`,
    standardFontDataUrl: `${PDFJS_FOLDER}/standard_fonts/`,
    verbosity: VerbosityLevel.ERRORS,
    isEvalSupported: false,
    // Nothing is painted, so images need no decoding, nor glyphs their outlines.
    maxImageSize: 0,
    disableFontFace: false,
    useSystemFonts: false,
  });
  try {
    return await task.promise;
  } catch (error) {
    await task.destroy();
    throw new WrapsmithError(whyUnreadable(error));
  }
}

function whyUnreadable(error: unknown): Problem {
  const { name, code, message } = error as Error & { code?: number };
  if (name !== 'PasswordException') return damage('the PDF', message);
  return code === PasswordResponses.NEED_PASSWORD
    ? { code: 'encrypted-pdf', cause: 'the PDF is encrypted', remedy: 'Give its password with --password' }
    : { code: 'wrong-password', cause: 'the PDF is encrypted, and the password is wrong', remedy: 'Check --password' };
}

export function damage(what: string, detail: string): Problem {
  return {
    code: 'damaged-pdf',
    cause: `${what} is damaged or cut short (${detail.replace(/\.$/, '')})`,
    remedy: 'Download or export it again',
  };
}
