import { MousePointerClick } from 'lucide-react';
import type { ReactNode } from 'react';
import { hashOf } from '../shell/route.js';
import { Split } from '../ui/Split.js';
import { Empty } from '../ui/states.js';
import { Header } from './Header.js';
import { Output } from './Output.js';
import { Pages } from './Pages.js';
import { Sidebar } from './Sidebar.js';
import { Source } from './Source.js';
import { useBuilder } from './store.js';
import './builder.css';

export function Builder(): ReactNode {
  const isBlank = useBuilder(({ pages, text, saved }) => pages.length === 0 && text === '' && saved === undefined);
  if (isBlank) {
    const start = (
      <a className="button primary" href={hashOf('')}>
        Open a page
      </a>
    );
    return (
      <Empty icon={MousePointerClick} title="No page is open" actions={start}>
        Open a page or a wrapper, and build on it by clicking.
      </Empty>
    );
  }
  return (
    <>
      <Header />
      <Split label="Width of the patterns" share={22}>
        <Sidebar />
        <Split label="Height of the page" share={64} isVertical>
          <Pages />
          <Split label="Width of the table" share={54}>
            <Output />
            <Source />
          </Split>
        </Split>
      </Split>
    </>
  );
}
