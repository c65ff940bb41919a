export interface Capture {
  readonly url: string;
  readonly title: string;
  readonly html: string;
  readonly hasSelection: boolean;
}

/** Copies the page as it now stands, with the selected elements marked. It runs in the page, so it uses no import. */
function copyPage(): Capture {
  const selection = getSelection();
  const range = selection?.toString().trim() ? selection.getRangeAt(0) : undefined;
  const hasSelectedText = (element: Element): boolean => {
    const part = document.createRange();
    part.selectNodeContents(element);
    if (part.compareBoundaryPoints(Range.START_TO_START, range!) < 0)
      part.setStart(range!.startContainer, range!.startOffset);
    if (part.compareBoundaryPoints(Range.END_TO_END, range!) > 0) part.setEnd(range!.endContainer, range!.endOffset);
    return part.toString().trim() !== '';
  };
  // A drag often ends just past what was meant, so only the children with selected text count.
  const selectedIn = (element: Element): Element[] => {
    const children = [...element.children].filter((child) => range!.intersectsNode(child) && hasSelectedText(child));
    const hasOwnText = [...element.childNodes].some(
      (node) => node instanceof Text && node.data.trim() && range!.intersectsNode(node),
    );
    if (hasOwnText || children.length === 0) return [element];
    return children.length === 1 ? selectedIn(children[0]!) : children;
  };
  const selected = new Set(range && selectedIn(document.body));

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
