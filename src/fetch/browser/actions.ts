// Carries out browser steps in a tab.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Locator, Page } from 'playwright-core';
import { quote, WrapsmithError } from '../../syntax/problem.js';
import { digestOf } from '../target.js';
import { QUIET_MS, type Activity } from './activity.js';
import { declineConsent } from './consent.js';
import type { Snapshot } from './snapshot.js';
import type { BrowserStep } from './steps.js';

export interface Stage {
  readonly page: Page;
  readonly activity: Activity;
  readonly snapshot: Snapshot;
  /** The text to type for one that a step gives. */
  textOf(written: string): string;
  /** Starts the time limit anew, with this many seconds more.  */
  goOn(extraSeconds?: number): void;
}

/** "all" is bounded, since some feeds have no end. */
const MOST_ROUNDS = 2000;
/** Long enough for a list to draw the rows that have come into view. */
const DRAWING_MS = 50;
const IDLE_ROUNDS_AT_THE_END = 2;

export async function perform(step: BrowserStep, stage: Stage): Promise<void> {
  try {
    stage.goOn(step.kind === 'pause' ? step.seconds : 0);
    await act(step, stage);
  } catch (error) {
    if (error instanceof WrapsmithError) throw error;
    throw stepFailed(step, error as Error);
  }
}

async function act(step: BrowserStep, stage: Stage): Promise<void> {
  const { page, activity, snapshot } = stage;
  if (step.kind === 'keep' || step.kind === 'capture') return;
  if (step.kind === 'consent') return (await declineConsent(page)) ? activity.settle() : undefined;
  if (step.kind === 'pause') return sleep(step.seconds * 1000, undefined, { ref: false });
  const entries = step.kind === 'fill' ? Object.entries(step.values) : [[step.selector, ''] as const];
  for (const [selector, value] of entries) {
    const element = page.locator(selector).filter({ visible: true }).first();
    const mayBeAbsent = step.optional || (step.kind === 'click' && step.times > 1);
    if (mayBeAbsent && (await element.count()) === 0) continue;
    await snapshot.keepRows();
    if (step.kind === 'wait') await page.locator(selector).first().waitFor({ state: 'attached' });
    else if (step.kind === 'fill') await fill(element, stage.textOf(value));
    else if (step.kind === 'submit') await submit(element);
    else if (step.kind === 'scroll')
      await repeat(step, stage, () => scrollToEnd(page.locator(selector).first(), stage));
    else if (step.kind === 'click') await repeat(step, stage, () => click(element, step.times > 1));
  }
  if (step.kind !== 'scroll' && step.kind !== 'click') await activity.settle();
}

/** Does `round` until it has nothing left to do or brings nothing new. */
async function repeat(
  step: { kind: string; times: number },
  stage: Stage,
  round: () => Promise<boolean>,
): Promise<void> {
  const seen = new Set<string>();
  const { refusals } = stage.activity;
  let excused = refusals.length;
  for (let count = 0, idle = 0; count < step.times && idle < IDLE_ROUNDS_AT_THE_END; count++) {
    if (count === MOST_ROUNDS && step.times === Infinity) throw endless(step.kind);
    const refusedBefore = refusals.length;
    if (!(await round())) break;
    await stage.activity.settle(QUIET_MS * (1 + idle));
    stage.goOn();
    await stage.snapshot.keepRows();
    const state = digestOf([stage.snapshot.rowCount || (await stage.page.evaluate(outline))]);
    idle = seen.has(state) ? idle + 1 : 0;
    seen.add(state);
    if (idle === 0 && refusals.length === refusedBefore) excused = refusals.length;
  }
  // A page whose request for more was refused looks just like one that has no more.
  if (step.times === 1 || refusals.length === excused) return;
  const cause = `the site answered ${refusals.at(-1)} when the browser step ${step.kind} asked for more`;
  throw new WrapsmithError({ code: 'browser-step', cause, remedy: 'Try again later' });
}

