// Gets a target from the cache, over HTTP or through a browser.
import { unescape } from 'node:querystring';
import { isLoginAddress } from '../../analysis/login-form.js';
import { encodeText } from '../../page/encoding.js';
import type { Value } from '../../records/record.js';
import { WrapsmithError } from '../../syntax/problem.js';
import type { Renderer } from '../browser/renderer.js';
import { parseBrowserSteps, typedTexts, type BrowserStep } from '../browser/steps.js';
import { FETCH_DEFAULTS, sharesState, type FetchOptions } from '../options.js';
import { isWebAddress, shownAddress, withoutFragment, type PageRequest } from '../request.js';
import { concealed, namesIn, sendsPassword, variablesOf, withSecrets } from '../secrets.js';
import { digestOf, requestIdentity } from '../target.js';
import type { Download, SetCookie, Target } from '../target.js';
import { fillRequest, placeholdersOf } from '../template.js';
import { isMissing, PageCache, RecentAnswers, type Answer, type FreshAnswer } from './cache.js';
import { statusError } from './failures.js';
import { Http, type Arrival, type Route } from './http.js';
import { Jars } from './jars.js';
import { hasPasswordField, isLoginForm } from './login-page.js';
import { describedBy } from './headers.js';
import { Scope, siteOf } from './scope.js';
import { cookiesIn, jarOf, readSession, sessionExpired, type Session } from './session.js';
import { headerOf, type Message, type Reply } from './transport.js';

export class WebClient {
  private readonly cache?: PageCache;
  private readonly recent = new RecentAnswers();
  /** For the contents of each answer that awaits its verdict, how to keep it. */
  private readonly keepers = new WeakMap<Download['contents'], () => Promise<void>>();
  private renderer?: Promise<Renderer>;

  private constructor(
    private readonly options: FetchOptions,
    private readonly steps: readonly BrowserStep[] | undefined,
    private readonly session: Session,
    private readonly scope: Scope,
    private readonly http: Http,
    private readonly jars: Jars,
  ) {
    const folder = options.cache ?? (options.offline ? FETCH_DEFAULTS.cache : undefined);
    if (folder !== undefined) this.cache = new PageCache(folder);
  }

  static async open(options: FetchOptions, browserSteps?: Value): Promise<WebClient> {
    const session = await readSession(options);
    const scope = new Scope(options);
    const steps = browserSteps === undefined ? undefined : parseBrowserSteps(browserSteps);
    const jars = new Jars(await jarOf(session), session.cookies.length > 0);
    return new WebClient(options, steps, session, scope, new Http(options, scope), jars);
  }

  async get(target: Target): Promise<Download> {
    const { request, from } = target;
    const url = URL.parse(request.url);
    if (!url) throw new WrapsmithError({ code: 'bad-address', cause: 'this is not a valid address' });
    this.scope.assertOnSite(url, target);
    const answer = await this.recentAnswer(target, url);
    if (answer.status >= 300) throw statusError(answer.status);
    const { contents, fetchedAt, isPrivate, cookies } = answer;
    if (!isWebAddress(answer.url)) return { contents };
    const home = from ?? { start: url.origin, site: siteOf(new URL(answer.url)) };
    return {
      contents,
      fetchedAt,
      cookies,
      referrer: { url: answer.url, start: home.start, site: home.site, isPrivate },
    };
  }

  async keep({ contents }: Download): Promise<void> {
    const keep = this.keepers.get(contents);
    this.keepers.delete(contents);
    await keep?.();
  }

  /** Takes in the cookies that `target` set when an earlier run got it. */
  recall(target: Target, cookies: readonly SetCookie[]): void {
    const jar = this.jars.of(target.params);
    jar.hasLoggedIn ||= sendsPassword(target.request);
    for (const cookie of cookies) jar.set(cookie);
  }

