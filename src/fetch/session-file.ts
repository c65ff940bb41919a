// Tells files that hold a login by their content, since the user chooses their names.
import { closeSync, openSync, readFileSync, readSync, statSync } from 'node:fs';

const HEAD_BYTES = 4096;
const LARGEST_SESSION = 50_000_000;
/** Closing a database's file would release the locks that SQLite holds in this process. */
const DATABASE = /\.(?:db|sqlite3?)$/i;
const SESSION_START = /^\s*\{.*"(?:cookies|origins|loginUrl)"\s*:/s;
const NETSCAPE_COOKIE = /^\S+[ \t]+(?:true|false)[ \t]+\/\S*[ \t]+(?:true|false)[ \t]+-?[\d.]*(?:e\+?\d+)?[ \t]/im;

/** Whether `path` is a file for `--session` or `--cookies`. */
export function isSessionFile(path: string): boolean {
  try {
    const status = statSync(path);
    if (!status.isFile() || status.size > LARGEST_SESSION || DATABASE.test(path)) return false;
    const head = headOf(path);
    return NETSCAPE_COOKIE.test(head) || (SESSION_START.test(head) && holdsLogin(readFileSync(path, 'utf8')));
  } catch {
    return false; // What cannot be read is not given away.
  }
}

function headOf(path: string): string {
  const [file, head] = [openSync(path, 'r'), Buffer.alloc(HEAD_BYTES)];
  try {
    return head.toString('utf8', 0, readSync(file, head));
  } finally {
    closeSync(file);
  }
}

function holdsLogin(json: string): boolean {
  return (
    /"localStorage"\s*:\s*\[/.test(json) || ['"cookies"', '"domain"', '"value"'].every((key) => json.includes(key))
  );
}
