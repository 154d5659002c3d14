import { site } from './harness.js';
import { onDisk } from './skills.js';

export const open = (page) => page.goto(`${site.origin}/playground/`);
export const sees = (page, text) => page.getByText(text).first().waitFor();
export const buttonNamed = (page, name) => page.getByRole('button', { name, exact: true });

/** Takes a path or a folder in memory. */
export async function openFolder(page, folder) {
  await open(page);
  await page.setInputFiles('#folder', typeof folder === 'string' ? folder : onDisk(folder));
  await sees(page, 'Checked ');
}

export function openFile(page, name, bytes) {
  return page.setInputFiles('#file', { name, mimeType: 'application/octet-stream', buffer: Buffer.from(bytes) });
}

/** Runs the one tool of the open skill, and gives the view of its result. */
export async function runTool(page) {
  await buttonNamed(page, 'Run').click();
  const result = page.locator('.webskill-result');
  await result.waitFor();
  return result;
}