  /** The session as it stands after `latest`. */
  async currentSession(latest: Download): Promise<Session> {
    if (!this.renderer) return { cookies: await cookiesIn(this.jars.of(undefined).cookies), origins: [] };
    return (await this.renderer).storage(latest.referrer!);
  }

  async close(): Promise<void> {
    this.http.close();
    await (await this.renderer)?.close();
  }

  private needsBrowser({ isAttachment }: Target): boolean {
    const { browser, cdp } = this.options;
    return !isAttachment && Boolean(browser || cdp || this.steps);
  }

  /** Inputs share an answer only if nothing sets them apart: no login, no cookie, no header and no browser step. */
  private async recentAnswer(target: Target, url: URL): Promise<FreshAnswer> {
    const { request, from, params = {} } = target;
    const { headers = {}, session, cookies } = this.options;
    const rendering = this.needsBrowser(target) && [this.steps ?? [], url.hash];
    const asker = [request.headers ?? {}, headers, session, cookies];
    const common = digestOf([
      requestIdentity({ ...request, url: shownAddress(request.url), isRendered: false }),
      asker,
      rendering,
    ]);
    const hasParams = Object.keys(params).length > 0;
    const own = hasParams ? digestOf([common, params]) : common;
    let fetching: Promise<FreshAnswer> | undefined;
    const fetch = async (recentKey: string): Promise<FreshAnswer> => {
      const answer = await this.answer(target, own);
      const cache = this.options.offline ? undefined : this.cache;
      if (isMissing(answer)) await cache?.write(own, answer);
      this.keepers.set(answer.contents, async () => {
        this.recent.keep(recentKey, answer);
        await cache?.write(own, answer);
      });
      return answer;
    };
    const get = (key: string): Promise<FreshAnswer> => {
      const recentKey = `${key} ${from?.isPrivate ?? true}`;
      return this.recent.get(recentKey, () => (fetching = fetch(recentKey)));
    };
    if (
      !hasParams ||
      rendering ||
      this.cache ||
      sharesState(this.options, { request }) ||
      this.jars.of(params).isPersonal ||
      placeholdersOf({ headers }).length > 0
    )
      return get(own);
    const shared = await get(common);
    return fetching || !shared.cookies?.length ? shared : get(own);
  }

  private async answer(target: Target, key: string): Promise<FreshAnswer> {
    const kept = await this.cache?.read(key);
    if (this.options.offline) {
      if (kept) return kept;
      const remedy = 'Run once with --cache and without --offline, and with the same headers and session';
      throw new WrapsmithError({ code: 'not-cached', cause: 'the page is not in the cache', remedy });
    }
    const message = this.messageOf(target);
    const jar = this.jars.of(target.params);
    const secrets = [...namesIn(target.request), ...typedTexts(this.steps ?? []).flatMap(variablesOf)];
    const conceal = (url: string): string =>
      concealed(shownAddress(url), secrets, this.options.access, target.request.encoding);
    const visit = (url: URL): void => {
      if (this.isLoginPage(url) && !this.isLoginPage(message.url)) throw sessionExpired(this.options);
      this.scope.assertOnSite(url, target);
    };
    const render = async (message: Message, isPrivate: boolean): Promise<Reply> =>
      (await this.openRenderer()).render({ message, isPrivate, params: target.params, jar, visit });
    const route: Route = {
      isFromPublic: target.from?.isPrivate === false,
      jar,
      exchange: this.needsBrowser(target) ? render : undefined,
      visit: (url) => {
        visit(url);
        const isKept = message.method === 'GET' && !route.exchange && conceal(url.href) === kept?.url;
        return isKept ? conditionsOf(kept) : undefined;
      },
    };
    // A saved page came from the web once, so it counts as public.
    const arrival = isWebAddress(message.url.href)
      ? await this.http.send(message, route)
      : { ...(await render(message, false)), url: message.url, isPrivate: false, cookies: [] };
    const fresh = answerOf(arrival);
    jar.hasLoggedIn ||= sendsPassword(target.request);
    if (this.asksForLogin(fresh, message, jar.hasLoggedIn && Boolean(target.from))) throw sessionExpired(this.options);
    const contents = fresh.contents.map((content) => ({ ...content, url: conceal(content.url!) }));
    const answer =
      kept && fresh.status === 304
        ? { ...kept, isPrivate: fresh.isPrivate, fetchedAt: fresh.fetchedAt }
        : { ...fresh, url: conceal(fresh.url), contents };
    return { ...answer, cookies: arrival.cookies };
  }

