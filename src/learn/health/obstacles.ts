// Pages that a site shows in place of its content.
import { selectIn } from '../plan/apply.js';
import { regionAt, type View } from '../view.js';

export type Obstacle = 'challenge' | 'login' | 'consent' | 'error';

interface Signs {
  readonly name: string;
  readonly remedy: string;
  /** What such a page says. */
  readonly words: RegExp;
  /** What gives it away with no words. */
  readonly css?: string;
}

/** Pages with real content have cookie banners and login boxes too, but are longer than this many letters. */
const LONGEST_NOTICE = 1200;
/** Up to this length, the title or the main heading may say what the page is. */
const LONGEST_TITLED_NOTICE = 8000;
const LONGEST_TITLE = 70;

/** In the order in which they are tried: a challenge often speaks of cookies, and has an error's code. */
export const OBSTACLES: Readonly<Record<Obstacle, Signs>> = {
  challenge: {
    name: 'a bot challenge',
    remedy: 'Slow down with --rate, or ask the site for access',
    words:
      /captcha|just a moment|attention required|checking (?:if|your) |(?:you are|you're|are you) (?:a |not a )?(?:human|robot)|robot (?:check|or human)|unusual traffic|security check|pardon our interruption|press (?:&|and) hold|(?:been|request) blocked|kein roboter|ein mensch|pas un robot|eres (?:un )?humano|人机验证|ロボットでは/i,
    css: '#challenge-form, #px-captcha, .cf-turnstile, .g-recaptcha, .h-captcha, iframe[src*=captcha], script[src*=captcha-delivery], iframe[src*=_Incapsula_]',
  },
  login: {
    name: 'a login page',
    remedy: 'Log in again with wrapsmith login, and pass the session with --session',
    words:
      /^(?:please )?(?:log|sign) ?(?:in|on)\b|(?:log|sign) ?in to (?:continue|view|see)|session (?:has )?expired|^(?:anmeld(?:en|ung)|connexion|se connecter|iniciar sesión|accedi|inloggen|вход|登录|ログイン|로그인)/i,
    css: 'input[type=password]',
  },
  consent: {
    name: 'a consent page',
    remedy: 'Accept once with wrapsmith login, and pass the session with --session',
    words:
      /before you continue|value your privacy|(?:we|site) uses? cookies|cookie (?:consent|settings|preferences)|accept (?:all|cookies)|privacy choices|bevor sie|alle akzeptieren|verwenden cookies|tout accepter|avant de continuer|aceptar tod[oa]|accetta tutt[oi]|alles accepteren/i,
  },
  error: {
    name: 'an error page',
    remedy: 'Check the address, or try again later',
    words:
      /^(?:(?:http |error )+[45]\d\d|[45]\d\d(?:$| ?[-–|:.])|error\b|oops|forbidden)|not found|(?:page|item|product) (?:does not|doesn.t|no longer) exists?|server error|bad gateway|gateway time-?out|(?:service|temporarily) unavailable|too many requests|access denied|something went wrong|(?:under|for|scheduled) maintenance|be (?:right )?back|nicht gefunden|wartungsarbeiten|introuvable|no encontrada|non trovata|niet gevonden|не найдена|页面不存在|見つかりません/i,
  },
};

/** Ask only of a page on which a wrapper is in trouble. */
export function obstacleOn(view: View): Obstacle | undefined {
  const page = regionAt(view, 0);
  const length = view.length(0);
  if (!view.tree.hasHtmlNames || length > LONGEST_TITLED_NOTICE) return undefined;
  const titles = selectIn(page, 'title, h1')
    .map((node) => view.text(node))
    .filter((title) => title.length <= LONGEST_TITLE);
  const kinds = Object.keys(OBSTACLES) as Obstacle[];
  const titled = kinds.find((kind) => titles.some((title) => OBSTACLES[kind].words.test(title)));
  if (length > LONGEST_NOTICE) return titled;
  const shows = ({ words, css }: Signs): boolean =>
    words.test(view.text(0)) || (css !== undefined && selectIn(page, css).length > 0);
  return shows(OBSTACLES.challenge) ? 'challenge' : (titled ?? kinds.find((kind) => shows(OBSTACLES[kind])));
}
