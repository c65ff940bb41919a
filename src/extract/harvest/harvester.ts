// From pages to the values chosen on them. It takes two steps, since the pages of a site are judged together.
import type { Page } from '../../page/page.js';
import type { LocaleHints } from '../../values/locale.js';
import { gather, type Gathering } from './candidates.js';
import { choose, type Choice } from './choose.js';
import { classify, type Verdict } from './classify.js';
import type { Candidate } from './fit.js';
import { itemsOf } from './items.js';
import { placed } from './placement.js';
import type { HarvestRequest } from './request/request.js';
import type { Target } from './request/targets.js';
import { Templates, type Subject, type Template } from './template.js';

export const DEFAULT_CONFIDENCE = 0.3;
export const DEFAULT_RELEVANCE = 0.25;

export interface HarvesterOptions {
  readonly locale?: string;
  /** A value with less confidence is left out. By default 0.3. */
  readonly confidence?: number;
  /** The share of the fields that a page must show. By default 0.25. */
  readonly relevance?: number;
}

/** What one page shows, before it is compared with others. */
export interface Examined {
  readonly gathering: Gathering;
  readonly template: Template;
  /** The candidates of each item of a list, or else those of the page's one subject. */
  readonly items?: readonly (readonly Candidate[])[];
  readonly own: Subject;
}

export interface Finding {
  readonly accepted: ReadonlyMap<Target, Choice>;
  /** The best values of the fields that were left empty. */
  readonly doubted: ReadonlyMap<Target, Choice>;
}

export interface PageFindings extends Verdict {
  readonly page: Page;
  readonly hints: LocaleHints;
  /** The same for pages that are built alike. */
  readonly template: object;
  readonly isList: boolean;
  /** One for each record. */
  readonly findings: readonly Finding[];
}

/** A date with nothing but its shape to go by fills only the field that it suits best. */
function losesDateTo({ candidates, score }: Choice, other: Choice): boolean {
  const isBareDate = candidates.every(({ target, family }) => target.kind === 'date' && family === 'shape');
  const { node, key } = candidates[0]!;
  return (
    isBareDate && other.score > score && other.candidates.some((rival) => rival.node === node && rival.key === key)
  );
}

export class Harvester {
  private readonly templates = new Templates();

  constructor(
    readonly request: HarvestRequest,
    private readonly options: HarvesterOptions = {},
  ) {}

  examine(page: Page): Examined {
    const gathering = gather(page, this.request, this.options.locale);
    const items = itemsOf(gathering);
    return {
      gathering,
      items,
      own: { search: gathering.search, candidates: items ? [] : placed(gathering.search, gathering.candidates) },
      template: this.templates.of(page),
    };
  }

  /** Chooses the values of each page, in the light of these pages and of those before them. */
  conclude(pages: readonly Examined[]): PageFindings[] {
    const weighed = new Map<Subject, Candidate[]>();
    for (const template of new Set(pages.map((page) => page.template))) {
      const subjects = pages.filter((page) => page.template === template && !page.items).map(({ own }) => own);
      for (const [index, candidates] of template.weigh(subjects).entries()) weighed.set(subjects[index]!, candidates);
    }
    return pages.map(({ gathering, items, own, template }) => {
      const all = (items ?? [weighed.get(own)!]).map((candidates) => this.findingOf(candidates));
      const choices = all.flatMap(({ accepted }) => [...accepted.values()]);
      const verdict = classify(gathering, choices, this.options.relevance ?? DEFAULT_RELEVANCE);
      const { page, hints } = gathering.search;
      const findings = verdict.isRelevant ? all.filter(({ accepted }) => accepted.size > 0) : [];
      return { ...verdict, page, hints, template, isList: items !== undefined, findings };
    });
  }

  private findingOf(candidates: readonly Candidate[]): Finding {
    const choices = [...choose(candidates)];
    const isSure = ([, choice]: [Target, Choice]): boolean =>
      choice.confidence >= (this.options.confidence ?? DEFAULT_CONFIDENCE) &&
      !choices.some(([, other]) => losesDateTo(choice, other));
    return { accepted: new Map(choices.filter(isSure)), doubted: new Map(choices.filter((choice) => !isSure(choice))) };
  }
}
