// Takes docs/images/workbench.png, by building a wrapper for the example shop. It needs a build and Chromium.
import { join } from 'node:path';
import { root, scratchFolder } from '../bench/support.mjs';
import { openWorkbench } from '../bench/workbench.mjs';

const { page, frame, name, close } = await openWorkbench(scratchFolder(), { deviceScaleFactor: 1.5 });
await page.getByText('Try the example shop').click();
for (const [text, field] of [
  ['Brass desk lamp', 'name'],
  ['4.6 stars', 'rating'],
]) {
  await frame.getByText(text).click();
  await name(field);
}
await frame.getByText('$189.00').click();
await page.getByRole('gridcell', { name: '74.5' }).waitFor();
await page.getByLabel('Name of the field').waitFor();
await page.mouse.move(0, 0);
await page.screenshot({ path: join(root, 'docs/images/workbench.png'), animations: 'disabled' });
await close();
