// Searches for fields on changed pages, with every candidate labelled. A change is a real redesign, in either
// direction, a generated one, or a page of another site on the same topic. In some the field is gone.
import type { Features } from '../src/analysis/model.js';
import type { Example } from '../src/learn/example.js';
import { fingerprintOf, type Print } from '../src/learn/fingerprint/fingerprint.js';
import { findsOf, partsOf } from '../src/learn/fingerprint/parts.js';
import { valueProfileOf } from '../src/learn/fingerprint/values.js';
import { finishWrapper } from '../src/learn/finish.js';
import { learnPlan } from '../src/learn/learn.js';
import { printPlan } from '../src/learn/plan/print.js';
import { soughtOf, type Candidate, type Sought } from '../src/learn/relocate/candidates.js';
import { freeOptions, optionsIn } from '../src/learn/relocate/locate.js';
import { listOptionsOf, listsIn, recordsRead, usualFields, type ListOption } from '../src/learn/relocate/records.js';
import type { Footprint } from '../src/learn/relocate/rivals.js';
import { lettersOf, regionAt, viewOf, type PageRegion, type View } from '../src/learn/view.js';
import { parsePage } from '../src/page/page.js';
import { addToGroup, spread } from '../src/values/groups.js';
import { remember } from '../src/values/lazy.js';
import { shareOf } from '../src/values/statistics.js';
import { casesOf, foldOf } from './corpora.js';
import { FactSite, type Facts } from './generated-facts.js';
import { generatedPage } from './generated-lists.js';
import { chance, redesigned } from './generated-redesigns.js';
import {
  articleSites,
  detailSites,
  f1Of,
  labelledPage,
  openPage,
  productSites,
  recipeSites,
  testValuesOn,
  unlessRefused,
  wantedOn,
  type LabelledPage,
  type Labels,
  type RawPage,
  type Site,
} from './labelled-sites.js';

/** The search for one field. */
export interface Search {
  readonly field: string;
  readonly candidates: readonly { row: Float32Array; footprint: Footprint; isRight: boolean }[];
}

/** One changed page. For a list there are searches in each list that might be the records. */
export interface Change {
  readonly site: string;
  readonly group: string;
  readonly lists: readonly { searches: readonly Search[]; isRight: boolean }[];
  readonly options?: readonly ListOption[];
}

export interface Redesign {
  readonly id: string;
  readonly before: RawPage;
  readonly after: RawPage;
}

export const RIGHT_F1 = 0.9;
const MOST_FEATURES = 108;
/** The features' names, in the order of a row. */
export const columns = new Map<string, number>();

function rowOf(features: Features): Float32Array {
  const row = new Float32Array(MOST_FEATURES);
  for (const name in features) row[remember(columns, name, () => columns.size)] = Number(features[name]) || 0;
  if (columns.size > MOST_FEATURES) throw new Error('Raise MOST_FEATURES');
  return row;
}

/** The fingerprint of the wrapper that `learn` makes of some examples. */
function learnedFrom(examples: readonly Example[]): { fields: Sought[]; records?: Print } {
  const pages = examples.map(({ page }) => page);
  const wrapper = unlessRefused(() => finishWrapper(printPlan(learnPlan({ examples, nextPage: false })), pages));
  if (!wrapper) return { fields: [] };
  const { prints } = fingerprintOf(wrapper.extractor)!;
  const parts = partsOf(wrapper.extractor).map((part) => ({ part, print: prints.get(part.pattern.name)! }));
  return {
    fields: parts.flatMap(({ part, print }) => (part.kind === 'field' && print.place ? soughtOf(part, print) : [])),
    records: parts.find(({ part }) => part.kind === 'group')?.print,
  };
}

function fieldsOf(many: readonly string[], pages: readonly { view: View; labels: Labels }[]): Sought[] {
  const examples = pages.map(({ view, labels }) => {
    const shown = Object.entries(labels).filter(([field]) => wantedOn(view, field, labels)?.length);
    const record = Object.fromEntries(
      shown.map(([field, values]) => [field, many.includes(field) ? values : values[0]!]),
    );
    return { page: view.page, records: [record], isList: false };
  });
  return learnedFrom(examples).fields;
}

/** Most searches know where the other fields are, as the later ones of a repair do. */
function searchesIn(
  holders: readonly PageRegion[],
  fields: readonly Sought[],
  isRight: (field: Sought, candidate: Candidate) => boolean,
  seed: string,
): Search[] {
  const all = fields.map((sought) => {
    const options = optionsIn(holders, sought);
    return { sought, options, right: options.filter(({ candidate }) => isRight(sought, candidate)) };
  });
  return all.map(({ sought, options, right }) => {
    const claims = all
      .filter((other) => other.sought !== sought && chance(seed, sought.name, other.sought.name) < 0.75)
      .flatMap((other) => other.right.slice(0, 1).map(({ candidate }) => ({ sought: other.sought, candidate })));
    const free = freeOptions(sought, options, claims);
    return {
      field: sought.name,
      candidates: free.map(({ features, footprint, option }) => ({
        row: rowOf(features),
        footprint,
        isRight: right.includes(option),
      })),
    };
  });
}

