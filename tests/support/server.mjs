// The real stack, started as a user starts it, in a workspace of its own.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { buildDirectory, scratchDirectory } from './paths.mjs';
import { descendants } from './processes.mjs';
import { until } from './wait.mjs';

const PROGRAMS = [
  'managed-agents',
  'ma-pool',
  'ma-intake',
  'ma-relay',
  'ma-runner',
  'ma-sandbox-trial',
  'ma-toolserver',
];
const program = path.join(buildDirectory, 'managed-agents');

/** Nothing of the developer's own, so that no test can reach a real provider. */
export const cleanEnvironment = { PATH: process.env.PATH, LANG: 'C.UTF-8' };

/** Runs a command to its end, and resolves with { code, stdout, stderr }. */
export function execute(file, args, { input = '', env, ...options } = {}) {
  return new Promise((resolve) => {
    const child = execFile(
      file,
      args,
      { env: { ...cleanEnvironment, ...env }, ...options },
      (error, stdout, stderr) =>
        resolve({ code: error ? (error.code ?? error.signal) : 0, stdout, stderr }),
    );
    child.stdin.on('error', () => {}).end(input);
  });
}

export const cli = (args, options) => execute(program, args, options);

export class Server {
  /** All that it has printed, over every start. */
  output = '';

  /**
   * `model` and `limits` go into config.yaml. `uid` runs it as that user, which needs root. `wrapper` is a
   * command to run it under, and `parent` the directory to put its workspace in.
   */
  constructor({ model, limits, env, args = [], uid, wrapper = [], parent } = {}) {
    Object.assign(this, { env, args, uid, wrapper, program, port: 0 });
    this.workspace = scratchDirectory(parent);
    this.state = path.join(this.workspace, '.managed-agents');
    this.initialised = this.#initialise(model, limits);
  }

  async #initialise(model, limits) {
    await cli(['init', this.workspace]);
    if (model) this.write('.managed-agents/config.yaml', JSON.stringify({ model, limits }));
    if (this.uid === undefined) return;
    // The build may be somewhere that this user cannot reach.
    const home = scratchDirectory();
    for (const name of PROGRAMS)
      fs.copyFileSync(path.join(buildDirectory, name), path.join(home, name));
    await execute('cp', ['-RL', path.join(buildDirectory, 'dashboard'), home]);
    await execute('chown', ['-R', `${this.uid}:${this.uid}`, this.workspace, home]);
    this.program = path.join(home, 'managed-agents');
  }

  write(name, content) {
    fs.writeFileSync(path.join(this.workspace, name), content);
  }

  async start() {
    await this.initialised;
    const [file, ...args] = [
      ...this.wrapper,
      this.program,
      'start',
      '--port',
      this.port,
      ...this.args,
    ];
    const from = this.output.length;
    this.process = spawn(file, args, {
      cwd: this.workspace,
      env: { ...cleanEnvironment, ...this.env },
      uid: this.uid,
      gid: this.uid,
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    this.closed = once(this.process, 'close');
    for (const stream of [this.process.stdout, this.process.stderr])
      stream.on('data', (text) => (this.output += text));
    const listening = () => /URL: +http:\/\/(\S+):(\d+)\n/.exec(this.output.slice(from));
    await until(() => listening() || this.process.exitCode !== null);
    if (!listening()) throw new Error(`the server did not start:\n${this.output}`);
    this.port = Number(listening()[2]);
    this.url = `http://${listening()[1].replace('0.0.0.0', '127.0.0.1')}:${this.port}`;
    return this;
  }

  /** Resolves with the exit code, once every process of the server has gone. */
  async stop(signal = 'SIGTERM') {
    this.process.kill(signal);
    return (await this.closed)[0];
  }

  /** Stops it without waiting for turns, as a second Ctrl-C does. */
  async hurry() {
    const again = setInterval(() => this.process.kill('SIGINT'), 100);
    await this.stop();
    clearInterval(again);
  }

  async restart(signal) {
    await this.stop(signal);
    return this.start();
  }

  /** Its processes, or those of one name, such as ma-runner. */
  processes(name) {
    return descendants(this.process.pid).filter((entry) => !name || entry.name === name);
  }

  /** Whether a sandbox runs a command line that holds `text`. */
  isRunning(text) {
    return this.processes().some((entry) => entry.command.includes(text));
  }

  cli(args, options) {
    return cli([...args, '--port', String(this.port)], options);
  }
}
