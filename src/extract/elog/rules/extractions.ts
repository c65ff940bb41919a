import { embeddedJson } from '../../../page/json/embedded.js';
import { mainContent } from '../../../analysis/content.js';
import type { InstanceBase } from '../instance-base.js';
import { compileAttribute, compileElementPath, variablesOfContext } from '../matching/element-path.js';
import type { Region } from '../matching/region.js';
import { compileTextSearch, variablesIn } from '../matching/text-pattern.js';
import type { ExtractionAtom } from '../syntax/ast.js';
import { searchGoal, type Goal, type RuleContext } from './goal.js';
import { requestGoal } from './requests.js';

export function extractionGoal(context: RuleContext, atom: Exclude<ExtractionAtom, { kind: 'subsq' }>): Goal {
  switch (atom.kind) {
    case 'subelem':
      return searchGoal(context, atom, variablesOfContext(atom.path), () => {
        const find = compileElementPath(atom.path, context, context.addCheck);
        return (from, frame) => find(from, frame.counts);
      });
    case 'subtext':
      return searchGoal(context, atom, variablesIn(atom.regex), () => compileTextSearch(atom.regex, context, true));
    case 'subatt':
      return searchGoal(context, atom, [], () => {
        const attributeOf = compileAttribute(atom.attribute.text);
        return (from) => {
          const attribute = attributeOf(from);
          return attribute ? [attribute] : [];
        };
      });
    case 'subjson':
      return searchGoal(context, atom, [], () => {
        const find = atom.path && compileElementPath(atom.path, context, context.addCheck);
        return (from, { counts, base }) =>
          (find ? find(from, counts) : [from]).flatMap((host) => jsonIn(host, atom.after, base));
      });
    case 'maincontent':
      return searchGoal(
        context,
        atom,
        [],
        () =>
          (from, { base }) =>
            articleIn(from, base),
      );
    case 'address':
      return searchGoal(context, atom, [], () => (from, { base: { page } }) => [
        from.computed(page.url === undefined || page.url.startsWith('file:') ? page.source : page.url),
      ]);
    case 'getDocument':
    case 'submit':
      return requestGoal(context, atom);
  }
}

/** A script's text with its line breaks, which end its comments. */
function sourceTextOf(region: Region): string {
  if (!region.hasNodes) return region.text;
  let text = '';
  for (let node = region.first; node < region.end; node++) text += region.scope.page.tree.data(node);
  return text;
}

function jsonIn(host: Region, after: string | undefined, base: InstanceBase): Region[] {
  const isJsonAlready = host.kind === 'node' && host.first === 0 && host.scope.page.tree.kind === 'json';
  if (isJsonAlready) return [host];
  return base.treesFrom(host, `json ${after ?? ''}`, () => {
    const { trees, problems } = embeddedJson(sourceTextOf(host), after);
    for (const problem of problems) base.warn(host, problem);
    return trees;
  });
}

function articleIn(host: Region, base: InstanceBase): Region[] {
  if (host.kind !== 'node') return [];
  // An article is its own main content, so that a recursive rule ends.
  if (host.first === 0 && host.scope.host) return [host];
  return base.treesFrom(host, 'article', () => {
    const article = mainContent(host.scope.page.tree, host.first);
    return article ? [article] : [];
  });
}
