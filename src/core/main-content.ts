import { mainContent as finder } from '../analysis/content.js';
import type { ContentFinder } from './stand-ins/content.js';

/** For `compile`, where a wrapper uses `maincontent`. */
export const mainContent: ContentFinder = finder;
