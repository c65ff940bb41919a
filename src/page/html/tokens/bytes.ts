/** The bytes that markup is made of. In UTF-8, none of them is ever part of another character. */
export enum Byte {
  Null = 0x00,
  LineFeed = 0x0a,
  Return = 0x0d,
  Space = 0x20,
  Bang = 0x21,
  Quote = 0x22,
  Ampersand = 0x26,
  Apostrophe = 0x27,
  Dash = 0x2d,
  Slash = 0x2f,
  Less = 0x3c,
  Equals = 0x3d,
  Greater = 0x3e,
  Question = 0x3f,
  FirstNonAscii = 0x80,
}

export function isSpace(byte: number): boolean {
  return byte <= Byte.Space && (byte === Byte.Space || (byte >= 0x09 && byte <= Byte.Return && byte !== 0x0b));
}

export function isLetter(byte: number): boolean {
  return (byte | 0x20) >= 0x61 && (byte | 0x20) <= 0x7a;
}

export function endsTagName(byte: number): boolean {
  return byte === Byte.Greater || byte === Byte.Slash || isSpace(byte);
}

export function lowerCase(byte: number): number {
  return byte >= 0x41 && byte <= 0x5a ? byte | 0x20 : byte;
}
