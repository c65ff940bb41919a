// getDocument and submit. They only make requests: the pages are fetched, and evaluated, by whoever runs the wrapper.
import { continuedRequest } from '../../../fetch/continuation.js';
import { formRequest } from '../../../fetch/form.js';
import { isContinuation, type PageRequest } from '../../../fetch/request.js';
import { fillRequest, placeholdersOf } from '../../../fetch/template.js';
import { addressOf, resolveAddress } from '../../../page/address.js';
import { problemOf, UsageError, WrapsmithError } from '../../../syntax/problem.js';
import { errorAt } from '../../../syntax/source.js';
import { suggest } from '../../../syntax/suggest.js';
import type { Region } from '../matching/region.js';
import type { ExtractionAtom, Span } from '../syntax/ast.js';
import { searchGoal, type Frame, type Goal, type ProgramContext, type RuleContext } from './goal.js';

type RequestAtom = Extract<ExtractionAtom, { kind: 'getDocument' | 'submit' }>;
type LookUp = (name: string) => string | undefined;

const UNFETCHABLE = /^(?:javascript|mailto|tel|sms|data|about|blob):/i;

/** The absolute address that a region stands for. */
export function addressIn(region: Region): string | undefined {
  const { page } = region.scope;
  if (region.hasNodes) return addressOf(page, region.first);
  return region.text.trim() === '' ? undefined : resolveAddress(page, region.text);
}

export function checkParameters(
  { source, parameters }: ProgramContext,
  names: readonly string[],
  { start }: Span,
): void {
  const unknown = names.find((name) => !parameters.has(name));
  if (unknown === undefined) return;
  const remedy = parameters.size > 0 ? suggest(unknown, parameters.keys()) : `Declare it with @param ${unknown}`;
  throw errorAt(source, start, 'unknown-parameter', `there is no parameter {${unknown}}`, remedy);
}

function requestOf(atom: RequestAtom, from: Region, lookUp: LookUp): PageRequest | undefined {
  const { page } = from.scope;
  if (atom.kind === 'submit')
    return from.kind === 'node' ? formRequest(page, from.first, atom.values, lookUp) : undefined;
  if (atom.request && isContinuation(atom.request)) return continuedRequest(page, atom.request, lookUp);
  // JSON may say `"next": false`.
  if (page.tree.kind === 'json' && from.text === 'false') return undefined;
  if (atom.request?.url !== undefined) return fillRequest(atom.request, lookUp, page.baseUrl);
  const url = addressIn(from);
  if (url === undefined || UNFETCHABLE.test(url)) return undefined;
  return atom.request ? fillRequest(atom.request, lookUp, url) : { url };
}

export function requestGoal(context: RuleContext, atom: RequestAtom): Goal {
  const names = placeholdersOf({ body: atom.kind === 'submit' ? atom.values : atom.request }).filter(
    (name) => !context.program.parameters.has(name),
  );
  const variables = names.filter((name) => /^\p{Lu}/u.test(name)).map((text) => ({ ...atom, text }));
  checkParameters(
    context.program,
    names.filter((name) => !/^\p{Lu}/u.test(name)),
    atom,
  );

  const goal = searchGoal(context, atom, [], () => {
    const readers = new Map(variables.map((variable) => [variable.text, context.reader(variable)]));
    return (from: Region, frame: Frame) => {
      // An empty cursor means that there is no further page.
      if ([...readers.values()].some((read) => read(frame).text === '')) return [];
      try {
        const request = requestOf(atom, from, (name) => readers.get(name)?.(frame).text ?? frame.base.parameters(name));
        return request ? [from.link(request)] : [];
      } catch (error) {
        if (!(error instanceof WrapsmithError) || error instanceof UsageError) throw error;
        frame.base.warn(from, problemOf(error));
        return [];
      }
    };
  });
  return {
    ...goal,
    failure: 'finds no address to load',
    missing: () => goal.missing() ?? context.firstUnbound(...variables),
  };
}
