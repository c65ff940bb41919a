import { chromium } from 'playwright-core';
import { afterAll, beforeAll } from 'vitest';
import { findTables } from '../../../src/extract/tables/find.js';
import { findChromium } from '../../../src/fetch/chromium.js';
import { compileCss } from '../../../src/page/css.js';
import { textOf } from '../../../src/page/text.js';

const BASE_STYLE = `body { font: 10pt sans-serif } table { border-collapse: collapse }
  td, th { padding: 3pt 10pt; text-align: left } .figure { text-align: right }`;

/** A function that prints HTML to PDF, with one browser for the whole suite. */
export function usePrinter() {
  let browser;
  let tab;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: findChromium() });
    tab = await browser.newPage();
  });
  afterAll(() => browser.close());
  return async (html, options = {}) => {
    await tab.setContent(`<!doctype html><html lang="en"><style>${BASE_STYLE}</style>${html}`);
    const margin = { top: '2.2cm', bottom: '2.2cm', left: '2cm', right: '2cm' };
    return tab.pdf({ format: 'A4', printBackground: true, margin, ...options });
  };
}

export const textsOf = ({ tree }, selector) => compileCss(selector)(tree, 0).map((node) => textOf(tree, node));

/** Each table as its column names and then its rows. */
export const tablesOf = (page) =>
  findTables(page).map(({ columns, rows }) => [columns, ...rows.map((row) => row.map(({ text }) => text))]);

export function tableHtml([names, ...rows]) {
  const cell = (text) => `<td${/^[\d.,]+$/.test(text) ? ' class="figure"' : ''}>${text}`;
  const head = names.map((name) => `<th>${name}`).join('');
  return `<table><thead><tr>${head}<tbody>${rows.map((row) => `<tr>${row.map(cell).join('')}`).join('')}</table>`;
}
