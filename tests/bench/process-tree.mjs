// CPU time and memory of a process and all its descendants, read from /proc.
import fs from 'node:fs';

const MS_PER_TICK = 10;

function read(path) {
  try {
    return fs.readFileSync(path, 'utf8');
  } catch {
    return ''; // the process ended meanwhile
  }
}

function tree(root) {
  const all = fs
    .readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .map((pid) => {
      const fields = read(`/proc/${pid}/stat`).split(') ').pop().split(' ').map(Number);
      return {
        pid: Number(pid),
        parent: fields[1],
        ticks: fields[11] + fields[12] + fields[13] + fields[14],
      };
    });
  const found = all.filter((entry) => entry.pid === root);
  if (!found.length) throw new Error(`no process ${root}`);
  for (const { pid } of found) found.push(...all.filter((entry) => entry.parent === pid));
  return found;
}

const sum = (numbers) => numbers.reduce((total, n) => total + n, 0);
const pssKiB = (pid) => Number(/^Pss:\s+(\d+)/m.exec(read(`/proc/${pid}/smaps_rollup`))?.[1] ?? 0);

export const cpuMs = (root) => sum(tree(root).map((entry) => entry.ticks)) * MS_PER_TICK;
export const memoryMiB = (root) => sum(tree(root).map((entry) => pssKiB(entry.pid))) / 1024;
