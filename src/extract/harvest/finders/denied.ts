// Instances that a text names only to deny them, as in "not furnished".
import { instancesIn } from '../../../records/ontology/instances.js';
import type { Term } from '../../../records/ontology/ontology.js';

/** A denial, and the next few words of its clause. */
const DENIAL =
  /(?:(?<!\p{L})(?:not?|non|never|neither|nor|without|nicht|keine?|ohne|pas|sans|sin)|n['’]t)(?=((?:[ -](?!(?:and|but) )[\p{L}\d]+){1,3}))/giu;

/** The instances that a text affirms. A denial may be part of an instance's own name, as in "not in stock". */
export function affirmedInstancesIn(text: string, term: Term): string[] {
  const instances = instancesIn(text, term);
  if (instances.length === 0) return instances;
  const denied = [...text.matchAll(DENIAL)].flatMap(([denial, rest]) => {
    const withDenial = instancesIn(denial + rest!, term);
    return instancesIn(rest!, term).filter((label) => withDenial.includes(label));
  });
  return instances.filter((label) => !denied.includes(label));
}