function changeOf(site: string, group: string, fields: readonly Sought[], view: View, labels: Labels): Change {
  const wanted = new Map(fields.map(({ name }) => [name, testValuesOn(view, name, labels)]));
  const isRight = ({ name, many }: Sought, candidate: Candidate): boolean => {
    const [finds, values] = [findsOf(candidate).map((find) => ({ ...find, text: find.value })), wanted.get(name)!];
    return (many ? [values] : values.map((value) => [value])).some((some) => f1Of(finds, some) >= RIGHT_F1);
  };
  // Labels that the page does not show, as where a generated change has reordered a value's words, judge nothing.
  const judged = fields.filter(({ name, print }) => !print.rules && wanted.get(name) && wantedOn(view, name, labels));
  const searches = searchesIn([regionAt(view, 0)], judged, isRight, view.page.source + group);
  return { site, group, lists: [{ searches, isRight: true }] };
}

/** The same fields, as if their old values had been those of the new page. */
const withValues = (fields: readonly Sought[], labels: Labels): Sought[] =>
  fields.map((sought) => {
    const values = labels[sought.name]?.filter((value) => typeof value === 'string') ?? [];
    if (values.length === 0 || sought.print.type !== 'text') return sought;
    return { ...sought, print: { ...valueProfileOf([values]), place: sought.print.place } };
  });

/** A generated redesign of a page. In one of three a field is gone. */
function generatedChange(
  site: string,
  topic: string,
  fields: readonly Sought[],
  view: View,
  labels: Labels,
  seed: string,
): Change {
  const texts = Object.keys(labels).filter((name) => name !== 'published' && typeof labels[name]![0] === 'string');
  const gone = texts[Math.floor(chance(seed, 'gone') * 3 * texts.length)];
  if (gone === undefined) return changeOf(site, `${topic}, generated`, fields, redesigned(view, seed), labels);
  const changed = redesigned(view, seed, new Set(labels[gone]!.map(String).map(lettersOf).filter(Boolean)));
  const isGone = labels[gone]!.every((value) => !changed.letters.includes(lettersOf(String(value))));
  const rest = isGone ? fields : fields.filter(({ name }) => name !== gone);
  return changeOf(site, `${topic}, a field gone`, rest, changed, { ...labels, [gone]: [] });
}

const opened = (page: LabelledPage): { view: View; labels: Labels } => ({ view: openPage(page), labels: page.labels });

export const siteOfRedesign = ({ id }: Redesign): string => id.split('/')[0]!;

/** The fields that were learned on each fold's pages of real redesigns. They also serve for the other recipes. */
const recipeFields = new Map<number, Sought[][]>();

function realRedesigns(): Change[] {
  return casesOf<Redesign>('redesigns').flatMap((redesign) => {
    const site = siteOfRedesign(redesign);
    const pages = [redesign.before, redesign.after].map((page) => opened(labelledPage('redesigns', page)));
    return pages.map((from, at) => {
      const [{ view, labels }, fields] = [pages[1 - at]!, fieldsOf(['ingredients'], [from])];
      addToGroup(recipeFields, foldOf(site), fields);
      return changeOf(site, at === 0 ? 'redesigns' : 'redesigns, backwards', fields, view, labels);
    });
  });
}

/** Each recipe stands for a redesign of a page of another site. */
function otherRecipes(): Change[] {
  return recipeSites().flatMap(({ name, pages }) =>
    pages.slice(0, chance(name, 'both') < 0.3 ? 2 : 1).map((page) => {
      const sources = recipeFields.get(foldOf(name))!;
      const labels = { title: page.labels.name ?? [], ingredients: page.labels.ingredients ?? [] };
      const all = sources[Math.floor(chance(page.file) * sources.length)]!.filter(
        (field) => page.labels[field.name === 'title' ? 'name' : field.name],
      );
      const fields = chance(page.file, 'item') < 0.3 ? withValues(all, labels) : all;
      return changeOf(name, 'recipes, another site', fields, openPage(page), labels);
    }),
  );
}

