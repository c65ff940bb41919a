import type { Access } from '../../fetch/options.js';
import { secretOf } from '../../fetch/secrets.js';
import { problemOf, type Problem } from '../../syntax/problem.js';
import type { Pipe } from '../definition/pipe.js';
import { withGrantRemedy } from '../grants.js';

/** Shorter values are no secrets worth the name, and hiding them would garble a message. */
const SHORTEST_HIDDEN = 4;

/** Reads `${NAME}` from the environment for one attempt, and keeps the values out of its error message. */
export class Secrets {
  private readonly access?: Access;
  private readonly used = new Map<string, string>();

  constructor(access?: Access) {
    this.access = access;
  }

  readonly read = (name: string): string => {
    const value = secretOf(name, this.access);
    const { password = '', pathname = '', search = '' } = URL.parse(value) ?? {};
    for (const form of [value, encodeURIComponent(value), password, pathname, search]) {
      if (form.length >= SHORTEST_HIDDEN) this.used.set(form, name);
    }
    return value;
  };

  hide(text: string): string {
    return [...this.used].reduce((hidden, [value, name]) => hidden.replaceAll(value, () => `\${${name}}`), text);
  }
}

/** A variable that a delivery lacks should show at the start, and not with the first alert. */
export function missingSecrets({ deliveries }: Pipe, access?: Access): Problem[] {
  const problems = new Map<string, Problem>();
  for (const { definition, at } of deliveries) {
    // A published document is never given secrets.
    for (const [, name = ''] of 'template' in definition ? [] : JSON.stringify(definition).matchAll(/\$\{(\w+)\}/g)) {
      try {
        secretOf(name, access);
      } catch (error) {
        if (!problems.has(name)) problems.set(name, withGrantRemedy({ ...problemOf(error), at }));
      }
    }
  }
  return [...problems.values()];
}
