import { fieldNamesOf, formRequest, formsOf } from '../fetch/form.js';
import { pagesOf } from '../fetch/loader.js';
import type { FetchOptions } from '../fetch/options.js';
import { shownAddress } from '../fetch/request.js';
import { linkTarget, webTarget, type Download } from '../fetch/target.js';
import { WebClient } from '../fetch/web/client.js';
import { isLoginForm } from '../fetch/web/login-page.js';
import { writeSession, type Session } from '../fetch/web/session.js';
import type { Value } from '../records/record.js';
import { problemOf, UsageError, WrapsmithError } from '../syntax/problem.js';
import { reporterOf, type ReportOptions } from '../syntax/reporter.js';
import { readSteps } from '../engine/load.js';

type Connection = 'headers' | 'userAgent' | 'proxy' | 'timeout' | 'browser' | 'cdp' | 'signal' | 'access' | 'network';
type FormValues = Readonly<Record<string, string>>;

export interface LoginOptions extends ReportOptions, Pick<FetchOptions, Connection> {
  /** Values for the login form, by the names of its fields. They may hold `${NAME}`. */
  readonly fields?: FormValues;
  /** Browser steps that log in, or the JSON file that holds them. */
  readonly steps?: readonly Value[] | string;
  /** Ends a login by hand, as closing the tab does. */
  readonly untilDone?: () => Promise<unknown>;
}

const ASKS_AGAIN = 'the site asks for a login again';
const CHECK_CREDENTIALS = 'Check the user name and the password';

/** Logs in at `url` and saves the session in `file`. With neither `fields` nor `steps`, it opens a window. */
export async function login(url: string, file: string, options: LoginOptions = {}): Promise<void> {
  try {
    const session = options.fields || options.steps ? await byScript(url, options) : await byHand(url, options);
    if (session.cookies.length + session.origins.length === 0)
      throw loginFailed('the site set no cookie and stored nothing', 'Check that this is its login page');
    await writeSession(file, { ...session, loginUrl: shownAddress(session.loginUrl ?? url).replace(/[?#].*/s, '') });
  } catch (error) {
    throw error instanceof UsageError ? error : new WrapsmithError(problemOf(error, shownAddress(url)));
  }
}

async function byHand(url: string, options: LoginOptions): Promise<Session> {
  const { sessionFromWindow } = await import('../fetch/browser/window.js');
  return sessionFromWindow(url, options, () => {
    const { untilDone } = options;
    reporterOf(options).inform(`Log in in the browser, then close the tab${untilDone ? ' or press Enter here' : ''}.`);
    return untilDone?.() ?? new Promise(() => {});
  });
}

async function byScript(url: string, options: LoginOptions): Promise<Session> {
  const { fields = {}, browser, cdp } = options;
  const steps = options.steps ? await readSteps(options.steps, options) : browser || cdp ? stepsFor(fields) : undefined;
  // This is one person's login and no crawl, and it may pass through another site. A second try could lock the account.
  const client = await WebClient.open({ ...options, ignoreRobots: true, hosts: ['*'], retries: 0 }, steps);
  try {
    const first = await client.get(webTarget({ url }));
    const landing = steps ? first : await submitForm(client, first, url, fields);
    if (landing.contents.some(isLoginForm)) throw loginFailed(ASKS_AGAIN, CHECK_CREDENTIALS);
    return { ...(await client.currentSession(landing)), loginUrl: steps ? url : first.referrer?.url };
  } finally {
    await client.close();
  }
}

async function submitForm(client: WebClient, download: Download, url: string, fields: FormValues): Promise<Download> {
  const page = (await pagesOf(download, shownAddress(url), {}))[0]!;
  const forms = formsOf(page.tree).map((node) => ({ node, names: fieldNamesOf(page.tree, node) }));
  const wanted = Object.keys(fields);
  const form = forms.find(({ names }) => wanted.every((name) => names.includes(name)));
  if (!form) {
    const known = [...new Set(forms.flatMap(({ names }) => names))];
    const remedy =
      known.length > 0 ? `Its forms have ${known.join(', ')}` : 'If a script builds the form, add --browser';
    throw loginFailed(`no form on the page has the fields ${wanted.join(', ')}`, remedy);
  }
  const request = formRequest(page, form.node, fields, () => undefined);
  return client.get(linkTarget(request, webTarget({ url }), download.referrer)).catch((error: unknown) => {
    const { code, cause } = problemOf(error);
    if (code === 'session-expired') throw loginFailed(ASKS_AGAIN, CHECK_CREDENTIALS);
    throw code === 'http-error' ? loginFailed(cause, CHECK_CREDENTIALS) : error;
  });
}

function stepsFor(fields: FormValues): Value {
  const entries = Object.entries(fields).map(([name, value]) => {
    const quoted = JSON.stringify(name);
    return [`[name=${quoted}], [id=${quoted}]`, value] as const;
  });
  return [{ fill: Object.fromEntries(entries) }, { submit: entries.at(-1)?.[0] ?? 'form' }];
}

function loginFailed(why: string, remedy: string): WrapsmithError {
  return new WrapsmithError({ code: 'login-failed', cause: `the login failed: ${why}`, remedy });
}
