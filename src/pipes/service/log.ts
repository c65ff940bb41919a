import { pino } from 'pino';
import { redacted } from '../../syntax/redact.js';

type Write = (fields: object, message: string) => void;

/** The part of a pino logger that services use. */
export interface Log {
  readonly info: Write;
  readonly warn: Write;
  readonly error: Write;
}

export const LOG_LEVELS = ['info', 'warn', 'error', 'silent'] as const;
export type LogLevel = (typeof LOG_LEVELS)[number];

/** Writes a line of JSON to stderr for each event. */
export function jsonLog(level: LogLevel = 'info'): Log {
  const formatters = { level: (label: string) => ({ level: label }) };
  const hooks = { streamWrite: redacted };
  return pino({ level, formatters, hooks, timestamp: pino.stdTimeFunctions.isoTime }, process.stderr);
}
