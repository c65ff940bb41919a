// subsq: runs of siblings. Of the quadratically many runs, only those that could be maximal are ever tried.
import { NONE, type NodeId, type Tree } from '../../../page/tree.js';
import { compileElementPath, variablesOfContext } from '../matching/element-path.js';
import { Region } from '../matching/region.js';
import type { Condition, ElementPath, ExtractionAtom, Rule } from '../syntax/ast.js';
import { variablesOf } from './conditions.js';
import type { Frame, Goal, Rest, RuleContext } from './goal.js';

type SequenceAtom = Extract<ExtractionAtom, { kind: 'subsq' }>;

/** Conditions that look only at what comes before a run, or only after it, so that each end is tested once. */
export interface EndConditions {
  readonly before: readonly Condition[];
  readonly after: readonly Condition[];
}

export function endConditionsOf({ head, parent, conditions }: Rule, atom: SequenceAtom): EndConditions {
  const result = head.instance.text;
  const given = [head.parent.text, parent.parent.text, result];
  const namesOf = (condition: Condition): string[] => variablesOf(condition).map(({ text }) => text);
  const captured = [atom.path, atom.first, atom.last].flatMap((path) => (path ? variablesOfContext(path) : []));
  const tiedToAtom = [atom.from, ...captured].map(({ text }) => text).filter((name) => !given.includes(name));

  function on(side: 'before' | 'after'): Condition[] {
    const looksOneWay = (condition: Condition): boolean =>
      condition.kind === 'context' &&
      condition.side === side &&
      condition.target.text === result &&
      namesOf(condition).filter((name) => name === result).length === 1;
    const chosen = conditions.filter(looksOneWay).flatMap((seed) => {
      const group = new Set([seed]);
      for (const member of group) {
        const shared = namesOf(member).filter((name) => !given.includes(name));
        for (const other of conditions) if (namesOf(other).some((name) => shared.includes(name))) group.add(other);
      }
      const isSeparate = (member: Condition): boolean =>
        (looksOneWay(member) || !namesOf(member).includes(result)) &&
        !namesOf(member).some((name) => tiedToAtom.includes(name));
      return [...group].every(isSeparate) ? [...group] : [];
    });
    return [...new Set(chosen)];
  }
  return { before: on('before'), after: on('after') };
}

/** The members of `container` among `matches`, by their real parent, which differs where a `tbody` is looked through. */
function membersByParent(container: Region, matches: readonly Region[]): Map<NodeId, Region[]> {
  const { tree } = container.scope.page;
  const groups = new Map<NodeId, Region[]>();
  for (const match of matches) {
    if (match.kind !== 'node' || match.first < container.innerStart || match.first >= container.end) continue;
    const parent = tree.parent[match.first]!;
    let above = parent;
    while (above >= container.innerStart && tree.isTransparent(above)) above = tree.parent[above]!;
    if (above >= container.innerStart) continue;
    if (groups.has(parent)) groups.get(parent)!.push(match);
    else groups.set(parent, [match]);
  }
  return groups;
}

function lastMemberBefore(tree: Tree, first: NodeId, end: NodeId): NodeId {
  let last = first;
  for (let node = first; node !== NONE && node < end; node = tree.nextSibling[node]!) {
    if (tree.isSelectable(node)) last = node;
  }
  return last;
}

export function sequenceGoal(
  context: RuleContext,
  atom: SequenceAtom,
  ends: EndConditions,
  compileConditions: (conditions: readonly Condition[]) => Rest,
): Goal {
  const runOf = ({ scope, first }: Region, last: NodeId): Region => new Region('run', scope, first, last);
  const compilePath = (path: ElementPath): ReturnType<typeof compileElementPath> =>
    compileElementPath(path, context, context.addCheck);

  function compile(): (rest: Rest) => Rest {
    const read = context.reader(atom.from);
    const bindRun = context.binder(atom.to);
    const [findContainers, findFirsts] = [compilePath(atom.path), compilePath(atom.first)];
    const canStart = compileConditions(ends.before);
    const findLasts = atom.last && compilePath(atom.last);
    const canEnd = compileConditions(ends.after);
    const capturesOf = (path?: ElementPath): ReturnType<RuleContext['matchBinder']> =>
      context.matchBinder(undefined, path ? variablesOfContext(path) : []);
    const [bindContainer, bindFirst, bindLast] = [capturesOf(atom.path), capturesOf(atom.first), capturesOf(atom.last)];

    function tryOpenRuns(frame: Frame, container: Region, firsts: readonly Region[], rest: Rest): void {
      firsts.forEach((first, index) => {
        const last = lastMemberBefore(first.scope.page.tree, first.first, firsts[index + 1]?.first ?? container.end);
        if (bindRun(frame, runOf(first, last)) && canStart(frame) && canEnd(frame) && bindFirst(frame, first))
          rest(frame);
      });
    }

    function tryClosedRuns(frame: Frame, firsts: readonly Region[], lasts: readonly Region[], rest: Rest): void {
      const passing = (members: readonly Region[], holds: Rest): Region[] =>
        members.filter((member) => bindRun(frame, runOf(member, member.first)) && holds(frame));
      const [starts, endings] = [passing(firsts, canStart), passing(lasts, canEnd)];
      // A later run that ends no further than an earlier one lies inside it.
      let furthest = -1;
      for (const first of starts) {
        for (let index = endings.length - 1; index > furthest && endings[index]!.first >= first.first; index--) {
          const last = endings[index]!;
          if (
            bindRun(frame, runOf(first, last.first)) &&
            bindFirst(frame, first) &&
            bindLast(frame, last) &&
            rest(frame)
          )
            furthest = index;
        }
      }
    }

    return (rest) => (frame) => {
      const foundEarlier = frame.found.length;
      for (const container of findContainers(read(frame), frame.counts)) {
        if (!bindContainer(frame, container)) continue;
        const lasts = findLasts && membersByParent(container, findLasts(container, frame.counts));
        for (const [parent, firsts] of membersByParent(container, findFirsts(container, frame.counts))) {
          if (lasts) tryClosedRuns(frame, firsts, lasts.get(parent) ?? [], rest);
          else tryOpenRuns(frame, container, firsts, rest);
        }
      }
      return frame.found.length > foundEarlier;
    };
  }

  return { span: atom, failure: 'finds no run of children', missing: () => context.firstUnbound(atom.from), compile };
}
