import { House, Moon, MousePointerClick, Puzzle, Sun, Table2, Workflow, type LucideIcon } from 'lucide-react';
import { lazy, Suspense, useEffect, type ComponentType, type ReactNode } from 'react';
import { Builder } from '../builder/Builder.js';
import { Data } from '../data/Data.js';
import { Pairing } from '../pairing/Pairing.js';
import { Opening, Start } from '../start/Start.js';
import { IconButton } from '../ui/controls.js';
import { Remedies, type Controls } from '../ui/Remedies.js';
import { Loading } from '../ui/states.js';
import { useUnsaved } from './kept.js';
import { Notices } from './Notices.js';
import { hashOf, useRoute } from './route.js';
import { Rivalries } from './Saving.js';
import { switchTheme, useTheme } from './theme.js';
import './shell.css';
import '../pipes/pipes.css';

interface Screen {
  readonly path: string;
  readonly title: string;
  readonly icon: LucideIcon;
  readonly View: ComponentType<{ route: readonly string[] }>;
}

const SCREENS: readonly Screen[] = [
  { path: '', title: 'Start', icon: House, View: Start },
  { path: 'builder', title: 'Builder', icon: MousePointerClick, View: Builder },
  { path: 'data', title: 'Data', icon: Table2, View: Data },
  { path: 'pipes', title: 'Pipes', icon: Workflow, View: lazy(() => import('../pipes/Pipes.js')) },
  { path: 'extension', title: 'Extension', icon: Puzzle, View: Pairing },
];

const toExtension = (): ReactNode => (
  <a className="button" href={hashOf('extension')}>
    Send it from your own browser
  </a>
);
const REMEDIES: Controls = { login: toExtension, '--session': toExtension };

export function App(): ReactNode {
  const [path, ...route] = useRoute();
  const theme = useTheme();
  const isSaved = useUnsaved((unsaved) => unsaved.length === 0);
  const screen = SCREENS.find((each) => each.path === path) ?? SCREENS[0]!;
  useEffect(() => void (document.title = `${screen.title} · Wrapsmith`), [screen]);
  return (
    <Remedies controls={REMEDIES}>
      <div className="shell" data-saved={isSaved}>
        <nav className="rail" aria-label="Screens">
          <img src="/workbench/icon.svg" alt="Wrapsmith" width={28} height={28} />
          {SCREENS.map(({ path, title, icon: Icon }) => (
            <a key={path} href={hashOf(path)} aria-current={path === screen.path ? 'page' : undefined}>
              <Icon />
              {title}
            </a>
          ))}
          <IconButton icon={theme === 'dark' ? Sun : Moon} label="Switch the theme" onClick={switchTheme} />
        </nav>
        <main>
          <Suspense fallback={<Loading />}>
            {path === 'open' ? <Opening key={location.hash} route={route} /> : <screen.View route={route} />}
          </Suspense>
        </main>
        <Notices>
          <Rivalries />
        </Notices>
      </div>
    </Remedies>
  );
}