/** Each site's first page stands for a redesign of the last site of its fold, and some are changed as well. */
function acrossSites(topic: string, sites: readonly Site[], generatedShare: number): Change[] {
  const lastFields = new Map<number, Sought[]>();
  return sites.flatMap(({ name, many, pages }) => {
    const own = opened(pages[0]!);
    const [theirs, fields] = [lastFields.get(foldOf(name)) ?? [], fieldsOf(many, [own])];
    if (fields.length > 0) lastFields.set(foldOf(name), fields);
    const isSameItem = chance(name, 'item') < 0.3;
    const across = isSameItem ? withValues(theirs, own.labels) : theirs;
    const changes = [changeOf(name, `${topic}, another site`, across, own.view, own.labels)];
    if (chance(name, 'generated') >= generatedShare) return changes;
    const { view, labels } = pages[1] ? opened(pages[1]) : own;
    if (pages[1] && chance(name, 'plain') < 0.3)
      changes.push(changeOf(name, `${topic}, unchanged`, fields, view, labels));
    return [...changes, generatedChange(name, topic, fields, view, labels, name)];
  });
}

/** The two sites of a topic share a fold, since each is a redesign of the other. */
function details(): Change[] {
  const sites = detailSites().map((site) => {
    const pages = site.pages.slice(0, 10).map(opened);
    return {
      ...site,
      pages,
      learned: [fieldsOf(site.many, pages.slice(0, 1)), fieldsOf(site.many, pages.slice(0, 3))],
    };
  });
  return sites.flatMap(({ name, topic, pages, learned }) => {
    const other = sites.find((site) => site.topic === topic && site.name !== name);
    return [0, 1, 3, 4, 5, 6, 7, 8, 9].flatMap((at) => {
      const [{ view, labels }, fields] = [pages[at]!, learned[at % 2]!];
      return [
        generatedChange(topic, 'details', fields, view, labels, name + at),
        ...(other && at >= 7 ? [changeOf(topic, 'details, another site', other.learned[at % 2]!, view, labels)] : []),
        ...(at === 3 || at === 4 ? [changeOf(topic, 'details, unchanged', fields, view, labels)] : []),
      ];
    });
  });
}

type Records = readonly Readonly<Record<string, string | null>>[];

function listChange(
  site: string,
  group: string,
  print: Print,
  fields: readonly Sought[],
  view: View,
  records: Records,
): Change {
  const holders = [regionAt(view, 0)];
  const values = new Map<string, string[]>();
  for (const record of records)
    for (const [field, value] of Object.entries(record)) if (value) addToGroup(values, field, lettersOf(value));
  const isRight = ({ name }: Sought, candidate: Candidate): boolean => {
    const [found, wanted] = [findsOf(candidate).map(({ value }) => lettersOf(value)), values.get(name) ?? []];
    const isFilled = found.length / candidate.length >= (0.7 * wanted.length) / records.length;
    const isVaried = new Set(found).size > 1 || new Set(wanted).size <= wanted.length / 2;
    return isFilled && isVaried && shareOf(found, (value) => wanted.includes(value)) >= 0.85;
  };
  const lists = listsIn(holders, print, fields);
  return {
    site,
    group,
    options: listOptionsOf(holders, print, lists),
    lists: lists.map((list) => {
      const searches = searchesIn(recordsRead(list), usualFields(fields), isRight, site + group);
      const hasFields = searches.every(
        ({ field, candidates }) => !values.has(field) || candidates.some((one) => one.isRight),
      );
      const counts = [list.records.length, records.length];
      return { searches, isRight: hasFields && Math.min(...counts) >= RIGHT_F1 * Math.max(...counts) };
    }),
  };
}

interface ListSite {
  readonly name: string;
  readonly topic: string;
  readonly open: () => { view: View; records: Records }[];
}

function listSites(): ListSite[] {
  type Case = { id: string; url?: string; pages: { page: string; records: Records }[] };
  const real = ['lists', 'catalogs'].flatMap((corpus) =>
    casesOf<Case>(corpus).map(({ id, url, pages }) => ({
      name: url ?? id,
      topic: corpus,
      open: () => pages.slice(0, 2).map(({ page, records }) => ({ view: openPage({ corpus, file: page }), records })),
    })),
  );
  const small = Array.from({ length: 60 }, (_, seed) => generatedPage(seed))
    .filter(({ name, records }) => name.endsWith('.html') && records.length > 2)
    .map(({ name, text, records }, at) => ({
      name: `generated-${at}`,
      topic: 'small lists',
      open: () => [
        {
          view: viewOf(parsePage(text, { source: name })),
          records: records.map((values) =>
            Object.fromEntries(values.slice(0, 3).map((value, at) => [`f${at}`, value])),
          ),
        },
      ],
    }));
  return [...real, ...small];
}

