import { escape, unescape } from 'node:querystring';
import type { Access } from '../../fetch/options.js';
import { isWebAddress } from '../../fetch/request.js';
import { secretOf } from '../../fetch/secrets.js';
import { problemOf, UsageError, type Problem } from '../../syntax/problem.js';
import { redacted } from '../../syntax/redact.js';
import { escapeRegex } from '../../syntax/regex.js';
import type { Pipe } from '../definition/pipe.js';
import { withGrantRemedy } from '../grants.js';

/** Shorter values are no secrets worth the name, and hiding them would garble a message. */
const SHORTEST_HIDDEN = 4;

/** A shorter part of an address, such as `api` or `hooks`, is a word. */
const SHORTEST_PART = 8;

/** Reads `${NAME}` from the environment for one attempt, and keeps secrets out of its error message. */
export class Secrets {
  /** Each spelling of a secret, and what is shown in its place. */
  private readonly used = new Map<string, string>();

  constructor(private readonly access?: Access) {}

  readonly read = (name: string): string => {
    const value = secretOf(name, this.access);
    this.add(value, `\${${name}}`);
    return value;
  };

  /** A receiver may repeat any part of what it was sent, in the encoding of its choice. */
  add(value: string, shown = '***'): void {
    const { username = '', password = '', pathname = '', search = '' } = URL.parse(value) ?? {};
    const login = password && unescape(`${username}:${password}`);
    const parts = [...`${pathname}${search}`.split(/[/?&=]/), ...value.split(' ')];
    const forms = [value, password, pathname, search, ...parts.filter(({ length }) => length >= SHORTEST_PART)];
    const spellings = forms.flatMap((form) => [form, unescape(form), escape(form), form.replaceAll('/', '\\/')]);
    const encoded = [login, unescape(password)].map((text) => Buffer.from(text).toString('base64'));
    for (const spelling of [...spellings, ...encoded])
      if (spelling.length >= SHORTEST_HIDDEN && !this.used.has(spelling)) this.used.set(spelling, shown);
  }

  hide(text: string): string {
    const longestFirst = [...this.used.keys()].sort((a, b) => b.length - a.length);
    const anySecret = new RegExp(longestFirst.map(escapeRegex).join('|') || '$^', 'g');
    return redacted(text.replace(anySecret, (secret) => this.used.get(secret) ?? ''));
  }
}

/** A variable that a delivery lacks should show at the start, and not with the first alert. */
export function missingSecrets({ deliveries }: Pipe, access?: Access): Problem[] {
  const problems = new Map<string, Problem>();
  for (const { definition, at } of deliveries) {
    // A published document is never given secrets.
    for (const [, name = ''] of 'template' in definition ? [] : JSON.stringify(definition).matchAll(/\$\{(\w+)\}/g)) {
      try {
        const value = secretOf(name, access).trim();
        if ('webhook' in definition && definition.webhook === `\${${name}}` && !isWebAddress(value))
          throw new UsageError({
            code: 'bad-address',
            cause: `${name} holds no web address`,
            remedy: 'Start it with https://',
          });
      } catch (error) {
        if (!problems.has(name)) problems.set(name, withGrantRemedy({ ...problemOf(error), at }));
      }
    }
  }
  return [...problems.values()];
}
