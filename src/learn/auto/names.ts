// Names the columns of a list. The parts that most records have, such as a title or an author, are looked for first.
import { markupNamesOf } from '../../analysis/markup-names.js';
import { HEADINGS, Tag } from '../../page/tags.js';
import type { NodeId } from '../../page/tree.js';
import { spread } from '../../values/groups.js';
import { mean, shareOf } from '../../values/statistics.js';
import { regionHolds, type PageRegion } from '../view.js';
import {
  agreedName,
  captionName,
  classWordName,
  columnName,
  labelName,
  nounName,
  propertyName,
  tooltipName,
} from './markup-name.js';
import {
  formOfSlot,
  holdsMostly,
  isControl,
  isList,
  isWithin,
  liesIn,
  recordCountOf,
  textsOf,
  wrappersOf,
  type Slot,
} from './slot.js';

export interface Naming {
  readonly name: string;
  /** Whether it is a part that most records have, has a name from the page, or is known by nothing but its form. */
  readonly basis: 'role' | 'page' | 'form';
}

const PROFILE_LINK =
  /(?:^|[/.?&])(?:authors?|members?|users?|u|profiles?|people|memberlist|contributors?)(?:[/.=?]|$)|\/[~@]/i;
const AUTHOR_NAME = /\b(?:author|user ?name|byline|poster|nick(?:name)?)\b/;
const TITLE_NAME = /\b(?:title|name|headline|hed|heading)\b/;
const POST_NAME = /\b(?:post|comment|message|reply|answer|review)s?\b/;
const BODY_NOUNS = /^(?:summary|excerpt|teaser|snippet|abstract|description|comment|review)$/;
const TITLE_NOUNS = /^(?:name|headline|address|question|model)$/;
const LEAST_BODY_LENGTH = 50;
const LONGEST_AUTHOR = 40;
/** A text that fewer records have is a badge or a note, even if it comes first. */
const LEAST_TITLE_FILL = 0.8;

