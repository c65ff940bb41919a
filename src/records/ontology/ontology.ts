import { UsageError } from '../../syntax/problem.js';
import type { Source } from '../../syntax/source.js';
import { fold } from '../../values/fold.js';
import { addToGroup } from '../../values/groups.js';
import { Graph, reach } from './graph.js';
import { readTriples } from './triples.js';

export interface Instance {
  /** The representative. */
  readonly label: string;
  /** Its other names. */
  readonly variants: readonly string[];
}

/** What an ontology knows of one field or record. */
export interface Term {
  /** Its own name comes first. */
  readonly synonyms: readonly string[];
  /** Names of schema.org properties and types, such as `price` or `Product`. */
  readonly schemaOrg: readonly string[];
  readonly instances: readonly Instance[];
  /** The local names of the classes that share no value with it. */
  readonly disjoint: readonly string[];
}

const LABELS = ['skos:prefLabel', 'rdfs:label', 'skos:altLabel', 'skos:hiddenLabel'];
const EQUIVALENCES = ['owl:equivalentClass', 'owl:equivalentProperty', 'skos:exactMatch'];
const VOCABULARY = /^(?:rdf|rdfs|owl|skos|schema|_):/;

const isOwn = (resource: string): boolean => !VOCABULARY.test(resource);
const distinct = (texts: readonly string[]): string[] => [...new Set(texts)].filter(Boolean);
const spaced = (name: string): string => name.replaceAll('_', ' ');

