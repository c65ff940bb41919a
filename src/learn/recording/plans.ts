// The two ways to do again what was recorded: by plain requests, and in a browser.
import { nextPagesOf } from '../../analysis/paging/next-page.js';
import { saysNext } from '../../analysis/paging/wording.js';
import { addressOf } from '../../page/address.js';
import { textOf } from '../../page/text.js';
import { NONE, type NodeId, type Tree } from '../../page/tree.js';
import type { Fields } from '../../records/record.js';
import { quote } from '../../syntax/problem.js';
import { escapeRegex } from '../../syntax/regex.js';
import { groupBy } from '../../values/groups.js';
import { learnPlan } from '../learn.js';
import { applyStages } from '../plan/apply.js';
import type { ApproachPlan, DetailPlan, Plan, Route } from '../plan/plan.js';
import { recordsOn } from '../records/learn-list.js';
import { regionAt, regionHolds, viewOf } from '../view.js';
import { selectorOf, type Action, type Recording } from './actions.js';

export interface Replays {
  /** Reads the page on which the values were pointed at. */
  readonly shown: Plan;
  /** The cheaper comes first. */
  readonly plans: readonly Plan[];
  readonly pagesTurned: number;
}

const ASKS_FOR_MORE = /^\d+$|\bmore\b|\bmehr\b|\bplus\b|\bmás\b|\bmeer\b|\baltri\b/i;
const DIALOG = /dialog|modal|cookie|consent|banner|popup|overlay/i;

export function replaysOf(recording: Recording, start: string, locale?: string): Replays {
  const { example, params } = recording;
  const first = learnPlan({ examples: [example], locale, nextPage: false });
  const isTurn = (action: Action): boolean => turnsPage(action, first);
  const actions = recording.actions.slice(0, recording.actions.findLastIndex((action) => !isTurn(action)) + 1);
  const turns = recording.actions.slice(actions.length);
  // The person may have pointed at values on the last page, which has no link to a next one.
  const shown = learnPlan({ examples: [example], also: turns.map(({ page }) => page), locale });
  const common = {
    ...shown,
    title: 'What was recorded in a browser.',
    start,
    params,
    detail: detailOf(recording, shown, locale),
  };
  const approach = approachOf(actions, example.page.source);
  const missesPages = turns.length > 0 && !shown.nextPage;
  const steps = browserStepsOf(actions, turns, shown, common.detail && start);
  const plans = [
    ...(missesPages ? [] : [{ ...common, approach }]),
    ...(steps ? [{ ...common, nextPage: undefined, browser: steps }] : []),
  ];
  return { shown: { ...shown, nextPage: undefined }, plans, pagesTurned: turns.length };
}

function turnsPage({ kind, page, node }: Action, { records }: Plan): boolean {
  if (kind !== 'click' || records.length === 0 || recordsOn(viewOf(page), records).length === 0) return false;
  const label = textOf(page.tree, node) || (page.tree.attribute(node, 'aria-label') ?? '');
  return saysNext(label) || ASKS_FOR_MORE.test(label) || nextPagesOf(page).some(({ links }) => links.includes(node));
}

function detailOf({ detail }: Recording, { records }: Plan, locale?: string): DetailPlan | undefined {
  if (!detail) return undefined;
  const { page, node } = detail.link;
  const home = recordsOn(viewOf(page), records).find((record) => regionHolds(record, node));
  const link: Route = {
    stages: [{ kind: 'select', css: selectorOf(page, node, home) }],
    basis: 'the link that was clicked',
  };
  return { link: [link], fields: learnPlan({ examples: [detail.example], locale }).fields };
}

function enclosing(tree: Tree, start: NodeId, isWanted: (node: NodeId) => boolean): NodeId {
  let node = start;
  while (node > 0 && !isWanted(node)) node = tree.parent[node]!;
  return node > 0 ? node : NONE;
}

const formOf = ({ page: { tree }, node }: Action): NodeId =>
  enclosing(tree, node, (each) => tree.name(each) === 'form');

