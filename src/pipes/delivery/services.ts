// The chat and push services that a webhook may lead to: the form that each takes, its markup and its limits.
import type { Fields, Value } from '../../records/record.js';
import type { DeliveryDefinition } from '../definition/format.js';

export type ServiceName = Exclude<DeliveryDefinition<'webhook'>['service'], 'none' | undefined>;

export interface ChatService {
  /** Matches a host and path. Where the path is telling enough, the host may be a proxy's. */
  readonly address: RegExp;
  /** The request's body, where the pipe gives none. */
  readonly body: (message: { subject: string; text: string }, url: URL) => Fields | string;
  /** Keeps a page's text from being read as markup. `own` is the pipe's `body`, if it has one. */
  readonly escape?: (text: string, own?: Value) => string;
  /** The longest text under each key of the body, or under `*` for any other. */
  readonly longest?: Readonly<Record<string, number>>;
  /** Whether a whole body is small enough. */
  readonly takes?: (body: string) => boolean;
}

const ZERO_WIDTH_SPACE = '\u200b';
/** A backslash in an address would become part of the link. */
const DISCORD_MARKUP = /(https?:\/\/[^\s<>()[\]]+)|[\\*_~`|[\]<]|^[-#>]/gm;
/** Teams counts its 28 kB in UTF-16, and adds to the card. */
const LONGEST_CARD = 12_000;

const withEntities = (text: string): string =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

export const SERVICES: Readonly<Record<ServiceName, ChatService>> = {
  slack: {
    address: /^hooks\.slack(?:-gov)?\.com\/services\//,
    body: ({ subject, text }) => ({ text: `${subject}\n${text}`, mrkdwn: false, unfurl_links: false }),
    // In blocks, Slack reads even a plain @here as a call to everyone.
    escape: (text, own) =>
      withEntities(own ? text.replace(/@(?=here|channel|everyone)/g, `@${ZERO_WIDTH_SPACE}`) : text),
    // This is the limit of a block. A plain text is split at 4,000 characters and cut at 40,000.
    longest: { '*': 3000 },
  },
  discord: {
    address: /(?:^(?:\w+\.)?discord(?:app)?\.com|(?=.*\/\d{17}))\/api\/(?:v\d+\/)?webhooks\/\d+\/[\w-]+\/?$/,
    // The flag keeps each address in the text from growing a preview.
    body: ({ subject, text }) => ({ content: `**${subject}**\n${text}`, allowed_mentions: { parse: [] }, flags: 4 }),
    escape(text, own) {
      const plain = text.replace(DISCORD_MARKUP, (sign, address?: string) => address ?? `\\${sign}`);
      // A pipe's own body may mean to call someone, so only the calls in a page's text are broken up.
      return own ? plain.replace(/@(?=everyone|here|[!&]?\d+>)/g, `@${ZERO_WIDTH_SPACE}`) : plain;
    },
    longest: { content: 2000, description: 4096, value: 1024 },
    takes: (body) => body.length <= 6000,
  },
  teams: {
    address: /^[^/]+\.webhook\.office\.com\//,
    body: adaptiveCard,
    takes: (body) => body.length <= LONGEST_CARD && Buffer.byteLength(body) <= 2 * LONGEST_CARD,
  },
  telegram: {
    address: /\/bot\d+:[\w-]+\/sendMessage$/i,
    body: ({ subject, text }, { searchParams }) => ({
      chat_id: searchParams.get('chat_id'),
      text: `${subject}\n${text}`,
      link_preview_options: { is_disabled: true },
    }),
    escape(text, own) {
      const mode = String((Object(own) as { parse_mode?: string }).parse_mode).toLowerCase();
      if (mode === 'html') return withEntities(text);
      if (mode === 'markdown') return text.replace(/[_*`[]/g, '\\$&');
      return mode === 'markdownv2' ? text.replace(/[\\_*[\]()~`>#+=|{}.!-]/g, '\\$&') : text;
    },
    longest: { text: 4096 },
  },
  ntfy: {
    address: /^ntfy\./,
    body: ({ text }) => text,
    // From 4,096 bytes on, a message becomes an attachment, or is refused.
    takes: (body) => Buffer.byteLength(body) < 4096,
  },
};

/** Power Automate, whose flows may post to Teams or read the plain JSON. They get both in one body. */
export const WORKFLOW_HOST = /\.(?:logic\.azure\.com|api\.powerplatform\.com)$/;

export function serviceAt({ hostname, pathname }: URL): ServiceName | undefined {
  return (Object.keys(SERVICES) as ServiceName[]).find((name) => SERVICES[name].address.test(hostname + pathname));
}

/** A text run is the one element of a card that reads no Markdown. */
function adaptiveCard({ subject, text }: { subject: string; text: string }): Fields {
  const block = (line: string, more: Fields = {}): Fields => ({
    type: 'RichTextBlock',
    spacing: 'None',
    inlines: [{ type: 'TextRun', text: line, ...more }],
  });
  const body = [block(subject, { weight: 'Bolder' }), ...text.split('\n').map((line) => block(line))];
  const content = { type: 'AdaptiveCard', version: '1.2', body };
  return { type: 'message', attachments: [{ contentType: 'application/vnd.microsoft.card.adaptive', content }] };
}

/** Whether a service takes a body, which may be JSON, a form or plain text. */
export function fits({ longest = {}, takes }: ChatService, body: string): boolean {
  if (takes?.(body) === false) return false;
  const isShort = (key: string, value: unknown): boolean =>
    typeof value !== 'string' || value.length <= (longest[key] ?? longest['*'] ?? Infinity);
  let allAreShort = true;
  try {
    JSON.parse(body, (key, value: unknown) => void (allAreShort &&= isShort(key, value)));
    return allAreShort;
  } catch {
    return [...new URLSearchParams(body)].every(([key, value]) => isShort(key, value));
  }
}
