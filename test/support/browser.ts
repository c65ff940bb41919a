import { findChromium } from '../../src/fetch/chromium.js';

function isInstalled() {
  try {
    return Boolean(findChromium());
  } catch {
    return false;
  }
}

/** For `describe.skipIf(!hasChromium)`. Under CI it is always true, so that a missing browser fails the run. */
export const hasChromium = isInstalled() || Boolean(process.env.CI);
