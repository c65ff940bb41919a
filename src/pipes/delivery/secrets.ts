import type { Access } from '../../fetch/options.js';
import { secretOf } from '../../fetch/secrets.js';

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
