// Notes what a person does in a window, and lets them point at values.
import type { Page } from 'playwright-core';

/** One thing that the person did. In `html`, the elements concerned have the attribute `TARGET`, numbered from 0. */
export type RecordedEvent = {
  /** Differs for each page that was loaded, even at the same address. */
  readonly document: string;
  readonly url: string;
  readonly html: string;
} & (
  | { readonly kind: 'click' | 'enter' | 'back' }
  | { readonly kind: 'fill'; readonly value: string; readonly isSecret: boolean }
  /** All that has been pointed at on this page so far. */
  | { readonly kind: 'pick'; readonly fields: readonly { readonly name: string; readonly isAddress: boolean }[] }
);

export const TARGET = 'data-wrapsmith-target';
const BINDING = 'wrapsmithRecord';

/** Gives the events as they come, and a promise of the person's pressing "Done". */
export async function recordIn(page: Page): Promise<{ events: RecordedEvent[]; done: Promise<void> }> {
  const events: RecordedEvent[] = [];
  let finish: () => void;
  const done = new Promise<void>((resolve) => (finish = resolve));
  await page.exposeBinding(BINDING, ({ frame }, event: RecordedEvent | 'done') => {
    if (frame !== page.mainFrame()) return;
    if (event === 'done') finish();
    else events.push(event);
  });
  await page.addInitScript(watchPerson, { binding: BINDING, target: TARGET });
  return { events, done };
}