  private openRenderer(): Promise<Renderer> {
    const { options, steps = [], session, scope, http } = this;
    const shared = { session, scope, ownName: http.userAgent, signal: http.signal };
    return (this.renderer ??= import('../browser/renderer.js').then(
      ({ Renderer }) => new Renderer(options, steps, shared),
    ));
  }

  private messageOf({ request, from, params }: Target): Message {
    const { access } = this.options;
    const { url: address, method = 'GET', headers: own, body } = withSecrets(request, access);
    const url = new URL(address);
    const headers: Record<string, string> = {};
    if (from && URL.parse(from.url)?.origin === url.origin) {
      headers.referer = withoutFragment(from.url);
      if (method !== 'GET') headers.origin = url.origin;
    }
    if (this.options.headers && this.scope.getsUserHeaders(url, from)) {
      const common: PageRequest = fillRequest({ headers: this.options.headers }, (name) => params?.[name]);
      Object.assign(headers, withSecrets(common, access).headers);
    }
    if (url.username || url.password) {
      headers.authorization = `Basic ${Buffer.from(unescape(`${url.username}:${url.password}`)).toString('base64')}`;
      url.username = url.password = '';
    }
    for (const [name, value] of Object.entries(own ?? {})) headers[name.toLowerCase()] = value;
    return {
      url,
      method,
      headers,
      body: body && request.encoding ? Buffer.from(encodeText(body, request.encoding)) : body,
    };
  }

  /** A login form on a site's front page says nothing about a redirect to there. */
  private isLoginPage({ origin, pathname }: URL): boolean {
    const login = URL.parse(this.session.loginUrl ?? '');
    return (
      login?.origin === origin && login.pathname === pathname && pathname !== '/' && isLoginAddress(origin + pathname)
    );
  }

  private asksForLogin({ status, url, contents }: Answer, message: Message, hasLoggedIn: boolean): boolean {
    const isLoggedIn = hasLoggedIn || this.options.session !== undefined;
    if (!isLoggedIn && !this.options.cookies) return false;
    const [asked, reached] = [message.url, new URL(url)].map(({ host, pathname }) => host + pathname);
    const isTurnedAway = status === 403 || (reached !== asked && isLoginAddress(url));
    if (status === 401 || (isTurnedAway && contents.some(hasPasswordField))) return true;
    // Some sites show the form in place of the page. Cookies from a file may never have been a login, though.
    return isLoggedIn && !this.isLoginPage(message.url) && contents.some(isLoginForm);
  }
}

function answerOf(arrival: Arrival): Answer {
  const { status, isPrivate, bytes, originalEncoding } = arrival;
  const url = arrival.url.href;
  const about = describedBy((name) =>
    name === 'link' ? [arrival.headers.link ?? []].flat().join(', ') : headerOf(arrival, name),
  );
  return {
    status,
    url,
    isPrivate,
    fetchedAt: new Date().toISOString(),
    etag: headerOf(arrival, 'etag'),
    lastModified: headerOf(arrival, 'last-modified'),
    contents: arrival.contents ?? [{ url, ...about, originalEncoding, bytes }],
  };
}

function conditionsOf({ status, etag, lastModified }: Answer): Record<string, string> {
  if (status !== 200) return {};
  return { ...(etag && { 'if-none-match': etag }), ...(lastModified && { 'if-modified-since': lastModified }) };
}
