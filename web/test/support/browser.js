import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

export function launch() {
  return chromium.launch(options());
}

/** With a profile, so that OPFS is on a disk and not in memory. */
export function launchOnDisk(profile) {
  return chromium.launchPersistentContext(profile, options());
}

/** Chromium from CHROMIUM or PATH, kept from calling home. */
function options() {
  const executablePath = process.env.CHROMIUM ?? programOnPath('chromium', 'chromium-browser', 'google-chrome');
  if (!executablePath) throw new Error('No Chromium was found. Put it on PATH, or set CHROMIUM.');
  const args = ['--disable-gpu', '--disable-quic', '--disable-background-networking', '--disable-component-update'];
  return { executablePath, args: [...args, '--enable-features=WebMCP'] };
}

export function programOnPath(...names) {
  const paths = process.env.PATH.split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  return paths.find((path) => existsSync(path));
}
