// Regular expressions in which \var[Y] captures what the rule's concept on Y recognises.
import type { Place } from '../../../syntax/problem.js';
import { compileRegex } from '../../../syntax/regex.js';
import type { Variable, Word } from '../syntax/ast.js';
import { countNonBlank, type Region } from './region.js';

/** A `\var`, an escape, a character class or the opening of a capture group. */
const TOKEN = /\\var\[(\p{Lu}[\p{L}\p{N}_]*)\]|\\(\d+)|\\.|\[(?:[^\]\\]|\\.)*\]|(\((?!\?)|\(\?<(?![=!]))/gsu;

export interface RegexEnvironment {
  /** The expression for what a variable may match, if the rule has a concept on it. */
  conceptSource(variable: string): string | undefined;
  placeOf(word: Word): Place;
}

interface TextPattern {
  readonly regex: RegExp;
  readonly variableGroups: readonly number[];
  /** The first group that the author wrote, or 0 for the whole match. */
  readonly valueGroup: number;
}

export function variablesIn(word: Word): Variable[] {
  const names = new Set([...word.text.matchAll(TOKEN)].flatMap((token) => token[1] ?? []));
  return [...names].map((text) => ({ ...word, text }));
}

function compilePattern(word: Word, environment: RegexEnvironment, whole: boolean): TextPattern {
  const variableGroups = new Map<string, number>();
  const writtenGroups: number[] = [];
  const expanded = word.text.replace(TOKEN, (token, variable?: string, reference?: string, opening?: string) => {
    const nextGroup = variableGroups.size + writtenGroups.length + 1;
    if (opening) writtenGroups.push(nextGroup);
    if (reference) return `\\${writtenGroups[Number(reference) - 1] ?? reference}`;
    if (!variable) return token;
    if (variableGroups.has(variable)) return `(?:\\${variableGroups.get(variable)})`;
    variableGroups.set(variable, nextGroup);
    return `(${environment.conceptSource(variable) ?? '.+'})`;
  });
  const flags = (whole ? '' : 'g') + (variableGroups.size + writtenGroups.length > 0 ? 'd' : '');
  return {
    regex: compileRegex(expanded, { flags, whole, at: () => environment.placeOf(word) }),
    variableGroups: [...variableGroups.values()],
    valueGroup: writtenGroups[0] ?? 0,
  };
}

/** A group of a match that starts `skipped` non-blank characters into `within`. */
function groupOf(within: Region, match: RegExpExecArray, group: number, skipped: number): Region {
  const start = match.indices?.[group]?.[0] ?? match.index;
  return within.slice(match[group]?.trim() ?? '', skipped + countNonBlank(match.input, match.index, start));
}

/** Compiles a test of a region's whole text, which gives the captures if it holds. */
export function compileWholeMatch(word: Word, environment: RegexEnvironment): (region: Region) => Region[] | undefined {
  const { regex, variableGroups } = compilePattern(word, environment, true);
  return (region) => {
    const match = regex.exec(region.text);
    return match ? variableGroups.map((group) => groupOf(region, match, group, 0)) : undefined;
  };
}

/** Compiles a search for the matches in a region's text, or with `byGroup` for the first group of each. */
export function compileTextSearch(
  word: Word,
  environment: RegexEnvironment,
  byGroup: boolean,
): (within: Region) => Region[] {
  const { regex, variableGroups, valueGroup } = compilePattern(word, environment, false);
  return (within) => {
    const found: Region[] = [];
    let [index, skipped] = [0, 0];
    for (const match of within.text.matchAll(regex)) {
      skipped += countNonBlank(match.input, index, match.index);
      index = match.index;
      const region = groupOf(within, match, byGroup ? valueGroup : 0, skipped);
      if (region.text === '') continue;
      if (variableGroups.length > 0)
        region.captures = variableGroups.map((group) => groupOf(within, match, group, skipped));
      found.push(region);
    }
    return found;
  };
}