/** Texts that say what they are. */
const FORMS: readonly (readonly [RegExp, string])[] = [
  [/^#\d+$|^\d+\.$/, 'number'],
  [/\d(?:\.\d)? ?(?:out of|\/) ?(?:5|10)\b|^[\d.]+ stars?$/i, 'rating'],
  [/\d ?% off|^-\d+ ?%$|\bsave\b.*\d/i, 'discount'],
  [/^\([\d.,]+k?\)$/i, 'count'],
  [/^by \p{Lu}/iu, 'author'],
];

const formName = agreedName(({ view }, node) => FORMS.find(([pattern]) => pattern.test(view.text(node)))?.[1]);
const unitName = agreedName(({ view }, node) => /^[\d.,]+k? (\p{L}{3,}(?: \p{Ll}{3,})?)$/iu.exec(view.text(node))?.[1]);
/** The words that lead a date, as in "Joined May 2019". */
const leadName = agreedName(({ view }, node) => /^\p{L}+ed(?: on)?(?= )/u.exec(view.text(node))?.[0]);

/** What the search for roles knows of a column. */
interface Profile {
  readonly slot: Slot;
  /** The name that a header or a label gives it. No guess overrides that. */
  readonly stated?: string;
  readonly noun?: string;
  readonly isText: boolean;
  readonly isDate: boolean;
  readonly length: number;
  readonly fill: number;
  readonly variety: number;
  readonly isControl: boolean;
  /** Whether most of its nodes pass a test, or an element close around them does. */
  within(test: (node: NodeId) => boolean): boolean;
  isCalled(names: RegExp): boolean;
}

function profileOf(records: readonly PageRegion[], slot: Slot): Profile {
  const { view } = records[0]!;
  const [texts, form] = [textsOf(view, slot), formOfSlot(view, slot)];
  const sample = spread(slot.spots, 9).map(({ record, node }) => {
    const region = records[record]!;
    const isClose = (one: NodeId): boolean =>
      regionHolds(region, one) &&
      (one !== region.first || Boolean(region.isRun)) &&
      view.length(one) < 2 * view.length(node) + 8;
    return [...new Set([...wrappersOf(region, node).slice(0, 1), ...view.ancestors(node).filter(isClose)])];
  });
  const within = (test: (node: NodeId) => boolean): boolean => shareOf(sample, (nodes) => nodes.some(test)) > 0.5;
  const isTitled =
    isWithin(records, slot, HEADINGS) &&
    holdsMostly(texts, (text) => /\p{L}{3}.* .*\p{L}{3}/u.test(text)) &&
    form !== 'date';
  const isDate =
    !slot.isProse &&
    (form === 'date' || within((node) => view.tree.name(node) === 'time')) &&
    holdsMostly(texts, ({ length }) => length < LEAST_BODY_LENGTH);
  return {
    slot,
    stated: slot.name ?? columnName(records, slot) ?? (slot.isProse ? undefined : labelName(records, slot)),
    noun: propertyName(records, slot) ?? nounName(records, slot),
    isText: !isDate && !isList(slot) && (form === 'words' || form === 'sentence' || Boolean(slot.isProse) || isTitled),
    isDate,
    length: mean(texts.map(({ length }) => length)),
    fill: recordCountOf(slot.spots) / records.length,
    variety: new Set(texts).size / texts.length,
    isControl: isControl(records, slot),
    within,
    isCalled: (names) =>
      within((node) =>
        markupNamesOf(view.tree)
          .of(node)
          .some((name) => names.test(name)),
      ),
  };
}

/** The column with the most evidence for a role, if any has some. Of equals, the first. */
function bestFor(profiles: readonly Profile[], evidenceOf: (profile: Profile) => number | false): Profile | undefined {
  const evidence = profiles.map((profile) => (evidenceOf(profile) || 0) * (profile.isControl ? 0.5 : 1));
  const most = Math.max(0, ...evidence);
  return most > 0 ? profiles[evidence.indexOf(most)] : undefined;
}

const count = (...facts: boolean[]): number => facts.filter(Boolean).length;

/** Finds the title, the author, the date and the body. In a thread the body is what a record is, and there is no title. */
function rolesOf(
  records: readonly PageRegion[],
  profiles: readonly Profile[],
): { roles: Map<Profile, string>; isThread: boolean } {
  const { view, first } = records[0]!;
  const { tree } = view;
  const roles = new Map<Profile, string>();
  const open = (): Profile[] => profiles.filter((profile) => !profile.stated && !roles.has(profile));
  const free = (): Profile[] => open().filter(({ slot }) => !slot.isRemainder);
  const give = (profile: Profile | undefined, name: string): unknown => profile && roles.set(profile, name);
  const isHeading = (node: NodeId): boolean => HEADINGS.has(tree.tag[node]!);
  const isLink = (node: NodeId): boolean => tree.tag[node] === Tag.A;
  const isProfileLink = (node: NodeId): boolean =>
    isLink(node) && PROFILE_LINK.test(tree.attribute(node, 'href') ?? '');

  const author = bestFor(free(), (one) => {
    const followsBy = holdsMostly(one.slot.spots, ({ node }) => /^(?:\p{L}+ )?by$/iu.test(view.label(node)));
    const isNamedOtherwise = one.noun !== undefined && !/name|author|user|byline/.test(one.noun);
    const evidence = count(one.within(isProfileLink), one.isCalled(AUTHOR_NAME), followsBy);
    return (
      one.isText &&
      one.length < LONGEST_AUTHOR &&
      !isNamedOtherwise &&
      evidence > 0 &&
      (evidence + one.variety) * one.fill
    );
  });
  const isPost = markupNamesOf(tree)
    .of(first)
    .some((name) => POST_NAME.test(name));
  const title = bestFor(free(), (one) => {
    if (!one.isText || one.slot.isProse || one.fill < LEAST_TITLE_FILL || one.variety < 0.5 || one === author)
      return false;
    const isNamedOtherwise = one.noun !== undefined && !TITLE_NAME.test(one.noun) && !TITLE_NOUNS.test(one.noun);
    const evidence = count(
      one.within(isHeading),
      one.within(isHeading),
      one.within(isLink),
      one.isCalled(TITLE_NAME),
      one.length > 15,
    );
    return (
      1 +
      evidence +
      2 * count(one.variety > 0.9) -
      2 * count(isNamedOtherwise) -
      count(one.length > 100, one.length > 160, one.length < 8, one.length < 8)
    );
  });
  const body = bestFor(
    free(),
    (one) =>
      one.isText &&
      (one !== title || !(one.within(isHeading) || one.within(isLink) || one.isCalled(TITLE_NAME))) &&
      (Boolean(one.slot.isProse) || one.length > LEAST_BODY_LENGTH) &&
      one.length * one.fill * one.variety * (BODY_NOUNS.test(one.noun ?? '') ? 3 : 1),
  );
  const hasTitle =
    title !== undefined &&
    title !== body &&
    (title.length > 20 || (author === undefined && title.variety === 1 && title.within(isHeading))) &&
    (title.within(isHeading) || (title.within(isLink) && profiles.indexOf(title) < profiles.indexOf(body ?? title)));
  const isThread =
    body !== undefined &&
    !hasTitle &&
    (author !== undefined || (Boolean(body.slot.isProse) && (isPost || profiles.some(({ isDate }) => isDate))));
  give(body, isThread ? 'text' : BODY_NOUNS.test(body?.noun ?? '') ? body!.noun! : 'description');
  if (isThread) {
    give(
      author ??
        bestFor(
          open(),
          (one) => one.isText && one.length < LONGEST_AUTHOR && one.fill >= LEAST_TITLE_FILL && one.variety,
        ),
      'author',
    );
  } else {
    // In a list of people, the link to a profile is the record's name.
    const name = title === body || (!title?.within(isHeading) && author?.within(isHeading)) ? undefined : title;
    give(author, name ? 'author' : (author?.noun ?? 'name'));
    if (name && !profiles.some(({ stated }) => stated === 'title' || stated === 'name'))
      give(
        name,
        name.noun !== undefined && (TITLE_NOUNS.test(name.noun) || !(name.within(isHeading) || name.within(isLink)))
          ? name.noun
          : 'title',
      );
  }
  give(
    bestFor(
      free(),
      (one) =>
        one.isDate &&
        !/^(?!posted|published|answered|asked)./.test(leadName(records, one.slot) ?? '') &&
        one.fill *
          (1 +
            one.variety +
            count(
              one.within(isLink),
              one.within((node) => tree.name(node) === 'time'),
            )),
    ),
    'date',
  );
  return { roles, isThread };
}

function namingOf(records: readonly PageRegion[], profile: Profile, taken: ReadonlySet<string>): Naming {
  const { slot, stated, noun, isDate, fill, variety } = profile;
  const form = formOfSlot(records[0]!.view, slot);
  const isFigure = form === 'number' || form === 'price';
  const name =
    stated ??
    (isDate ? leadName(records, slot) : undefined) ??
    (noun === undefined || /^(?:count|number|size|title|name|badge)$/.test(noun)
      ? (unitName(records, slot) ?? formName(records, slot))
      : undefined) ??
    (form === 'price' && !noun?.includes('price') ? 'price' : undefined) ??
    (isFigure ? (captionName(records, slot) ?? tooltipName(records, slot)) : undefined) ??
    (noun === undefined || taken.has(noun) || (isFigure && /^(?:title|name|author|description)$/.test(noun))
      ? undefined
      : noun);
  if (name !== undefined) return { name, basis: 'page' };
  const isBadge = form === 'words' && fill < LEAST_TITLE_FILL && variety <= 0.5 && !isList(slot);
  const isYear = holdsMostly(textsOf(records[0]!.view, slot), (text) => /^(?:19|20)\d\d$/.test(text));
  const word = classWordName(records, slot);
  const guess = isYear
    ? 'year'
    : ((word === noun ? undefined : word) ??
      (isDate ? 'date' : isBadge ? 'badge' : form === 'number' ? 'number' : 'text'));
  return { name: guess, basis: 'form' };
}

/** A name for each slot of text. Two may get the same. */
export function namesOfTexts(
  records: readonly PageRegion[],
  slots: readonly Slot[],
): { names: Map<Slot, Naming>; isThread: boolean } {
  const { view } = records[0]!;
  const profiles = slots.map((slot) => profileOf(records, slot));
  // A line such as "by Ann Lee" is named after what it holds.
  const innerOf = ({ slot }: Profile): Profile[] =>
    slot.isProse
      ? []
      : profiles.filter(
          (other) =>
            other.slot !== slot && !other.slot.isRemainder && other.fill > 0.5 && liesIn(view, other.slot, slot),
        );
  const isLine = (profile: Profile): boolean =>
    innerOf(profile).some(({ length }) => 3 * length > profile.length) && !profile.stated;
  const lines = profiles.filter(
    (profile) => isLine(profile) && !profile.within((node) => HEADINGS.has(view.tree.tag[node]!)),
  );
  const { roles, isThread } = rolesOf(
    records,
    profiles.filter((profile) => !lines.includes(profile)),
  );
  const names = new Map<Slot, Naming>(
    profiles.map((profile) => [
      profile.slot,
      roles.has(profile)
        ? { name: roles.get(profile)!, basis: 'role' }
        : namingOf(records, profile, new Set(roles.values())),
    ]),
  );
  for (const line of lines) {
    const inner = innerOf(line).map(({ slot }) => names.get(slot)!.name);
    names.set(line.slot, { name: inner.includes('author') ? 'byline' : 'details', basis: 'form' });
  }
  return { names, isThread };
}
