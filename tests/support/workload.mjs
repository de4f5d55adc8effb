// Steady work for a server that is being mistreated, and the promises that must hold afterwards.
//
// Each message has the model run two commands and answer. Every command that the model asks for is
// different, and appends its own line to a file, so one that ran twice shows.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { ofType, textOf, userMessage } from './api.mjs';
import { bash } from './model.mjs';
import { execute } from './server.mjs';
import { until } from './wait.mjs';

/** A small generator, so that a run can be repeated from its seed. */
export function seededRandom(seed) {
  let state = seed;
  return (below) => (state = (state * 48271) % 0x7fffffff) % below;
}

export class Workload {
  #stopping = false;
  #commands = 0;
  #clients = [];

  constructor({ api, model, server }) {
    Object.assign(this, { api, server });
    model.fallback = ({ history }) => {
      const results = history.length - 1 - history.findLastIndex(({ role }) => role === 'user');
      if (results >= 4) return { text: ['Done', sleep(5, '.')] };
      return bash(`echo ${++this.#commands} >> log; sleep 0.02`);
    };
    // Holding every request of a long run would take more memory than the server does.
    model.intercept = () => void model.requests.splice(0);
  }

  async start(count) {
    for (let i = 0; i < count; i++) {
      const client = { session: await this.api.session(), acknowledged: [], seen: [] };
      client.tasks = [this.#send(client), this.#watch(client)];
      this.#clients.push(client);
    }
  }

  get acknowledged() {
    return this.#clients.flatMap((client) => client.acknowledged).length;
  }

  /** Sends until it is acknowledged, and sends the next when the last has been read. */
  async #send({ session, acknowledged, seen }) {
    while (!this.#stopping) {
      const text = `Message ${acknowledged.length}`;
      const options = { headers: { 'idempotency-key': session.id + text } };
      const send = () =>
        this.api.post(`${session.path}/events`, { events: [userMessage(text)] }, options);
      const [{ id }] = (await until(() => send().catch(() => null), 'an acknowledgement')).data;
      acknowledged.push({ id, text });
      await until(
        () =>
          this.#stopping || seen.slice(-200).some((event) => event.id === id && event.processed_at),
        'a message to be read',
      );
      await sleep(40);
    }
  }

  /** Follows the log, and resumes from its cursor whenever the stream breaks. */
  async #watch(client) {
    while (!client.finished) {
      const cursor = { 'last-event-id': String(client.seen.at(-1)?.seq ?? 0) };
      client.stream = await client.session.watch('', cursor, client.seen).catch(() => null);
      if (client.finished) client.stream?.close();
      await (client.stream?.done ?? sleep(20));
    }
  }

  async #verify({ session, acknowledged, seen }) {
    const events = await session.settled();
    await until(() => seen.at(-1)?.seq === events.at(-1).seq, 'the stream to catch up');

    assert.deepEqual(
      seen.map((event) => event.seq),
      seen.map((_, i) => i + 1),
      'no gap or repeat',
    );
    assert.deepEqual(
      seen.filter((event) => event.processed_at),
      events,
      'what was published is still there',
    );
    const messages = ofType(events, 'user.message').map((event) => ({
      id: event.id,
      text: textOf(event),
    }));
    assert.deepEqual(messages, acknowledged, 'each acknowledged message is there once');
    assert.deepEqual(ofType(events, 'session.error'), []);
    assert.equal(
      textOf(events.findLast((event) => event.content)),
      'Done.',
      'the last turn finished',
    );

    const lines = fs
      .readFileSync(`${this.server.state}/sandbox/${session.id}/workspace/log`, 'utf8')
      .trim()
      .split('\n');
    const uses = ofType(events, 'agent.tool_use');
    const results = ofType(events, 'agent.tool_result');
    const numberOf = (use) => /\d+/.exec(use.input.command)[0];
    const recorded = new Set(uses.map(numberOf));
    const ran = new Set(lines);
    assert.equal(ran.size, lines.length, 'no command ran twice');
    assert.ok(
      lines.every((line) => recorded.has(line)),
      'no command ran that is not in the log',
    );
    assert.deepEqual(
      results.map((result) => result.tool_use_id),
      uses.map((use) => use.id),
    );
    assert.ok(uses.every((use, i) => results[i].is_error || ran.has(numberOf(use))));
    return { commands: uses.length, cut: results.filter((result) => result.is_error).length };
  }

  /** Stops sending, waits for every turn, and checks. Resolves with what was done, for the record. */
  async finish() {
    this.#stopping = true;
    const totals = { messages: 0, commands: 0, cut: 0 };
    try {
      for (const client of this.#clients) {
        await client.tasks[0];
        const { commands, cut } = await this.#verify(client);
        totals.messages += client.acknowledged.length;
        totals.commands += commands;
        totals.cut += cut;
      }
    } finally {
      for (const client of this.#clients) {
        client.finished = true;
        client.stream?.close();
      }
    }
    await this.server.stop();
    const { stdout } = await execute('sqlite3', [
      `${this.server.state}/data.db`,
      'PRAGMA integrity_check',
      'PRAGMA foreign_key_check',
    ]);
    assert.equal(stdout, 'ok\n');
    return totals;
  }
}

/** Kills every process of the server at once, as a power cut or the OOM killer might. */
export async function killEverything(server) {
  const processes = server.processes();
  const runtime = /\/tmp\/managed-agents-\w+/.exec(processes.map((entry) => entry.command).join());
  for (const { pid } of [server.process, ...processes]) kill(pid, 'SIGKILL');
  // And what any of them has started since the list was made.
  for (const { pid } of processes) kill(-pid, 'SIGKILL');
  await server.closed;
  if (runtime) fs.rmSync(runtime[0], { recursive: true, force: true });
}

export function kill(pid, signal) {
  try {
    process.kill(pid, signal);
  } catch (error) {
    if (error.code !== 'ESRCH') throw error;
  }
}
