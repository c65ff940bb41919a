import { counted } from '../syntax/counted.js';
import { formatProblem, type Problem, type Reporter } from '../syntax/problem.js';
import { caller } from './caller.js';

const MOST_WARNINGS_OF_A_KIND = 10;
const COLOURS = { error: 31, warning: 33 } as const;

/** Writes messages to stderr, around a status line that stays at the bottom on a terminal. */
class Terminal implements Reporter {
  /** Shows errors only. */
  quiet = false;
  private status = '';
  private readonly warningCounts = new Map<string, number>();

  warn(problem: Problem): void {
    if (caller) return caller.tell({ warning: problem });
    const count = (this.warningCounts.get(problem.code) ?? 0) + 1;
    this.warningCounts.set(problem.code, count);
    if (!this.quiet && count <= MOST_WARNINGS_OF_A_KIND) this.print(formatProblem(problem), 'warning');
  }

  fail(problem: Problem): void {
    process.exitCode ||= 1;
    if (caller) caller.tell({ error: problem });
    else this.print(formatProblem(problem), 'error');
  }

  inform(message: string): void {
    if (caller) caller.tell({ note: message });
    else if (!this.quiet) this.print(message);
  }

  /** Replaces the status line. An empty text removes it. */
  showStatus(text: string): void {
    if (this.quiet || !process.stderr.isTTY || text === this.status) return;
    this.status = text;
    process.stderr.write(`\r\x1b[K${text.slice(0, (process.stderr.columns || 80) - 1)}`);
  }

  close(): void {
    this.showStatus('');
    for (const [code, count] of this.warningCounts) {
      const more = count - MOST_WARNINGS_OF_A_KIND;
      if (more > 0) this.inform(`… and ${counted(more, 'more warning')} of the kind ${code}`);
    }
  }

  private print(message: string, level?: keyof typeof COLOURS): void {
    const { status } = this;
    this.showStatus('');
    const coloured = level && process.stderr.isTTY && process.stderr.hasColors();
    const label = !level ? '' : coloured ? `\x1b[${COLOURS[level]}m${level}:\x1b[0m ` : `${level}: `;
    // Messages quote pages, whose control characters must not reach the terminal.
    process.stderr.write(`${label}${message.replace(/(?![\n\t])\p{Cc}/gu, '\uFFFD')}\n`);
    this.showStatus(status);
  }
}

export const terminal = new Terminal();
