// The processes that a test started, and theirs, read from /proc.
import fs from 'node:fs';

function read(pid, name) {
  try {
    return fs.readFileSync(`/proc/${pid}/${name}`, 'utf8');
  } catch {
    return ''; // it has ended
  }
}

function describe(pid) {
  const [, name, rest = ''] = /\((.*)\) (.*)/s.exec(read(pid, 'stat')) ?? [];
  const fields = rest.split(' ');
  return { pid, name, state: fields[0], parent: Number(fields[1]), started: fields[19] };
}

/** Each has pid, name, parent and command. */
export function descendants(root) {
  const all = fs.readdirSync('/proc').map(Number).filter(Boolean).map(describe);
  const found = all.filter((entry) => entry.parent === root);
  for (const { pid } of found) found.push(...all.filter((entry) => entry.parent === pid));
  return found
    .filter((entry) => entry.state !== 'Z')
    .map((entry) => ({ ...entry, command: read(entry.pid, 'cmdline').replaceAll('\0', ' ') }));
}

/** Whether a process from descendants() still runs, even if its pid has been given to another. */
export function isAlive(entry) {
  const now = describe(entry.pid);
  return now.started === entry.started && now.state !== 'Z';
}

export const statusOf = (pid, key) =>
  new RegExp(`^${key}:\\s*(\\S+)`, 'm').exec(read(pid, 'status'))?.[1];
