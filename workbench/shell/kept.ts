// Values that the server keeps, so that they outlast a reload and a restart, and all tabs show the same.
import { useCallback, useSyncExternalStore } from 'react';
import { create } from 'zustand';
import type { Entry, Written } from '../../src/server/workbench/store.js';
import { ask } from './api.js';
import { report } from './Notices.js';

const RETRY_MS = 2000;

const all = new Map<string, Kept<unknown>>();
const otherTabs = new BroadcastChannel('kept');

/** The values that the server does not have yet. */
export const useUnsaved = create<readonly Kept<unknown>[]>(() => []);

export class Kept<Value> {
  /** Settles once `value` is the server's. */
  readonly loaded: Promise<void>;
  isLoaded = false;
  value?: Value;
  /** What another tab wrote while this one changed it too. Nothing is written until the user has chosen. */
  rival?: Entry<Value>;
  isSaved = true;

  private readonly path: string;
  private readonly listeners = new Set<(isFromElsewhere: boolean) => void>();
  private revision = 0;
  private writing?: Promise<void>;
  private hasFailed = false;

  constructor(readonly key: string) {
    this.path = `workbench/kept?${new URLSearchParams({ key })}`;
    this.loaded = this.load()
      .catch(report)
      .then(() => {
        this.isLoaded = true;
        this.announce(false);
      });
  }

  /** `undefined` removes it. */
  set(value: Value | undefined): void {
    if (JSON.stringify(value) === JSON.stringify(this.value)) return;
    this.value = value;
    this.isSaved = false;
    this.announce(false);
    void this.save();
  }

  /** Gives the function that ends it. */
  readonly subscribe = (listener: (isFromElsewhere: boolean) => void): (() => void) => {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  };

  /** Takes up what has been written elsewhere, unless this tab has changes of its own. */
  async load(): Promise<void> {
    const entry = await ask<Entry<Value>>('GET', this.path);
    if (this.isSaved && entry.revision > this.revision) this.take(entry);
  }

  /** For a value that the server has changed itself. */
  async refresh(): Promise<void> {
    await this.load();
    otherTabs.postMessage(this.key);
  }

  save(): Promise<void> {
    return (this.writing ??= this.write().finally(() => (this.writing = undefined)));
  }

  settle(winner: 'mine' | 'theirs'): void {
    const rival = this.rival!;
    this.rival = undefined;
    if (winner === 'theirs') return this.take(rival);
    this.revision = rival.revision;
    this.announce(false);
    void this.save();
  }

  private take({ revision, value }: Entry<Value>): void {
    Object.assign(this, { revision, value, isSaved: true });
    this.announce(true);
  }

  private async write(): Promise<void> {
    try {
      while (!this.isSaved && !this.rival) await this.send(this.value);
      this.hasFailed = false;
    } catch (error) {
      if (!this.hasFailed) report(error);
      this.hasFailed = true;
      setTimeout(() => void this.save(), RETRY_MS);
    }
  }

  private async send(value: Value | undefined): Promise<void> {
    const written = await ask<Written>('PUT', this.path, { seen: this.revision, value });
    const entry = 'rival' in written ? (written.rival as Entry<Value>) : { ...written, value };
    if (JSON.stringify(entry.value) === JSON.stringify(value)) {
      this.revision = entry.revision;
      this.isSaved = value === this.value;
      otherTabs.postMessage(this.key);
    } else this.rival = entry;
    this.announce(false);
  }

  private announce(isFromElsewhere: boolean): void {
    useUnsaved.setState(
      [...all.values()].filter(({ isSaved }) => !isSaved),
      true,
    );
    for (const listener of this.listeners) listener(isFromElsewhere);
  }
}

/** A key is a kind and a name, such as `draft/shop.elog`. The name is what the user is told in a conflict. */
export function kept<Value>(key: string): Kept<Value> {
  if (!all.has(key)) all.set(key, new Kept(key));
  return all.get(key) as Kept<Value>;
}

/** As `useState`. The value is `undefined` until it is loaded, and where none is kept. */
export function useKept<Value>(
  key: string,
): [value: Value | undefined, set: (value: Value | undefined) => void, isLoaded: boolean] {
  const entry = kept<Value>(key);
  const value = useSyncExternalStore(entry.subscribe, () => entry.value);
  const isLoaded = useSyncExternalStore(entry.subscribe, () => entry.isLoaded);
  return [value, useCallback((next) => entry.set(next), [entry]), isLoaded];
}

/** Says whether the server now has everything. */
export async function saveKept(): Promise<boolean> {
  await Promise.all(useUnsaved.getState().map((entry) => entry.save()));
  return useUnsaved.getState().length === 0;
}

// A failure to look for news loses nothing, since a write that comes too late is refused.
const reload = (entry?: Kept<unknown>): void => void entry?.load().catch(() => undefined);
otherTabs.onmessage = ({ data: key }: MessageEvent<string>) => reload(all.get(key));
addEventListener('focus', () => all.forEach(reload));
addEventListener('beforeunload', (event) => useUnsaved.getState().length > 0 && event.preventDefault());
