// What speaks for a text as the name of a page's subject, or of an item in a list.
import type { FeatureParts } from '../../../analysis/model.js';
import { NONE } from '../../../page/tree.js';
import { fold } from '../../../values/fold.js';
import { remember } from '../../../values/lazy.js';
import { countsOf } from '../../../values/statistics.js';
import { titleParts, type Candidate, type PageContext } from '../candidate.js';
import { headingRank } from '../finders/members.js';
import { holdsWords, indexOfWords } from '../request/phrases.js';
import { placeFeatures, sourceFeatures, textFeatures, type Focus } from './place.js';

const FAR = 100;
const NO_HEADING = 7;
const CODE = /^(?=\S*\d)(?:[\d./-]{5,}$|(?=\S*\p{Lu})[\p{Lu}\d./-]{3,}(?: \S+)?$)/u;

type Echo = Record<'share' | 'cover' | 'start' | 'part' | 'end', number>;

interface Title {
  readonly title: string;
  readonly titled: readonly string[];
  readonly parts: readonly string[];
}

function titleOf(written = ''): Title {
  const title = fold(written);
  return { title, titled: title.split(' '), parts: titleParts(written).map(fold) };
}

const NO_TITLE = titleOf();

/** How a text's words stand to those of a title. */
function echoOf(words: string, own: readonly string[], { title, titled, parts }: Title): Echo {
  const shared = own.filter((word) => titled.includes(word)).length;
  const at = indexOfWords(title, words);
  const part = parts.find((each) => holdsWords(each, words));
  return {
    share: shared / own.length,
    cover: Math.min(1, shared / titled.length),
    start: Number(at === 0 || (title !== '' && words.startsWith(title))),
    part: part ? words.length / part.length : 0,
    end: Number(at > 0 && parts.length > 1 && holdsWords(parts.at(-1)!, words)),
  };
}

/** `facts` are the runs at which other fields' values are labelled or named, in order. */
export function nameFeatures(
  context: PageContext,
  candidates: readonly Candidate[],
  focus: Focus,
  facts: readonly number[],
): FeatureParts[] {
  const { index, tree, request, title, foldedTitle, sharedTitle, addresses } = context;
  const { item } = focus;
  const slug = item ? [] : fold(addresses[0]?.replace(/^\w+:\/\/[^/]*/, '') ?? '').split(' ');
  const ranks = candidates.map(({ span }) => (span ? Math.min(NO_HEADING, headingRank(index, span.from)) : NO_HEADING));
  const headings = candidates.flatMap(({ key, span, source }, at) =>
    source === 'heading' && ranks[at]! < NO_HEADING ? { key, from: span!.from, rank: ranks[at]! } : [],
  );
  const topRank = Math.min(NO_HEADING, ...headings.map(({ rank }) => rank));
  const peersByRank = new Map<number, number[]>();
  const peersOf = (rank: number): number[] =>
    remember(peersByRank, rank, () => [
      ...new Set(headings.filter((each) => each.rank === rank).map(({ from }) => from)),
    ]);
  const visible = [...new Map(candidates.flatMap((each) => (each.span ? [[each.span.from, each]] : []))).values()];
  const repeats = countsOf(visible.map(({ key }) => key));
  const longest = Math.max(...candidates.map(({ text }) => text.length));
  // A site names itself in its copyright notice.
  const notices = item
    ? ''
    : fold(
        index.runs
          .slice(-FAR)
          .map(({ text }) => text)
          .filter((text) => /©|copyright/i.test(text))
          .join(' '),
      );
  const headingStartsTitle = headings.some(({ key }) => foldedTitle.startsWith(key));
  const [ownTitle, titleToShare] = item ? [NO_TITLE, NO_TITLE] : [titleOf(title?.text), titleOf(sharedTitle?.text)];
  const hasTitle = !item && title !== undefined;

  return candidates.map((candidate, at) => {
    const { key, text, span, source, target } = candidate;
    const words = key.split(' ');
    const [echo, shared] = [echoOf(key, words, ownTitle), echoOf(key, words, titleToShare)];
    const rank = ranks[at]!;
    const peers = peersOf(rank);
    const run = span && index.runs[span.from]!;
    const nextFact = span && facts.find((fact) => fact >= span.from);
    const whole = run && run.heading !== NONE ? index.spanOf(run.heading) : undefined;
    const link = run && run.link !== NONE ? tree.attribute(run.link, 'href')! : undefined;
    return [
      ...placeFeatures(context, candidate, { item }),
      textFeatures(text),
      candidate.features,
      sourceFeatures(source),
      {
        linesBelow: item && run ? run.line - index.runs[item.from]!.line : 0,
        headingRank: rank,
        ranksBelowTop: rank === NO_HEADING ? NO_HEADING : rank - topRank,
        earlierPeers: peers.filter((from) => from < span!.from).length,
        peers: peers.length,
        fillsHeading: whole !== undefined && whole.from === span!.from && whole.to === span!.to,
        hasTitle,
        headingStartsTitle,
        isLinkedSubject: !item && link !== undefined,
        isInsideLine: run !== undefined && index.lines[run.line]!.from !== span!.from,
        isBracketed: text.startsWith('('),
        isInNotice: key.length > 2 && holdsWords(notices, key),
        isShown: repeats.has(key),
        isTopHeading: headings.some((each) => each.key === key && each.rank === topRank),
        titleShare: echo.share,
        titleCover: echo.cover,
        startsTitle: echo.start,
        titlePartShare: echo.part,
        endsTitle: echo.end,
        sharedTitleShare: shared.share,
        sharedTitlePartShare: shared.part,
        startsSharedTitle: shared.start,
        slugShare: words.filter((word) => slug.includes(word)).length / words.length,
        repeats: repeats.get(key),
        lengthShare: text.length / longest,
        isSiteName: context.isSiteName(text),
        leadsHome: link !== undefined && /^(?:https?:\/\/[^/]+)?\/?(?:index\.\w+)?$/.test(link),
        isCode: CODE.test(text),
        linesToFact: nextFact === undefined ? FAR : Math.min(FAR, index.runs[nextFact]!.line - run!.line),
        factsBefore: span ? facts.filter((fact) => fact < span.from).length / (facts.length || 1) : 0,
        isFact: span !== undefined && facts.includes(span.from),
        namesField: request.labelledBy(key).some((naming) => naming.target !== target),
        // A team's name is no player's.
        isOtherInstance: request.instances
          .in(key)
          .some(({ place, meaning }) => place === 'whole' && meaning !== target),
      },
    ];
  });
}
