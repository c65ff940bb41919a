import { create } from 'zustand';

type Theme = 'light' | 'dark';

const STORED = 'wrapsmith-theme';
const system = matchMedia('(prefers-color-scheme: dark)');

/** The system's theme holds until the user chooses one. */
function currentTheme(): Theme {
  const isDark = (localStorage.getItem(STORED) ?? (system.matches ? 'dark' : 'light')) === 'dark';
  return isDark ? 'dark' : 'light';
}

export const useTheme = create<Theme>(currentTheme);

function applyTheme(): void {
  document.documentElement.style.colorScheme = currentTheme();
  useTheme.setState(currentTheme(), true);
}

export function switchTheme(): void {
  localStorage.setItem(STORED, currentTheme() === 'dark' ? 'light' : 'dark');
  applyTheme();
}

system.addEventListener('change', applyTheme);
applyTheme();