/** Runs in the page, so it can use nothing from outside itself. */
function watchPerson({ binding, target }: { binding: string; target: string }): void {
  if (window !== top) return;
  const send = (window as unknown as Record<string, (event: unknown) => void>)[binding]!;
  const id = String(Math.random());
  const CLICKABLE = 'a, button, summary, input, [role=button], [role=tab], [role=option], [role=link], [onclick]';
  const SECRET = /pass|\bpwd?\b|secret|token|otp|one-time|\bpin\b|cvc|cvv|cc-/i;
  const secrets = new WeakSet<Element>();
  const secretNames = new Set<string>();
  const picks: { element: Element; name: string; isAddress: boolean }[] = [];
  let typedIn: HTMLInputElement | undefined;
  let isPointing = false;
  let hasPressedEnter = false;

  const make = <Tag extends keyof HTMLElementTagNameMap>(
    tag: Tag,
    style: string,
    text = '',
  ): HTMLElementTagNameMap[Tag] => {
    const element = Object.assign(document.createElement(tag), { textContent: text });
    element.style.cssText = style;
    return element;
  };
  const CONTROL = 'font:inherit;padding:6px 10px;border:1px solid #8890a0;border-radius:6px;';
  const host = document.createElement('wrapsmith-recorder');
  const bar = make(
    'div',
    'position:fixed;z-index:2147483647;bottom:16px;left:50%;translate:-50%;display:flex;gap:8px;align-items:center;white-space:nowrap;padding:8px 12px;border-radius:10px;background:#1d2330;color:#fff;font:14px system-ui,sans-serif;box-shadow:0 2px 12px #0006',
  );
  const hint = make('span', '', 'Recording. Go to the page with your data.');
  const name = Object.assign(make('input', `${CONTROL}width:9em`), { hidden: true, ariaLabel: 'Name of the field' });
  const point = make('button', `${CONTROL}background:#fff;color:#000`, 'Point at values');
  const undo = Object.assign(make('button', `${CONTROL}background:#fff;color:#000`, 'Undo'), { hidden: true });
  const done = make('button', `${CONTROL}background:#2f6fed;color:#fff`, 'Done');
  const frames = make('div', '');
  bar.append(hint, name, undo, point, done);
  host.attachShadow({ mode: 'open' }).append(bar, frames);
  addEventListener('DOMContentLoaded', () => document.documentElement.append(host));

  function report(event: object, elements: readonly Element[]): void {
    const all = [...document.documentElement.querySelectorAll('*')];
    // A copy in a document with no window loads nothing and runs nothing.
    const copy = document.implementation.createHTMLDocument().importNode(document.documentElement, true);
    const copies = [...copy.querySelectorAll('*')];
    elements.forEach((element, index) => {
      const twin = copies[all.indexOf(element)];
      twin?.setAttribute(target, `${twin.getAttribute(target) ?? ''} ${index}`.trim());
    });
    all.forEach((element, index) => secrets.has(element) && copies[index]!.removeAttribute('value'));
    copy.querySelector(host.localName)?.remove();
    const html = `${document.compatMode === 'CSS1Compat' ? '<!doctype html>' : ''}${copy.outerHTML}`;
    send({ ...event, document: id, url: location.href, html });
  }

  function endTyping(): void {
    const field = typedIn;
    typedIn = undefined;
    if (!field) return;
    const value = /^(?:checkbox|radio)$/.test(field.type) ? String(field.checked) : field.value;
    report({ kind: 'fill', value, isSecret: secrets.has(field) }, [field]);
  }

  function showPicks(): void {
    undo.hidden = picks.length === 0;
    frames.replaceChildren(
      ...picks.map(({ element, name }) => {
        const { left, top, width, height } = element.getBoundingClientRect();
        const place = `left:${left}px;top:${top}px;width:${width}px;height:${height}px`;
        const frame = make(
          'div',
          `position:fixed;z-index:2147483646;pointer-events:none;outline:2px solid #2f6fed;${place}`,
        );
        frame.append(
          make(
            'span',
            'position:absolute;bottom:100%;padding:0 4px;background:#2f6fed;color:#fff;font:11px system-ui,sans-serif',
            name,
          ),
        );
        return frame;
      }),
    );
  }

  function reportPicks(): void {
    showPicks();
    report(
      { kind: 'pick', fields: picks.map(({ name, isAddress }) => ({ name, isAddress })) },
      picks.map(({ element }) => element),
    );
  }

  function pick(element: Element, wantsAddress: boolean): void {
    const link = wantsAddress ? element.closest('a') : null;
    picks.push({
      element: link ?? element,
      name: `field_${picks.length + 1}`,
      isAddress: link !== null || element.localName === 'img',
    });
    reportPicks();
    hint.textContent = 'Name it. The same name again is another record.';
    Object.assign(name, { hidden: false, value: picks.at(-1)!.name }).select();
    name.focus();
  }

  name.oninput = () => {
    if (picks.length > 0 && name.value.trim()) picks.at(-1)!.name = name.value.trim();
    reportPicks();
  };
  undo.onclick = () => {
    picks.pop();
    name.hidden = true;
    reportPicks();
  };
  point.onclick = () => {
    isPointing = !isPointing;
    name.hidden = true;
    point.textContent = isPointing ? 'Go on browsing' : 'Point at values';
    hint.textContent = isPointing ? 'Click a value, or Alt-click a link for its address.' : 'Recording.';
  };
  done.onclick = () => send('done');

  // On the window and on the way down, so that no handler of the page can hide an event.
  const on = <Type extends keyof WindowEventMap>(
    type: Type,
    handle: (event: WindowEventMap[Type], element: Element) => void,
  ): void =>
    addEventListener(
      type,
      (event) => event.target instanceof Element && event.target !== host && handle(event, event.target),
      true,
    );
  const swallow = (event: Event): void => {
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup'] as const)
    on(type, (event) => isPointing && swallow(event));
  // A button may show the password before it is typed, by changing the field or by putting another in its place.
  for (const type of ['pointerdown', 'keydown'] as const) {
    on(type, () => {
      for (const field of document.querySelectorAll<HTMLInputElement>('input[type=password]')) {
        secrets.add(field);
        for (const name of [field.name, field.id]) if (name) secretNames.add(name);
      }
    });
  }
  for (const type of ['input', 'change'] as const) {
    on(type, (_, element) => {
      const field = element as HTMLInputElement;
      if (!element.matches('input:not([type=hidden], [type=file]), select, textarea')) return;
      const isNamed = secretNames.has(field.name) || secretNames.has(field.id);
      if (isNamed || SECRET.test(`${field.type} ${field.name} ${field.id} ${field.autocomplete}`)) secrets.add(field);
      if (typedIn !== field) endTyping();
      typedIn = field;
      if (type === 'change') endTyping();
    });
  }
  on('keydown', (event, element) => {
    if (event.key !== 'Enter' || !event.isTrusted || element.localName !== 'input') return;
    endTyping();
    report({ kind: 'enter' }, [element]);
    // The browser goes on to click the form's button by itself.
    hasPressedEnter = true;
    setTimeout(() => (hasPressedEnter = false));
  });
  on('click', (event, element) => {
    if (isPointing) swallow(event);
    if (!event.isTrusted || (hasPressedEnter && event.detail === 0)) return;
    if (isPointing) return pick(element, event.altKey);
    const control = element.closest('label')?.control ?? element;
    if (control.matches('select, option, textarea, input:not([type=submit], [type=button], [type=image])')) return;
    const clicked = element.closest(CLICKABLE) ?? (getComputedStyle(element).cursor === 'pointer' ? element : null);
    endTyping();
    if (clicked) report({ kind: 'click' }, [clicked]);
  });
  addEventListener('scroll', showPicks, true);
  addEventListener('pageshow', ({ persisted }) => {
    const [navigation] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
    if (persisted || navigation?.type === 'back_forward') report({ kind: 'back' }, []);
  });
}
