import { randomUUID } from 'node:crypto';
import { basename } from 'node:path';
import { firstPage, type Lender } from '../../../engine/samples.js';
import { savedFileOf } from '../../../fetch/local.js';
import { isWebAddress, type PageRequest } from '../../../fetch/request.js';
import {
  digestOf,
  fileTarget,
  linkTarget,
  pathOf,
  requestIdentity,
  webTarget,
  type Target,
} from '../../../fetch/target.js';
import { parsePage, type Page } from '../../../page/page.js';
import { Tag } from '../../../page/tags.js';
import { textOf } from '../../../page/text.js';
import { WrapsmithError } from '../../../syntax/problem.js';
import { HttpError } from '../../errors.js';
import type { Folder } from '../folder.js';
import type { PageInfo } from '../protocol.js';
import { Recent } from '../recent.js';
import type { Reading } from '../requests.js';
import type { Store } from '../store.js';
import { KeptPages } from './kept-pages.js';
import { problemsOf, type OpenPage } from './open-page.js';

/** How pages are got: with the user's settings, and with the headers and browser steps of their wrapper. */
export interface Loading {
  readonly reading?: Reading;
  readonly wrapper?: Lender;
}

const MOST_PAGES = 100;
const MOST_COPIES = 10;
const SECONDS_TO_ANSWER = 30;

const identityOf = ({ request }: Target): string => digestOf(requestIdentity(request));

/** A saved page is never loaded in a browser. */
const browserOf = ({ request }: Target, { wrapper }: Loading): string | undefined =>
  isWebAddress(request.url) ? JSON.stringify(wrapper?.extractor.browser) : undefined;

/** Pages stay parsed between clicks, so that a node's number means the same to the browser and to the engine. */
export class OpenPages {
  private readonly recent = new Recent<OpenPage>(MOST_PAGES);
  /** Pages as they once were, which show where a value came from. No wrapper reads them. */
  readonly copies = new Recent<OpenPage>(MOST_COPIES);
  private readonly outdated = new WeakSet<OpenPage>();
  private readonly kept: KeptPages;

  constructor(
    private readonly folder: Folder,
    store: Store,
  ) {
    this.kept = new KeptPages(store);
  }

  async find(id: string): Promise<OpenPage | undefined> {
    const held = this.recent.get(id) ?? this.copies.get(id);
    const kept = held ? undefined : await this.kept.get(id);
    if (kept) this.recent.set(id, kept);
    return held ?? kept;
  }

  async get(id: string): Promise<OpenPage> {
    const open = await this.find(id);
    if (open) return open;
    throw new HttpError(410, { code: 'page-closed', cause: 'this page is no longer open' });
  }

  /** Reads a web address or a file of the folder afresh. */
  open(address: string, loading: Loading = {}): Promise<OpenPage> {
    const target = isWebAddress(address) ? webTarget({ url: address }) : fileTarget(this.folder.pathOf(address));
    // Whoever asks for a page again does not want the old pages behind its links either.
    if (this.known(target, loading)) for (const old of this.all()) if (!old.takenBy) this.outdated.add(old);
    return this.load(target, loading);
  }

  /** The latest first. */
  all(): OpenPage[] {
    return this.recent.values();
  }

  /** The page at `wanted`, if it has been read in that way or cannot be read again. */
  known(wanted: Target, loading: Loading): OpenPage | undefined {
    const [identity, steps] = [identityOf(wanted), browserOf(wanted, loading)];
    const known = this.recent
      .values()
      .filter((open) => !this.outdated.has(open))
      .find(({ target, browser, takenBy }) => identityOf(target) === identity && (takenBy || browser === steps));
    return known && this.recent.get(known.id);
  }

  async follow(from: OpenPage, request: PageRequest, loading: Loading): Promise<OpenPage> {
    const target = linkTarget(request, from.target, from.referrer);
    const path = from.referrer ? undefined : pathOf(request.url);
    if (path !== undefined && !savedFileOf(path, fileTarget(from.page.source))) {
      const [cause, remedy] = ['the linked page was not saved with this one', 'Open the page by its web address'];
      throw new WrapsmithError({ code: 'not-saved', at: { file: this.folder.nameOf(path) }, cause, remedy });
    }
    return this.known(target, loading) ?? this.load(target, loading);
  }

  /** Takes in a page as the user's own browser showed it. */
  capture(url: string, html: string): OpenPage {
    const { source } = webTarget({ url });
    return this.take(parsePage(html, { source, url, fetchedAt: new Date().toISOString() }), 'extension');
  }

  take(page: Page, takenBy: OpenPage['takenBy']): OpenPage {
    const url = page.url!;
    const { origin, host } = new URL(url);
    const referrer = { url, start: origin, site: host, isPrivate: false };
    return this.add({ page, target: webTarget({ url }), referrer, takenBy });
  }

  /** Describes a page that is to be shown, and keeps it. */
  async show(open: OpenPage): Promise<PageInfo> {
    await this.kept.put(open);
    return this.infoOf(open);
  }

  infoOf(open: OpenPage): PageInfo {
    const { id, page, takenBy, browser } = open;
    const { tree, source } = page;
    const address = isWebAddress(source) ? source : this.folder.nameOf(source);
    const title = tree.hasHtmlNames ? tree.tag.indexOf(Tag.Title) : -1;
    const shownTitle = (title > 0 && textOf(tree, title)) || basename(address);
    return { id, address, title: shownTitle, kind: tree.kind, takenBy, browser, problems: problemsOf(open) };
  }

  async load(target: Target, loading: Loading): Promise<OpenPage> {
    const { reading, wrapper } = loading;
    const options = { ...this.folder.fetching, ...reading, retries: 0, timeout: SECONDS_TO_ANSWER };
    // The user sees the page, with its warnings, and judges it.
    const unchecked = { pageChecks: false, reporter: { warn() {} } };
    const { page, referrer } = await firstPage(target, { ...options, ...unchecked }, wrapper);
    return this.add({ page, target, referrer, browser: browserOf(target, loading) });
  }

  private add(read: Omit<OpenPage, 'id'>): OpenPage {
    const open = { id: randomUUID(), ...read };
    this.recent.set(open.id, open);
    return open;
  }
}