function lists(): Change[] {
  const earlier = new Map<string, { print: Print; fields: Sought[] }>();
  return listSites().flatMap(({ name, topic, open }) => {
    const pages = open();
    const [first, { view, records }] = [pages[0]!, pages.at(-1)!];
    const names = Object.keys(first.records[0]!);
    const examples = first.records.filter((record) => names.every((field) => record[field])).slice(0, 2);
    const { fields, records: print } = learnedFrom([{ page: first.view.page, records: examples, isList: true }]);
    if (!print?.place || fields.length === 0) return [];
    // Only the catalogs name their fields, so only they can stand in for each other.
    const key = topic === 'catalogs' ? `${foldOf(name)} ${names.toSorted().slice(0, 2).join()}` : name;
    const other = earlier.get(key);
    earlier.set(key, { print, fields });
    if (other && chance(name, 'across') < 0.7) {
      const shared = other.fields.filter((field) => names.includes(field.name));
      return listChange(name, `${topic}, another site`, other.print, shared, view, records);
    }
    // Without its old values, a fingerprint stands for one that was taken on another page of the list.
    const forgets = pages.length === 1 && chance(name, 'forgets') < 0.6;
    const altered = (sample: string): string =>
      sample
        .replace(/\d/g, (digit) => `${(Number(digit) * 7) % 10}`)
        .split(' ')
        .map((word) => (word.length > 4 ? word[0] + [...word.slice(1)].sort().join('') : word))
        .join(' ');
    const sought = fields.map((field) =>
      forgets ? { ...field, print: { ...field.print, samples: field.print.samples.map(altered) } } : field,
    );
    const gone = names[Math.floor(chance(name, 'gone') * 4 * names.length)];
    if (gone === undefined)
      return listChange(name, `${topic}, generated`, print, sought, redesigned(view, name), records);
    const dropped = new Set(records.map((record) => lettersOf(record[gone] ?? '')).filter(Boolean));
    const rest = records.map((record) => ({ ...record, [gone]: null }));
    return listChange(name, `${topic}, a field gone`, print, sought, redesigned(view, name, dropped), rest);
  });
}

/** Another item, or other rows, in another layout. On every other page one of the facts is gone. */
function facts(): Change[] {
  return Array.from({ length: 130 }, (_, at) => {
    const [name, isTable] = [`facts-${at}`, at % 3 === 0];
    const site = new FactSite(name);
    const sought = ['name', ...site.labels.slice(0, 2)];
    const gone = at % 2 === 0 ? site.labels[0] : undefined;
    const group = `small ${isTable ? 'tables' : 'pages'}, ${gone ? 'a field gone' : 'generated'}`;
    const parsed = (html: string): View => viewOf(parsePage(html, { source: `${name}.html` }));
    const only = (item: Facts, labels = sought): Facts =>
      Object.fromEntries(Object.entries(item).filter(([label]) => labels.includes(label)));
    const kept = ['name', ...site.labels].filter((label) => label !== gone);
    const itemsOf = (which: string): Facts[] => [...'123456'].map((row) => site.item(which + row));
    const [old, items] = [itemsOf('old'), itemsOf(at % 5 === 0 ? 'old' : 'new').map((item) => only(item, kept))];
    if (!isTable) {
      const labelsOf = (item: Facts): Labels =>
        Object.fromEntries(sought.map((label) => [label, item[label] ? [item[label]] : []]));
      const fields = fieldsOf([], [{ view: parsed(site.pageOf('old', old[0]!)), labels: labelsOf(old[0]!) }]);
      return changeOf(name, group, fields, parsed(site.pageOf('new', items[0]!)), labelsOf(items[0]!));
    }
    const { page } = parsed(site.tableOf('old', 'old', old));
    const { fields, records } = learnedFrom([
      { page, records: old.slice(0, 2).map((item) => only(item)), isList: true },
    ]);
    const view = parsed(site.tableOf(at % 4 < 2 ? 'old' : 'new', at % 4 === 0 ? 'old' : 'new', items));
    return records ? listChange(name, group, records, fields, view, items) : [];
  }).flat();
}

const isArticle = ({ topic, pages }: Site): boolean => topic === 'article' && 'authors' in pages[0]!.labels;

/** `otherRecipes` needs what `realRedesigns` has learned. */
const SOURCES = {
  realRedesigns,
  otherRecipes,
  recipes: () => acrossSites('recipes', spread(recipeSites(), 50), 0.7),
  details,
  articles: () => acrossSites('articles', spread(articleSites().filter(isArticle), 80), 0.4),
  products: () => acrossSites('products', productSites(), 0.5),
  lists,
  facts,
};

export const allChanges = (): Change[] => Object.values(SOURCES).flatMap((source) => source());
