// Cookies, kept apart for each set of parameters. Many sites hold the last search in the visitor's session, so searches
// that shared one would get each other's results.
import type { CookieJar } from 'tough-cookie';
import type { SetCookie, Target } from '../target.js';

export class Jar {
  /** Whether a site has set a cookie here. Until then, the jar is like any other of its job. */
  isPersonal = false;
  /** Whether a request has sent a secret from the environment in its body. */
  hasLoggedIn = false;

  constructor(public cookies: CookieJar) {}

  /** Gives the cookies, ready to be changed. */
  own(): CookieJar {
    if (!this.isPersonal) this.cookies = this.cookies.cloneSync()!;
    this.isPersonal = true;
    return this.cookies;
  }

  set({ url, line }: SetCookie): void {
    this.own().setCookieSync(line, url, { ignoreError: true });
  }
}

export class Jars {
  private readonly jars = new Map<string, Jar>();

  /** A saved login is one session, so all inputs share it. Its cookies may be renewed as the job goes on. */
  constructor(
    private readonly first: CookieJar,
    private readonly isShared: boolean,
  ) {}

  of(params: Target['params']): Jar {
    const key = this.isShared || !params ? '' : JSON.stringify(params);
    if (!this.jars.has(key)) this.jars.set(key, new Jar(this.first));
    return this.jars.get(key)!;
  }
}
