import { errorAt } from '../../../syntax/source.js';
import {
  BUILT_IN_CONCEPTS,
  builtInConcept,
  conceptFromRegex,
  conceptFromWords,
  type Concept,
} from '../../../values/concepts.js';
import { directivesOf, type Program } from '../syntax/ast.js';

/** The words of each concept that a program takes from an ontology file, by the concept's name. */
export type OntologyWords = Readonly<Record<string, readonly string[]>>;

export interface Concepts {
  readonly names: readonly string[];
  find(name: string): Concept | undefined;
}

export function conceptsOf(program: Program, ontologyWords: OntologyWords): Concepts {
  const defined = new Map<string, Concept>();
  for (const { name, definition } of directivesOf(program, 'concept')) {
    if (defined.has(name.text)) {
      throw errorAt(program.source, name.start, 'repeated-directive', `"${name.text}" is defined twice`, 'Keep one');
    }
    if (definition.kind === 'regex') defined.set(name.text, conceptFromRegex(definition.regex));
    else if (definition.kind === 'words') defined.set(name.text, conceptFromWords(definition.words));
    else if (Object.hasOwn(ontologyWords, name.text))
      defined.set(name.text, conceptFromWords(ontologyWords[name.text]!));
    else {
      const remedy = 'Open the wrapper with loadWrapper(path), which reads the files that it names';
      throw errorAt(program.source, definition.file.start, 'needs-files', 'this concept comes from a file', remedy);
    }
  }
  return {
    names: [...defined.keys(), ...BUILT_IN_CONCEPTS],
    find: (name) => defined.get(name) ?? builtInConcept(name),
  };
}
