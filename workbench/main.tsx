import './ui/theme.css';
import './ui/ui.css';
import { createRoot } from 'react-dom/client';
import { App } from './shell/App.js';

createRoot(document.getElementById('workbench')!).render(<App />);
