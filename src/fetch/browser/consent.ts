// Declines a consent dialog, by the rules of DuckDuckGo's autoconsent. It never accepts one.
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Frame, Page } from 'playwright-core';
import { lazy } from '../../values/lazy.js';

/** The names by which the library's script talks to its host. */
interface Host {
  autoconsentSendMessage(message: { type: string; state?: { lifecycle: string } }): Promise<void>;
  autoconsentReceiveMessage(message: unknown): Promise<void>;
}

const CONFIG = {
  enabled: true,
  autoAction: 'optOut',
  heuristicMode: 'reject',
  isMainWorld: true,
  enablePrehide: false,
  // Dialogs without a rule of their own are looked for on the second try.
  detectRetries: 1,
  logs: { errors: false },
};
const LONGEST_SEARCH_MS = 4000;
const LONGEST_DECLINING_MS = 15_000;

const library = lazy(async () => {
  const { resolve } = createRequire(import.meta.url);
  const [script, rules] = await Promise.all([
    readFile(resolve('#vendor/autoconsent/autoconsent.playwright.js'), 'utf8'),
    readFile(resolve('#vendor/autoconsent/compact-rules.json'), 'utf8'),
  ]);
  return { script, rules };
});

/** Runs in the page. The library takes a second on any page, so it is called only for something that floats and may ask. */
function mayAsk(): boolean {
  const asks = /cookie|consent|privacy|gdpr|datenschutz|einwillig|confidentialit|privacidad|куки/i;
  const elements: Element[] = [document.documentElement];
  for (const element of elements) {
    const { position, display } = getComputedStyle(element);
    if (display === 'none') continue;
    const floats = /fixed|sticky/.test(position) || element.matches('dialog[open], [role*=dialog]');
    if (floats && element.checkVisibility() && (asks.test(element.outerHTML) || asks.test(element.textContent)))
      return true;
    for (const part of [element, element.shadowRoot]) for (const child of part?.children ?? []) elements.push(child);
  }
  return false;
}

/** Runs in the page. Starts the library, and says whether it found a dialog and dealt with it. */
function start([config, rules, longestSearch]: readonly [object, string, number]): Promise<boolean> {
  const host = window as unknown as Host & { autoconsentHears?: Host['autoconsentSendMessage'] };
  return new Promise((resolve) => {
    const timer = setTimeout(() => resolve(false), longestSearch);
    host.autoconsentHears = async ({ type, state }) => {
      if (type === 'popupFound') clearTimeout(timer);
      if (type === 'optOutResult' || state?.lifecycle === 'nothingDetected') resolve(type === 'optOutResult');
    };
    void host.autoconsentReceiveMessage({ type: 'initResp', config, rules: { compact: JSON.parse(rules) as unknown } });
  });
}

async function declineIn(frame: Frame): Promise<boolean> {
  const { script, rules } = await library();
  await frame.evaluate(
    `window.autoconsentSendMessage = async (message) => window.autoconsentHears?.(message);\n${script}`,
  );
  return frame.evaluate(start, [CONFIG, rules, LONGEST_SEARCH_MS] as const);
}

/** Says whether the page may have changed. */
export async function declineConsent(page: Page): Promise<boolean> {
  if (!(await page.evaluate(mayAsk).catch(() => false))) return false;
  // A frame with no address has never loaded, and would never answer. One that goes away has been dealt with.
  const attempts = page
    .frames()
    .filter((frame) => frame.url() !== '')
    .map((frame) => declineIn(frame).catch(() => true));
  const patience = sleep(LONGEST_DECLINING_MS, [true], { ref: false });
  return (await Promise.race([Promise.all(attempts), patience])).includes(true);
}
