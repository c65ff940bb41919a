// From the events of a recording to what the person meant: the way to the data, and examples of it.
import { TARGET, type RecordedEvent } from '../../fetch/browser/recorder.js';
import { compileCss } from '../../page/css.js';
import { parsePage, type Page } from '../../page/page.js';
import type { NodeId } from '../../page/tree.js';
import { WrapsmithError } from '../../syntax/problem.js';
import { groupBy } from '../../values/groups.js';
import type { Example, PickedValue } from '../example.js';
import { selectIn } from '../plan/apply.js';
import { PatternNames } from '../plan/print.js';
import { attributeTest, tagSelector } from '../selectors/marks.js';
import { costOfPath, pathsTo } from '../selectors/paths.js';
import { regionAt, viewOf } from '../view.js';

export interface Action {
  readonly kind: 'click' | 'enter' | 'fill';
  readonly document: string;
  /** As it stood at that moment. */
  readonly page: Page;
  readonly node: NodeId;
  /** What is filled in: `{town}`, `${PASSWORD}`, or `true` and `false` for a box. */
  readonly text?: string;
}

export interface Recording {
  /** What was done before the first value was pointed at. */
  readonly actions: readonly Action[];
  readonly example: Example;
  /** Where the person then opened a record's own page and pointed at more. */
  readonly detail?: { readonly link: Action; readonly example: Example };
  /** What was typed, by the name of its parameter or its environment variable. */
  readonly params: Readonly<Record<string, string>>;
  readonly secrets: Readonly<Record<string, string>>;
}

type PickEvent = Extract<RecordedEvent, { kind: 'pick' }>;

const findTargets = compileCss(`[${TARGET}]`);
const MARKS = new RegExp(` ${TARGET}="[\\d ]*"`, 'g');

export function recordingOf(recorded: readonly RecordedEvent[]): Recording {
  const events = withoutDetours(recorded);
  const byDocument = groupBy(
    events.filter((event) => event.kind === 'pick'),
    ({ document, url }) => `${document} ${url}`,
  );
  const [list, detail] = [...byDocument.values()]
    .map((picks) => picks.at(-1)!)
    .filter(({ fields }) => fields.length > 0);
  if (!list) {
    const remedy = 'Press "Point at values" on the page with your data, and click each value';
    throw new WrapsmithError({ code: 'no-examples', cause: 'no value was pointed at', remedy });
  }
  const names = new PatternNames();
  const [params, secrets]: Record<string, string>[] = [{}, {}];
  const actionOf = (event: RecordedEvent): Action[] => {
    const { kind, document } = event;
    const { page, nodes } = snapshotOf(event);
    const [node] = nodes;
    if (node === undefined || kind === 'pick' || kind === 'back') return [];
    if (event.kind !== 'fill') return [{ kind, document, page, node }];
    const attribute = (name: string): string | undefined => page.tree.attribute(node, name) || undefined;
    if (/^(?:checkbox|radio)$/i.test(attribute('type') ?? ''))
      return [{ kind, document, page, node, text: event.value }];
    if (event.isSecret) {
      const known = Object.keys(secrets!).find((name) => secrets![name] === event.value);
      const name = known ?? names.claim('password').toUpperCase();
      secrets![name] = event.value;
      return [{ kind, document, page, node, text: `\${${name}}` }];
    }
    const name = names.claim(attribute('name') ?? attribute('id') ?? attribute('placeholder') ?? 'text');
    params![name] = event.value;
    return [{ kind, document, page, node, text: `{${name}}` }];
  };
  const [first, last] = [list, detail].map((pick) => (pick ? events.indexOf(pick) : 0));
  const actions = lastFills(events.slice(0, first)).flatMap(actionOf);
  const [link] = events
    .slice(first, last)
    .filter(({ kind }) => kind === 'click')
    .flatMap(actionOf);
  const found = { actions, example: exampleOf(list), params: params!, secrets: secrets! };
  return detail && link ? { ...found, detail: { link, example: { ...exampleOf(detail), isList: false } } } : found;
}

/** Going back undoes what led away from that page. */
function withoutDetours(events: readonly RecordedEvent[]): RecordedEvent[] {
  const kept: RecordedEvent[] = [];
  for (const event of events) {
    const left =
      event.kind === 'back' ? kept.findLastIndex(({ url, kind }) => url === event.url && kind !== 'pick') : -1;
    if (left >= 0 && !kept.slice(left + 1).some(({ kind }) => kind === 'pick')) kept.length = left;
    else if (event.kind !== 'back') kept.push(event);
  }
  return kept;
}

/** Of what was typed into one field of a page, only the last counts. */
function lastFills(events: readonly RecordedEvent[]): RecordedEvent[] {
  const fieldOf = (event: RecordedEvent): string | undefined => {
    if (event.kind !== 'fill') return undefined;
    const { page, nodes } = snapshotOf(event);
    return nodes[0] === undefined ? undefined : `${event.document} ${selectorOf(page, nodes[0])}`;
  };
  const fields = events.map(fieldOf);
  // A browser may tell of a change only after the Enter that sent it, so the first place stays.
  return events.flatMap((event, at) => {
    if (fields[at] === undefined) return event;
    return fields.indexOf(fields[at]) === at ? events[fields.lastIndexOf(fields[at])]! : [];
  });
}

const snapshots = new WeakMap<RecordedEvent, { page: Page; nodes: NodeId[] }>();

/** The page without its marks, so that no selector comes to rest on them, and the nodes that had them. */
function snapshotOf(event: RecordedEvent): { page: Page; nodes: NodeId[] } {
  const known = snapshots.get(event);
  if (known) return known;
  const about = { source: event.url, url: event.url };
  const { tree } = parsePage(event.html, about);
  const nodes: NodeId[] = [];
  for (const node of findTargets(tree, 0))
    for (const index of tree.attribute(node, TARGET)!.split(' ')) nodes[Number(index)] = node;
  const snapshot = { page: parsePage(event.html.replace(MARKS, ''), about), nodes };
  snapshots.set(event, snapshot);
  return snapshot;
}

/** A name that is given again starts another record. */
function exampleOf(pick: PickEvent): Example {
  const { page, nodes } = snapshotOf(pick);
  const records: Record<string, PickedValue>[] = [];
  pick.fields.forEach(({ name, isAddress }, index) => {
    const node = nodes[index];
    if (node === undefined) return;
    const at = records.findIndex((record) => !Object.hasOwn(record, name));
    const place = at < 0 ? records.length : at;
    records[place] = { ...records[place], [name]: { node, address: isAddress } };
  });
  return { page, records };
}

/** The most lasting selector that finds this element in the region, and no other. */
export function selectorOf(page: Page, node: NodeId, region = regionAt(viewOf(page), 0)): string {
  const { view } = region;
  // What a form sends outlasts how it looks.
  const sent = ['name', 'action'].flatMap((name) => {
    const value = page.tree.attribute(node, name);
    return value && !/[?;]/.test(value) ? tagSelector(view, node) + attributeTest(name, '=', value) : [];
  });
  const paths = pathsTo(region, node).sort((a, b) => costOfPath(a) - costOfPath(b));
  const selectors = [...sent, ...paths.map(({ css }) => css)];
  const findsOnlyIt = (css: string): boolean => String(selectIn(region, css)) === String(node);
  return selectors.find(findsOnlyIt) ?? selectors.at(-1)!;
}