function localName(resource: string): string {
  const name = /[^#/:]*$/.exec(resource)![0];
  return name.replace(/(?:%[0-9a-f]{2})+/gi, (bytes) => Buffer.from(bytes.replaceAll('%', ''), 'hex').toString());
}

/** Reads an ontology in Turtle or RDF/XML. Imports are not followed. */
export async function parseOntology(source: Source): Promise<Ontology> {
  const triples = await readTriples(source);
  if (triples.length > 0) return new Ontology(new Graph(triples));
  const remedy = 'Write it in Turtle or RDF/XML';
  throw new UsageError({
    code: 'bad-ontology',
    at: { file: source.file },
    cause: 'the ontology states nothing',
    remedy,
  });
}

export class Ontology {
  private readonly graph: Graph;
  private readonly terms = new Map<string, Term | undefined>();
  /** For each member of an `owl:AllDifferent` or `owl:AllDisjointClasses`, the lists that it is in. */
  private readonly exclusiveLists = new Map<string, ReadonlySet<string>[]>();
  private individualsByName?: Map<string, string[]>;

  constructor(graph: Graph) {
    this.graph = graph;
    for (const axiom of ['owl:AllDifferent', 'owl:AllDisjointClasses'].flatMap((type) =>
      graph.subjects(type, 'rdf:type'),
    )) {
      const members = new Set(
        graph.objects(axiom, 'owl:members', 'owl:distinctMembers').flatMap((head) => graph.list(head)),
      );
      for (const member of members) addToGroup(this.exclusiveLists, member, members);
    }
  }

  /** The term of the class with this local name. Letter case and accents count only to tell classes apart. */
  term(name: string): Term | undefined {
    if (!this.terms.has(name)) {
      const classes = [...this.graph.resources].filter((resource) => isOwn(resource) && !this.isIndividual(resource));
      const folded = fold(spaced(name));
      const found =
        classes.find((resource) => localName(resource) === name) ??
        classes.find((resource) => fold(spaced(localName(resource))) === folded);
      this.terms.set(name, found === undefined ? undefined : this.termOf(found));
    }
    return this.terms.get(name);
  }

  /** Whether the two texts name things declared different, or things of disjoint classes. */
  areDifferent(first: string, second: string): boolean {
    const [these, those] = [this.individualsNamed(first), this.individualsNamed(second)];
    if (these.length === 0 || those.length === 0 || these.some((one) => those.includes(one))) return false;
    const withClasses = (individuals: string[]): string[] => {
      const same = individuals.flatMap((individual) => this.sameAs(individual));
      return [...same, ...this.upwards(same.flatMap((individual) => this.graph.objects(individual, 'rdf:type')))];
    };
    const others = new Set(withClasses(those));
    return withClasses(these).some((resource) => this.excludes(resource, others));
  }

  private termOf(resource: string): Term {
    const { graph } = this;
    const equivalents = this.equivalents(resource);
    const members = reach(equivalents, (other) => [
      ...graph.subjects(other, 'rdfs:subClassOf'),
      ...this.equivalents(other),
    ]).flatMap((other) => graph.subjects(other, 'rdf:type'));
    const excluded = this.upwards([resource]).flatMap((other) => [
      ...graph.neighbours(other, 'owl:disjointWith'),
      ...(this.exclusiveLists.get(other) ?? []).flatMap((list) => [...list].filter((member) => member !== other)),
    ]);
    return {
      synonyms: distinct(
        equivalents.flatMap((other) => [spaced(localName(other)), ...graph.objects(other, ...LABELS)]),
      ),
      schemaOrg: distinct(
        equivalents
          .flatMap((other) => graph.objects(other, 'skos:closeMatch', ...EQUIVALENCES))
          .filter((other) => other.startsWith('schema:'))
          .map((other) => other.slice('schema:'.length)),
      ),
      instances: this.instancesOf(members),
      disjoint: distinct(excluded.flatMap((other) => this.equivalents(other)).map(localName)),
    };
  }

  private instancesOf(individuals: readonly string[]): Instance[] {
    const seen = new Set<string>();
    return individuals.flatMap((individual) => {
      if (seen.has(individual)) return [];
      const same = this.sameAs(individual);
      for (const other of same) seen.add(other);
      const preferred = same.flatMap((other) => this.graph.objects(other, 'skos:prefLabel'));
      const [label, ...variants] = distinct([...preferred, ...same.flatMap((other) => this.namesOf(other))]);
      return label === undefined ? [] : [{ label, variants }];
    });
  }

  /** An individual with no label of its own goes by its local name. */
  private namesOf(individual: string): string[] {
    const labels = this.graph.objects(individual, 'skos:prefLabel', 'rdfs:label');
    const own = labels.length > 0 || !isOwn(individual) ? labels : [spaced(localName(individual))];
    return [...own, ...this.graph.objects(individual, 'skos:altLabel', 'skos:hiddenLabel')];
  }

  private individualsNamed(text: string): string[] {
    if (!this.individualsByName) {
      this.individualsByName = new Map();
      for (const individual of [...this.graph.resources].filter((resource) => this.isIndividual(resource))) {
        for (const name of distinct(this.namesOf(individual).flatMap((name) => [`=${name}`, fold(name)]))) {
          addToGroup(this.individualsByName, name, individual);
        }
      }
    }
    return this.individualsByName.get(`=${text}`) ?? this.individualsByName.get(fold(text)) ?? [];
  }

  private isIndividual(resource: string): boolean {
    const types = this.graph.objects(resource, 'rdf:type');
    if (types.includes('owl:Class')) return false;
    return (
      types.some((type) => isOwn(type) || type === 'owl:NamedIndividual') ||
      this.graph.neighbours(resource, 'owl:sameAs', 'owl:differentFrom').length > 0
    );
  }

  private equivalents(resource: string): string[] {
    return this.merged(resource, (other) => this.graph.neighbours(other, ...EQUIVALENCES).filter(isOwn));
  }

  private sameAs(individual: string): string[] {
    return this.merged(individual, (other) => this.graph.neighbours(other, 'owl:sameAs'));
  }

  /** Things declared disjoint or different never merge, whatever else is said of them. */
  private merged(resource: string, next: (other: string) => string[]): string[] {
    return reach([resource], next, (other, reached) => !this.excludes(other, reached));
  }

  private upwards(classes: string[]): string[] {
    return reach(classes, (other) => [...this.graph.objects(other, 'rdfs:subClassOf'), ...this.equivalents(other)]);
  }

  private excludes(resource: string, others: ReadonlySet<string>): boolean {
    const lists = this.exclusiveLists.get(resource) ?? [];
    return (
      this.graph.neighbours(resource, 'owl:disjointWith', 'owl:differentFrom').some((other) => others.has(other)) ||
      lists.some((list) => [...others].some((other) => other !== resource && list.has(other)))
    );
  }
}
