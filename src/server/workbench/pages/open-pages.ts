import { randomUUID } from 'node:crypto';
import { basename } from 'node:path';
import { firstPage } from '../../../engine/samples.js';
import { savedFileOf } from '../../../fetch/local.js';
import type { PageRequest } from '../../../fetch/request.js';
import {
  digestOf,
  fileTarget,
  isWebAddress,
  linkTarget,
  pathOf,
  requestIdentity,
  webTarget,
  type Referrer,
  type Target,
} from '../../../fetch/target.js';
import { isBuiltByScripts } from '../../../learn/not-found.js';
import { viewOf } from '../../../learn/view.js';
import { parsePage, type Page } from '../../../page/page.js';
import { Tag } from '../../../page/tags.js';
import { textOf } from '../../../page/text.js';
import { WrapsmithError, type Problem } from '../../../syntax/problem.js';
import { HttpError } from '../../errors.js';
import type { Folder } from '../folder.js';
import type { PageInfo } from '../protocol.js';
import { Recent } from '../recent.js';

export interface OpenPage {
  readonly id: string;
  readonly page: Page;
  readonly target: Target;
  /** Absent for a saved page. */
  readonly referrer?: Referrer;
  readonly isCaptured?: boolean;
  /** Whether it came from the web with no browser to run its scripts. */
  readonly lacksScripts?: boolean;
}

const MOST_PAGES = 100;
const MOST_COPIES = 10;
const SECONDS_TO_ANSWER = 30;
const BUILT_BY_SCRIPTS: Problem = {
  code: 'built-by-scripts',
  cause: 'this page seems to be built by scripts',
  remedy: 'If values are missing, open it again from the start screen and let its scripts run',
};

const identityOf = ({ request }: Target): string => digestOf(requestIdentity(request));

/** Pages stay parsed between clicks, so that a node's number means the same to the browser and to the engine. */
export class OpenPages {
  private readonly recent = new Recent<OpenPage>(MOST_PAGES);
  /** Pages as they once were, which show where a value came from. No wrapper reads them. */
  readonly copies = new Recent<OpenPage>(MOST_COPIES);

  constructor(private readonly folder: Folder) {}

  find(id: string): OpenPage | undefined {
    return this.recent.get(id) ?? this.copies.get(id);
  }

  get(id: string): OpenPage {
    const open = this.find(id);
    if (open) return open;
    throw new HttpError(410, {
      code: 'page-closed',
      cause: 'this page is no longer open',
      remedy: 'Reload the workbench',
    });
  }

  /** Reads a web address or a file of the folder afresh. */
  open(address: string, browser = false): Promise<OpenPage> {
    const target = isWebAddress(address) ? webTarget({ url: address }) : fileTarget(this.folder.pathOf(address));
    return this.load(target, browser);
  }

  /** The latest first. */
  all(): OpenPage[] {
    return this.recent.values();
  }

  /** The page at `wanted`, if it has been read. */
  known(wanted: Target): OpenPage | undefined {
    const identity = identityOf(wanted);
    const known = this.recent.values().find(({ target }) => identityOf(target) === identity);
    return known && this.recent.get(known.id);
  }

  async follow(from: OpenPage, request: PageRequest): Promise<OpenPage> {
    const target = linkTarget(request, from.target, from.referrer);
    const path = from.referrer ? undefined : pathOf(request.url);
    if (path !== undefined && !savedFileOf(path, fileTarget(from.page.source))) {
      const [cause, remedy] = ['the linked page was not saved with this one', 'Open the page by its web address'];
      throw new WrapsmithError({ code: 'not-saved', at: { file: this.folder.nameOf(path) }, cause, remedy });
    }
    return this.known(target) ?? this.load(target);
  }

  /** Takes in a page as the user's own browser showed it. */
  capture(url: string, html: string): OpenPage {
    const target = webTarget({ url });
    const page = parsePage(html, { source: target.source, url, fetchedAt: new Date().toISOString() });
    const { origin, host } = new URL(url);
    return this.add({ page, target, referrer: { url, start: origin, site: host, isPrivate: false }, isCaptured: true });
  }

  infoOf(open: OpenPage): PageInfo {
    const { id, page, isCaptured = false } = open;
    const { tree, source } = page;
    const address = isWebAddress(source) ? source : this.folder.nameOf(source);
    const title = tree.hasHtmlNames ? tree.tag.indexOf(Tag.Title) : -1;
    const shownTitle = (title > 0 && textOf(tree, title)) || basename(address);
    return { id, address, title: shownTitle, kind: tree.kind, isCaptured, problems: problemsOf(open) };
  }

  async load(target: Target, browser = false): Promise<OpenPage> {
    const options = { ...this.folder.fetching, browser: browser || undefined, retries: 0, timeout: SECONDS_TO_ANSWER };
    // The user sees the page, with its warnings, and judges it.
    const { page, referrer } = await firstPage(target, { ...options, pageChecks: false, reporter: { warn() {} } });
    return this.add({ page, target, referrer, lacksScripts: referrer !== undefined && !browser });
  }

  private add(read: Omit<OpenPage, 'id'>): OpenPage {
    const open = { id: randomUUID(), ...read };
    this.recent.set(open.id, open);
    return open;
  }
}

function problemsOf({ page, lacksScripts }: OpenPage): Problem[] {
  const isShell = lacksScripts && page.tree.kind === 'html' && isBuiltByScripts(viewOf(page));
  return isShell ? [...page.problems, BUILT_BY_SCRIPTS] : page.problems;
}
