export interface Capture {
  readonly url: string;
  readonly title: string;
  readonly html: string;
  readonly time: string;
  readonly hasSelection: boolean;
}

/** Copies the page as it now stands, and marks the elements whose own text is selected. It runs in the page, so it uses no import. */
function copyPage(): Capture {
  const selection = getSelection();
  const range = selection?.toString().trim() ? selection.getRangeAt(0) : undefined;
  const selected = new Set<Element | null>();
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (range && texts.nextNode()) {
    const text = texts.currentNode as Text;
    if (!range.intersectsNode(text) || text.parentElement!.closest('script, style, noscript')) continue;
    const start = text === range.startContainer ? range.startOffset : 0;
    const end = text === range.endContainer ? range.endOffset : text.length;
    if (text.data.slice(start, end).trim()) selected.add(text.parentElement);
  }

  // A document without a window loads nothing for the copy.
  const copy = document.implementation.createHTMLDocument().importNode(document.documentElement, true);
  const twins = copy.querySelectorAll('*');
  document.documentElement.querySelectorAll('*').forEach((element, index) => {
    const twin = twins[index]!;
    if (selected.has(element)) twin.setAttribute('data-wrapsmith-selected', '');
    if (element.matches('input[type=password], input[type=hidden]')) twin.removeAttribute('value');
    // Styles that scripts have added stand in no markup.
    if (element instanceof HTMLStyleElement && !element.textContent && element.sheet) {
      twin.textContent = [...element.sheet.cssRules].map(({ cssText }) => cssText).join('\n');
    }
  });
  return {
    url: location.href,
    title: document.title,
    html: `<!doctype html>${copy.outerHTML}`,
    time: new Date().toISOString(),
    hasSelection: selected.size > 0,
  };
}

/** Gives nothing for a tab that is no web page, such as the browser's own settings. */
export async function captureActiveTab(): Promise<Capture | undefined> {
  const [tab] = await chrome.tabs.query({ active: true, currentWindow: true });
  if (tab?.id === undefined || !/^https?:/.test(tab.url ?? '')) return undefined;
  const [frame] = await chrome.scripting.executeScript({ target: { tabId: tab.id }, func: copyPage }).catch(() => []);
  return frame?.result;
}