/** Runs in the page. It sums up the content in a way that a ticking clock does not change. */
function outline(): unknown[] {
  const elements: Element[] = [document.documentElement];
  for (const element of elements)
    for (const part of [element, element.shadowRoot]) for (const child of part?.children ?? []) elements.push(child);
  const content = elements.filter((element) => element.localName !== 'script');
  return [
    content.length,
    content.flatMap((element) => element.getAttribute('href') ?? []),
    document.body.innerText.replace(/\d+:\d\d(:\d\d)?/g, ''),
  ];
}

async function click(element: Locator, isRepeated: boolean): Promise<boolean> {
  if (isRepeated && ((await element.count()) === 0 || (await element.isDisabled()))) return false;
  await element.click();
  return true;
}

/** Goes a screen at a time, so that every row is drawn once. */
async function scrollToEnd(element: Locator, stage: Stage): Promise<boolean> {
  const end = await element.evaluate(scrollDown, { screens: 0, end: Infinity });
  for (let isAtEnd = false; !isAtEnd;) {
    isAtEnd = (await element.evaluate(scrollDown, { screens: 0.8, end })) === 0;
    await stage.activity.settle(DRAWING_MS);
    stage.goOn();
    await stage.snapshot.keepRows();
  }
  return true;
}

/** Runs in the page. Scrolls whatever holds `element`, and gives the position of its end, or 0 once it is there. */
async function scrollDown(element: Element, { screens, end }: { screens: number; end: number }): Promise<number> {
  const scrolls = (each: Element): boolean =>
    each.scrollHeight > each.clientHeight && /auto|scroll/.test(getComputedStyle(each).overflowY);
  let holder: Element | null = element;
  while (holder && !scrolls(holder)) holder = holder.parentElement;
  holder ??= document.scrollingElement ?? document.documentElement;
  const before = holder.scrollTop;
  if (screens === 0) return holder.scrollHeight - holder.clientHeight;
  holder.scrollBy({ top: holder.clientHeight * screens, behavior: 'instant' });
  const isAtEnd = holder.scrollTop === before || holder.scrollTop >= end;
  // Scroll events come with the next frame, of which a tab in the background has none.
  if (document.hidden) holder.dispatchEvent(new Event('scroll', { bubbles: true }));
  else await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
  return isAtEnd ? 0 : end;
}

async function fill(element: Locator, text: string): Promise<void> {
  const type = await element.evaluate((control) => (control as HTMLInputElement).type ?? '');
  if (type.startsWith('select')) await element.selectOption(text);
  else if (type === 'checkbox' || type === 'radio') await element.setChecked(!/^(false|no|off|0|)$/i.test(text));
  else await element.fill(text);
}

/** As a person would: by the form's button, or by Enter in a field. */
async function submit(element: Locator): Promise<void> {
  const isForm = await element.evaluate((form) => {
    if (!(form instanceof HTMLFormElement)) return false;
    const button = form.querySelector<HTMLElement>('button:not([type]), [type=submit]');
    HTMLFormElement.prototype.requestSubmit.call(form, button);
    return true;
  });
  if (!isForm) await element.press('Enter');
}

/** The browser's own message is left out, since it may quote what was typed. */
function stepFailed(step: BrowserStep, { name, message }: Error): Error {
  const subject = 'selector' in step ? step.selector : 'values' in step ? Object.keys(step.values).join(', ') : '';
  const [why, remedy] =
    name === 'TimeoutError'
      ? ['found no usable element in time', 'Check the selector, limit the step with "on", or mark it "optional"']
      : /selector/.test(message.split('\n')[0]!)
        ? ['has a faulty selector', 'Write it in CSS']
        : ['could not be done', 'Check that the element is of the right kind'];
  const cause = `the browser step ${step.kind} ${quote(subject)} ${why}`;
  return new WrapsmithError({ code: 'browser-step', cause, remedy });
}

function endless(kind: string): WrapsmithError {
  const cause = `the browser step ${kind} still brought more after ${MOST_ROUNDS} rounds`;
  return new WrapsmithError({ code: 'browser-step', cause, remedy: 'Say how many you want with "times"' });
}
