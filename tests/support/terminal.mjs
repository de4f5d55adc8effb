// The command line as it runs over time: on a real pseudo-terminal, or with pipes.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { buildDirectory } from './paths.mjs';
import { cleanEnvironment } from './server.mjs';
import { until } from './wait.mjs';

const program = `${buildDirectory}/managed-agents`;
const quote = (word) => `'${String(word).replaceAll("'", `'\\''`)}'`;

export const KEYS = { ctrlA: '\x01', ctrlC: '\x03', ctrlD: '\x04', up: '\x1b[A', left: '\x1b[D' };

class Running {
  /** All that it has printed, on either stream. */
  output = '';
  #seen = 0;

  constructor(t, file, args, env) {
    this.process = spawn(file, args, { env: { ...cleanEnvironment, ...env } });
    this.process.stdin.on('error', () => {});
    for (const stream of [this.process.stdout, this.process.stderr])
      stream.setEncoding('utf8').on('data', (text) => (this.output += text));
    /** Resolves with the exit code, or the signal. */
    this.ended = once(this.process, 'close').then(([code, signal]) => code ?? signal);
    t.after(() => this.process.kill('SIGKILL'));
  }

  type(text) {
    this.process.stdin.write(text);
  }

  /** Waits for `pattern` to be printed after the last one that was waited for. */
  async shows(pattern) {
    const match = await until(() => pattern.exec(this.output.slice(this.#seen))).catch(() => {
      throw new Error(`${pattern} did not come:\n${JSON.stringify(this.output)}`);
    });
    this.#seen += match.index + match[0].length;
    return match;
  }
}

/** Ends with the test `t`. */
export const runPiped = (t, server, args, env) =>
  new Running(t, program, [...args, '--port', server.port], env);

/** The same, with a terminal for all three streams. */
export function runOnTerminal(t, server, args, { env } = {}) {
  const words = [program, ...args, '--port', server.port].map(quote).join(' ');
  const command = `stty cols 200 rows 50; exec ${words}`;
  return new Running(t, 'script', ['-qefc', command, '/dev/null'], { TERM: 'xterm', ...env });
}
