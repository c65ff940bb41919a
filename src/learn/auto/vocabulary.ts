// The words of class names, by what they say about an element's content.
const setOf = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/));

/** They name a kind of data. */
export const NOUNS = setOf(`
  abstract address artist author availability badge brand byline category city color colour comments company condition count country
  date deadline description difficulty discount downloads duration email employer excerpt genre headline id isbn language likes
  location maker manufacturer material name points price publisher quantity rank rating region review reviews salary score seller size
  sku snippet source status stock subtitle summary tag tags teaser time timestamp title town type version
  vendor votes weight year`);

/** They tell apart two columns with one noun. */
export const QUALIFIERS = setOf(`
  old new was full original regular sale unit total min max start end first last release created updated modified published`);

/** They tell of the layout or the look. */
export const EMPTY_WORDS = setOf(`
  align and block body bold bottom box card cell clean col column component container content dark data detail details
  div element emphasis entry field gray grey height info inner item items large left light line link list listing lower
  main meta middle module muted normal opaque outer primary result results right row search secondary small span strong
  attribution button center first group hide icon image label load last more opposite pairs root semibold text the top typography txt upper val value view wrap wrapper`);
