// Skills for tests, and the ways in which they reach a server.
import fs from 'node:fs';
import path from 'node:path';
import { zipOf } from './zip.mjs';

export const skillText = (name, description = 'Counts words.') =>
  `---\nname: ${name}\ndescription: ${description}\n---\nRun scripts/count.\n`;

/** The entries of a skill whose script prints `word`. */
export const skillOf = (name, word = 'one') => [
  [`${name}/SKILL.md`, skillText(name, `Says ${word}.`)],
  [`${name}/scripts/count`, `#!/bin/sh\necho ${word}\n`],
];

export const asParts = (entries) => entries.map(([name, bytes]) => new File([bytes], name));
export const asZip = (entries) => [new File([zipOf(entries)], 'skill.zip')];
export const choiceOf = ({ id }, version) => ({ type: 'custom', skill_id: id, version });

export function writeEntries(root, entries) {
  for (const [name, content, { mode } = {}] of entries) {
    fs.mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
    fs.writeFileSync(path.join(root, name), content, { mode });
  }
}
