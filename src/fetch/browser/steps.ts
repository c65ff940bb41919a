// The steps of `@browser`: a JSON list such as [{"wait": ".row"}, {"click": ".more", "times": "all"}].
import { isFields, type Fields, type Value } from '../../records/record.js';
import { UsageError, type Place } from '../../syntax/problem.js';
import { suggest } from '../../syntax/suggest.js';

type Action =
  | { readonly kind: 'pause'; readonly seconds: number }
  | { readonly kind: 'wait' | 'submit' | 'keep'; readonly selector: string }
  | { readonly kind: 'click' | 'scroll'; readonly selector: string; readonly times: number }
  | { readonly kind: 'fill'; readonly values: Readonly<Record<string, string>> }
  | { readonly kind: 'consent' }
  | { readonly kind: 'capture'; readonly address: string };

export type BrowserStep = Action & {
  /** The step is only for pages whose address holds this text. */
  readonly on?: string;
  /** The step is passed over if its element is not there. */
  readonly optional: boolean;
};

type Refuse = (cause: string, remedy: string) => never;

const EXAMPLES: Readonly<Record<string, string>> = {
  wait: '{"wait": ".row"} or {"wait": 2}',
  click: '{"click": "button.more", "times": "all"}',
  scroll: '{"scroll": "body"}',
  fill: '{"fill": {"#town": "{town}"}}',
  submit: '{"submit": "form"}',
  consent: '{"consent": "decline"}',
  keep: '{"keep": ".row"}',
  capture: '{"capture": "/api/items"}',
};
const ACTIONS = Object.keys(EXAMPLES);
const SETTINGS = ['on', 'optional', 'times'];
const LONGEST_PAUSE_SECONDS = 600;

export function parseBrowserSteps(written: Value, at?: Place): BrowserStep[] {
  const steps = Array.isArray(written) ? written : [written];
  return steps.map((step, index) =>
    parseStep(step, (cause, remedy) => {
      throw new UsageError({ code: 'bad-browser-step', at, cause: `browser step ${index + 1} ${cause}`, remedy });
    }),
  );
}

function parseStep(step: Value, refuse: Refuse): BrowserStep {
  if (!isFields(step)) return refuse('is not an object', `Write it as ${EXAMPLES.wait}`);
  const names = Object.keys(step).filter((name) => !SETTINGS.includes(name));
  const unknown = names.find((name) => !ACTIONS.includes(name));
  if (unknown !== undefined) refuse(`has the unknown member "${unknown}"`, suggest(unknown, [...ACTIONS, ...SETTINGS]));
  const [name] = names;
  if (name === undefined || names.length > 1)
    return refuse('must do exactly one thing', `Give each of these a step of its own: ${ACTIONS.join(', ')}`);
  const { on, optional = false } = step;
  if ((on !== undefined && typeof on !== 'string') || typeof optional !== 'boolean')
    return refuse('has a faulty setting', 'Write them as "on": "/search" and "optional": true');
  const action = actionOf(name, step) ?? refuse(`is not a valid "${name}"`, `Write it as ${EXAMPLES[name]}`);
  return { ...action, on, optional };
}

function actionOf(kind: string, step: Fields): Action | undefined {
  const value = step[kind];
  const text = typeof value === 'string' && value.trim() ? value : undefined;
  if (kind === 'click' || kind === 'scroll') {
    const { times: written = kind === 'click' ? 1 : 'all' } = step;
    const times = written === 'all' ? Infinity : Number.isInteger(written) ? Number(written) : 0;
    return text && times > 0 ? { kind, selector: text, times } : undefined;
  }
  if ('times' in step) return undefined;
  if (kind === 'wait' && typeof value === 'number')
    return value >= 0 && value <= LONGEST_PAUSE_SECONDS ? { kind: 'pause', seconds: value } : undefined;
  if (kind === 'fill') {
    const entries = isFields(value) ? Object.entries(value) : [];
    const isValid = entries.length > 0 && entries.every(([, entry]) => typeof entry !== 'object');
    return isValid
      ? { kind, values: Object.fromEntries(entries.map(([key, entry]) => [key, String(entry)])) }
      : undefined;
  }
  if (kind === 'consent') return text === 'decline' ? { kind } : undefined;
  if (!text) return undefined;
  return kind === 'capture' ? { kind, address: text } : { kind: kind as 'wait' | 'submit' | 'keep', selector: text };
}

/** The texts that the steps type, which may name parameters and environment variables. */
export function typedTexts(steps: readonly BrowserStep[]): string[] {
  return steps.flatMap((step) => (step.kind === 'fill' ? Object.values(step.values) : []));
}
