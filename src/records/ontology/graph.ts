import { addToGroup } from '../../values/groups.js';
import { remember } from '../../values/lazy.js';
import type { Triple } from './triples.js';

const PREFIXES: readonly (readonly [string, RegExp])[] = [
  ['rdf:', /^http:\/\/www\.w3\.org\/1999\/02\/22-rdf-syntax-ns#/],
  ['rdfs:', /^http:\/\/www\.w3\.org\/2000\/01\/rdf-schema#/],
  ['owl:', /^http:\/\/www\.w3\.org\/2002\/07\/owl#/],
  ['skos:', /^http:\/\/www\.w3\.org\/2004\/02\/skos\/core#/],
  ['schema:', /^https?:\/\/(?:www\.)?schema\.org\//],
];

function shorten({ termType, value }: Triple['object']): string {
  if (termType === 'Literal') return value;
  if (termType === 'BlankNode') return `_:${value}`;
  const known = PREFIXES.find(([, namespace]) => namespace.test(value));
  return known ? value.replace(known[1], known[0]) : value;
}

type Index = Map<string, Map<string, string[]>>;

function add(index: Index, predicate: string, from: string, to: string): void {
  const edges = remember(index, predicate, () => new Map<string, string[]>());
  addToGroup(edges, from, to);
}

/** Triples indexed both ways. Names in the standard vocabularies are short, as in `owl:sameAs`. */
export class Graph {
  /** Everything that a triple mentions, apart from literals, in file order. */
  readonly resources = new Set<string>();
  private readonly forward: Index = new Map();
  private readonly backward: Index = new Map();

  constructor(triples: readonly Triple[]) {
    for (const triple of triples) {
      const [subject, predicate, object] = [shorten(triple.subject), shorten(triple.predicate), shorten(triple.object)];
      add(this.forward, predicate, subject, object);
      add(this.backward, predicate, object, subject);
      this.resources.add(subject);
      if (triple.object.termType !== 'Literal') this.resources.add(object);
    }
  }

  objects(subject: string, ...predicates: string[]): string[] {
    return predicates.flatMap((predicate) => this.forward.get(predicate)?.get(subject) ?? []);
  }

  subjects(object: string, ...predicates: string[]): string[] {
    return predicates.flatMap((predicate) => this.backward.get(predicate)?.get(object) ?? []);
  }

  /** For symmetric predicates. */
  neighbours(resource: string, ...predicates: string[]): string[] {
    return [...this.objects(resource, ...predicates), ...this.subjects(resource, ...predicates)];
  }

  /** The members of the RDF list that starts at `head`. */
  list(head: string): string[] {
    return reach([head], (cell) => this.objects(cell, 'rdf:rest')).flatMap((cell) => this.objects(cell, 'rdf:first'));
  }
}

/** `start` and all that `next` leads to from there, nearest first. `admits` may turn a newcomer away. */
export function reach(
  start: readonly string[],
  next: (resource: string) => string[],
  admits: (resource: string, reached: ReadonlySet<string>) => boolean = () => true,
): string[] {
  const reached = new Set(start);
  for (const resource of reached) {
    for (const other of next(resource)) if (admits(other, reached)) reached.add(other);
  }
  return [...reached];
}
