import fs from 'node:fs';
import path from 'node:path';
import { chromium } from 'playwright-core';

const FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

/** The one that CHROMIUM names, or else `chromium` on the PATH. */
export function launchChromium() {
  const onPath = process.env.PATH.split(':').map((folder) => path.join(folder, 'chromium'));
  const executablePath = process.env.CHROMIUM ?? onPath.find((file) => fs.existsSync(file));
  if (!executablePath) throw new Error('Install chromium, or set CHROMIUM to its path.');
  return chromium.launch({ executablePath, args: FLAGS });
}