/** Each page was left by its last action. What else was clicked on it, such as a dialog, is taken to be needless. */
function approachOf(actions: readonly Action[], destination: string): ApproachPlan[] {
  const documents = [...groupBy(actions, ({ document }) => document).values()];
  return documents.flatMap((done): ApproachPlan[] => {
    const last = done.at(-1)!;
    const { page, node, kind } = last;
    const isLink = page.tree.name(node) === 'a' && /^https?:/.test(addressOf(page, node) ?? '');
    if (isLink) return /^#/.test(page.tree.attribute(node, 'href')!) ? [] : [{ route: routeToLink(last) }];
    const form = formOf(last);
    // A click that sent no form changed only the page that the values stand on, if it changed anything.
    if (form === NONE || (page.tree.attribute(node, 'type') === 'button' && page.source === destination)) return [];
    const isButton = kind === 'click' && page.tree.attribute(node, 'name') !== undefined;
    const css = selectorOf(page, isButton ? node : form);
    const formCss = selectorOf(page, form);
    const fills = done.filter(
      (each) => each.kind === 'fill' && formOf(each) !== NONE && selectorOf(each.page, formOf(each)) === formCss,
    );
    return [
      {
        route: { stages: [{ kind: 'select', css }], basis: 'the form that was sent' },
        values: Object.fromEntries(fills.flatMap(valueOf)),
      },
    ];
  });
}

function valueOf({ page: { tree }, node, text }: Action): [name: string, value: string][] {
  const name = tree.attribute(node, 'name');
  if (name === undefined || text === 'false') return [];
  return [[name, text === 'true' ? (tree.attribute(node, 'value') ?? 'on').replace(/[{}]/g, '$&$&') : text!]];
}

/** A link's words outlast its place, and a result's link has neither, so then its place is taken. */
function routeToLink({ page, node }: Action): Route {
  const text = textOf(page.tree, node);
  const byText: Route = {
    stages: [{ kind: 'select', css: 'a', text: escapeRegex(text) }],
    basis: `the link ${quote(text)}`,
  };
  const found = text ? applyStages(regionAt(viewOf(page), 0), byText.stages) : [];
  if (found.length > 0 && found.every(({ first }) => addressOf(page, first) === addressOf(page, node))) return byText;
  return { stages: [{ kind: 'select', css: selectorOf(page, node) }], basis: 'the link that was clicked' };
}

/** Nothing, where the list has further pages whose rows no one selector can keep. `on` keeps the steps off other pages. */
function browserStepsOf(
  actions: readonly Action[],
  turns: readonly Action[],
  shown: Plan,
  on?: string,
): Fields[] | undefined {
  // The rows of --params share a browser, so a later one is logged in already, and has seen the dialogs.
  const password = actions.findLastIndex(({ text }) => text?.startsWith('${'));
  const loggedIn = password < 0 ? -1 : actions.findIndex(({ kind }, at) => at > password && kind !== 'fill');
  const steps = actions.map((action, at): Fields => {
    const css = selectorOf(action.page, action.node);
    const step: Fields =
      action.kind === 'fill'
        ? { fill: { [css]: action.text! } }
        : action.kind === 'enter'
          ? { submit: css }
          : { click: css };
    return at <= loggedIn || isInDialog(action) ? { ...step, optional: true } : step;
  });
  const next = nextSelectorOf(turns, shown);
  if (next !== undefined) {
    const [route, other] = shown.records;
    const [stage, further] = route!.stages;
    if (other || further || stage?.kind !== 'select') return undefined;
    steps.push({ keep: stage.css }, { click: next, times: 'all' });
  }
  return on === undefined ? steps : steps.map((step) => ({ ...step, on: on.replace(/^\w+:\/\/[^/]+/, '') }));
}

function nextSelectorOf(turns: readonly Action[], { nextPage }: Plan): string | undefined {
  const [stage] = nextPage?.route.stages ?? [];
  if (stage?.kind === 'select' && stage.text === undefined) return stage.css;
  const turn = turns.find(({ page, node }) => !/^\d+$/.test(textOf(page.tree, node)));
  if (!turn && stage?.kind === 'select') return `${stage.css}:text-matches(${JSON.stringify(`^${stage.text}$`)})`;
  if (!turn) return undefined;
  // On later pages a link back may take its place, so its words count too.
  const text = textOf(turn.page.tree, turn.node);
  return text && !/\d/.test(text)
    ? `${turn.page.tree.name(turn.node)}:text-is(${JSON.stringify(text)})`
    : selectorOf(turn.page, turn.node);
}

function isInDialog({ page: { tree }, node }: Action): boolean {
  const names = (each: NodeId): string =>
    `${tree.name(each)} ${['role', 'id', 'class'].map((name) => tree.attribute(each, name) ?? '')}`;
  return enclosing(tree, node, (each) => tree.name(each) !== 'body' && DIALOG.test(names(each))) !== NONE;
}
