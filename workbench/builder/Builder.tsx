import { MousePointerClick } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { report } from '../shell/Notices.js';
import { hashOf } from '../shell/route.js';
import { Remedies } from '../ui/Remedies.js';
import { Split } from '../ui/Split.js';
import { Empty, Loading } from '../ui/states.js';
import { Header } from './Header.js';
import { Output } from './Output.js';
import { Pages } from './Pages.js';
import { BUILDER_CONTROLS } from './remedies.js';
import { comeBack } from './session.js';
import { Sidebar } from './Sidebar.js';
import { Source } from './Source.js';
import { useBuilder } from './store.js';
import './builder.css';

export function Builder(): ReactNode {
  const isBlank = useBuilder(
    ({ pages, missing, text, saved }) => pages.length + missing.length === 0 && text === '' && saved === undefined,
  );
  const isLoading = useBuilder(({ isLoading, pages }) => isLoading && pages.length === 0);
  const [isBack, setBack] = useState(false);
  useEffect(() => void comeBack().then(() => setBack(true), report), []);
  if (isLoading || (isBlank && !isBack)) return <Loading>Opening</Loading>;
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
    <Remedies controls={BUILDER_CONTROLS}>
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
    </Remedies>
  );
}
