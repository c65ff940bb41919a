import { regionOf, type LocaleHints } from '../locale.js';
import { matchAt } from '../match.js';

const ZONES_BY_OFFSET: Record<string, string> = {
  Z: 'Z UTC GMT WET',
  '+01:00': 'CET MEZ WEST BST',
  '+02:00': 'CEST MESZ EET',
  '+03:00': 'EEST MSK',
  '+07:00': 'WIB ICT',
  '+08:00': 'HKT SGT AWST',
  '+09:00': 'JST KST',
  '+10:00': 'AEST',
  '+11:00': 'AEDT',
  '+12:00': 'NZST',
  '+13:00': 'NZDT',
  '-04:00': 'EDT',
  '-05:00': 'EST CDT',
  '-06:00': 'MDT',
  '-07:00': 'MST PDT',
  '-08:00': 'PST',
};
const OFFSETS = new Map(
  Object.entries(ZONES_BY_OFFSET).flatMap(([offset, zones]) => zones.split(' ').map((zone) => [zone, offset])),
);
/** Abbreviations that mean different zones in different countries. */
const OFFSETS_BY_REGION: Record<string, Record<string, string>> = {
  CST: { US: '-06:00', CA: '-06:00', MX: '-06:00', CN: '+08:00', TW: '+08:00' },
  IST: { IN: '+05:30', IE: '+01:00', IL: '+02:00' },
};

const LEAD = String.raw`(?:T|(?:,|\.(?= u ))? ?(?:(?:at|um|à|a las?|às|alle(?: ore)?|ore|om|kl\.?|klo|pukul|saat|la|o|u|ve?|[во]|στις|في|ساعت|בשעה|को|এ|เวลา|[-|@·،]) )?)`;
const HALF_DAY_BEFORE = '(?<before>午前|午後|上午|下午|晚上|오전|오후|[AP]M|Ö[ÖS])? ?';
const AFTERNOON = /^(?:p|μ|م|ب|CH|ÖS)|[後下晚후]/i;
const CLOCK = String.raw`(?<hour>\d\d?)(?::(?<minute>\d\d)(?::(?<second>\d\d)(?<fraction>\.\d+)?)?|(?: ?h ?|\.(?=\d\d(?: Uhr| ?[ap]\.?m\b))|(?<=(?:kl[.o]?|pukul) \d+)\.)(?<bareMinute>\d\d)|[時时点시](?: ?(?<asianMinute>\d\d?)(?:[分분](?: ?(?<asianSecond>\d\d?)[秒초])?|(?<=[时点]\d\d))| ?(?<part>半|반(?![가-힣])|[一三]刻))?|(?= ?[ap]\.?m\b| Uhr))`;
const HALF_DAY_AFTER = String.raw`(?: ?(?<after>[ap](?:\. ?m\b\.?|m\b)|[πμ]\.μ\.|[قب]\.ظ\.?|(?:[صم]|SA|CH)(?![\u0620-\u064aa-z]))| Uhr| h\b)?`;
const TIME = new RegExp(`${LEAD}${HALF_DAY_BEFORE}${CLOCK}(?!\\d)${HALF_DAY_AFTER}`, 'iy');
// After a space, an offset needs its four digits in one piece or a plus: `10:00 -12:00` is a stretch of time.
const OFFSET =
  /(?: ?\(?(?:UTC|GMT) ?| (?=\+|-\d{4})|(?<=:\d\d:\d\d(?:\.\d+)?|T\d\d:\d\d)|(?=\+))([-+−])(\d\d?)(?::?(\d\d))?(?!\d)\)?/y;
const ZONE = / ?(?:\(([A-Z]{3,4})\)|([A-Z]{3,4}|Z)\b)/y;
const PART_MINUTES: Record<string, number> = { 一刻: 15, 半: 30, 반: 30, 三刻: 45 };
const LARGEST_OFFSET = 14;

export const twoDigits = (number: number | string): string => String(number).padStart(2, '0');

function zoneAt(text: string, position: number, hints: LocaleHints): { offset: string; length: number } {
  const numeric = matchAt(OFFSET, text, position);
  if (numeric && Number(numeric[2]) <= LARGEST_OFFSET) {
    return {
      offset: `${numeric[1] === '+' ? '+' : '-'}${twoDigits(numeric[2]!)}:${numeric[3] ?? '00'}`,
      length: numeric[0].length,
    };
  }
  const named = matchAt(ZONE, text, position);
  const name = named?.[1] ?? named?.[2] ?? '';
  const offset = OFFSETS.get(name) ?? OFFSETS_BY_REGION[name]?.[regionOf(hints) ?? ''];
  return offset ? { offset, length: named![0].length } : { offset: '', length: 0 };
}

/** The time of day that follows a date, as the part of ISO 8601 from `T` on. It has an offset only if the text does. */
export function timeAt(text: string, position: number, hints: LocaleHints): { iso: string; end: number } | undefined {
  const found = position < text.length ? matchAt(TIME, text, position) : null;
  if (!found) return undefined;
  const parts = found.groups!;
  let hour = Number(parts.hour);
  const minute = Number(parts.minute ?? parts.bareMinute ?? parts.asianMinute ?? PART_MINUTES[parts.part ?? ''] ?? 0);
  const second = Number(parts.second ?? parts.asianSecond ?? 0);
  const halfDay = parts.before ?? parts.after;
  if (halfDay && hour <= 12) hour = (hour % 12) + (AFTERNOON.test(halfDay) ? 12 : 0);
  if (hour > 23 || minute > 59 || second > 59) return undefined;
  const zone = zoneAt(text, position + found[0].length, hints);
  return {
    iso: `T${[hour, minute, second].map(twoDigits).join(':')}${parts.fraction ?? ''}${zone.offset}`,
    end: position + found[0].length + zone.length,
  };
}
