import { useSyncExternalStore } from 'react';

function subscribe(onChange: () => void): () => void {
  addEventListener('hashchange', onChange);
  return () => removeEventListener('hashchange', onChange);
}

export const hashOf = (...parts: string[]): string => `#/${parts.map(encodeURIComponent).join('/')}`;

export function goTo(...parts: string[]): void {
  // An address that opens something stays out of the history, or going back would open it again.
  if (/^#\/open\//.test(location.hash)) location.replace(hashOf(...parts));
  else location.hash = hashOf(...parts);
}

/** An address that was typed may hold a bare `%`. */
function decoded(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

/** The screen's name, and then its own parts of the address. */
export function useRoute(): string[] {
  const hash = useSyncExternalStore(subscribe, () => location.hash);
  return hash.slice(2).split('/').map(decoded);
}
