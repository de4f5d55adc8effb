// Black-box benchmark of a running server that has the /messages route. Needs wrk.
//
//   node yardstick.mjs --url http://127.0.0.1:3000 --pid PID [--key KEY] [--only read,turns] [--json]
//
// PID is the root of the server's process tree (nginx, pool, runner and sandboxes all count).
// Give each workload a fresh server and workspace, whose model is instant-model.mjs:
//   model: {provider: openai_compatible, base_url: "http://127.0.0.1:PORT/v1", api_key: unused}
// Every reply is checked, so a wrong or missing answer fails its workload.
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs, promisify } from 'node:util';
import { Client } from './client.mjs';
import * as processTree from './process-tree.mjs';

const text = { type: 'string' };
const { values: options } = parseArgs({
  options: { url: text, pid: text, key: text, only: text, json: { type: 'boolean' } },
});
if (!options.pid || new URL(options.url).hostname !== '127.0.0.1') {
  throw new Error('give --pid, and a --url on 127.0.0.1');
}
const api = new Client(options.url, options.key);
const cpuMs = () => processTree.cpuMs(Number(options.pid));
const memoryMiB = () => processTree.memoryMiB(Number(options.pid));

const quantile = (numbers, q) =>
  [...numbers].sort((a, b) => a - b)[Math.floor(q * (numbers.length - 1))];
const together = (count, job) => Promise.all(Array.from({ length: count }, (_, i) => job(i)));

async function inOrder(count, job) {
  const results = [];
  for (let i = 0; i < count; i++) results.push(await job(i));
  return results;
}

async function requestsPerSecond(path, body) {
  const args = [
    '-t1',
    '-c32',
    '-d4s',
    ...Object.entries(api.headers).flatMap(([k, v]) => ['-H', `${k}: ${v}`]),
  ];
  const script = `${os.tmpdir()}/yardstick-${process.pid}.lua`;
  fs.writeFileSync(
    script,
    body ? `wrk.method = "POST"\nwrk.body = [[${JSON.stringify(body)}]]\n` : '',
  );
  const { stdout: report } = await promisify(execFile)('wrk', [
    ...args,
    '-s',
    script,
    options.url + path,
  ]);
  fs.rmSync(script);
  if (/Non-2xx|Socket errors/.test(report)) throw new Error(`errors under load on ${path}`);
  return Number(/Requests\/sec:\s+([\d.]+)/.exec(report)[1]);
}

const workloads = {
  async idle() {
    return { idle_mib: memoryMiB() };
  },

  async read(agent) {
    await inOrder(50, () => api.session(agent));
    return {
      get_agent_per_s: await requestsPerSecond(`/v1/agents/${agent}`),
      list_sessions_per_s: await requestsPerSecond('/v1/sessions?limit=20'),
    };
  },

  // From POST to the first streamed token, on sessions with a short history.
  async latency(agent) {
    const turns = await inOrder(40, async () => {
      const session = await api.session(agent);
      return inOrder(5, () => api.say(session, 5));
    });
    return {
      first_token_ms: quantile(
        turns.flat().map((turn) => turn.firstTokenMs),
        0.5,
      ),
    };
  },

  // 32 sessions at once, 200 deltas a reply, the model answering instantly.
  async turns(agent) {
    const sessions = await inOrder(32, () => api.session(agent));
    const [cpu, start] = [cpuMs(), performance.now()];
    await together(32, (i) => inOrder(15, () => api.say(sessions[i], 200)));
    return {
      turns_per_s: 480_000 / (performance.now() - start),
      cpu_ms_per_turn: (cpuMs() - cpu) / 480,
    };
  },

  // A step is one model request plus one bash call. A cold start is a new session up to its first result.
  async tools(agent) {
    const runs = await inOrder(15, async () => {
      const start = performance.now();
      const session = await api.session(agent);
      await api.bash(session, 1);
      return { cold: performance.now() - start, step: (await api.bash(session, 20)).totalMs / 20 };
    });
    return {
      cold_start_ms: quantile(
        runs.map((run) => run.cold),
        0.5,
      ),
      tool_step_ms: quantile(
        runs.map((run) => run.step),
        0.5,
      ),
    };
  },

  // From the request that interrupts to the end of the turn, in a model's stream and in a command.
  async interrupts(agent) {
    const interrupt = { events: [{ type: 'user.interrupt' }] };
    async function medianMs(script, route, body) {
      const times = await inOrder(5, async () => {
        const path = `/v1/sessions/${await api.session(agent)}`;
        const turn = (await api.open('POST', `${path}/messages`, { content: script })).toArray();
        await sleep(200);
        const start = performance.now();
        await Promise.all([turn, api.json('POST', `${path}/${route}`, body)]);
        return performance.now() - start;
      });
      return quantile(times, 0.5);
    }
    return {
      interrupt_stream_ms: await medianMs('say 30 100', 'events', interrupt),
      interrupt_command_ms: await medianMs('bash 1 sleep 3', 'events', interrupt),
      interrupt_stubborn_ms: await medianMs("bash 1 trap '' TERM; sleep 3", 'events', interrupt),
      stop_command_ms: await medianMs('bash 1 sleep 3', 'stop'),
    };
  },

  async history(agent) {
    const session = await api.session(agent);
    const turns = await inOrder(400, () => api.say(session, 20));
    return {
      first_token_at_turn_400_ms: quantile(
        turns.slice(-40).map((turn) => turn.firstTokenMs),
        0.5,
      ),
    };
  },

  // 1,000 sessions started within a second, each streaming 10 deltas a second for 5 s.
  async crowd(agent) {
    const sessions = await inOrder(1000, () => api.session(agent));
    const cpu = cpuMs();
    const [turns, memory] = await Promise.all([
      together(1000, (i) => sleep(i).then(() => api.say(sessions[i], 50, 100))),
      sleep(4500).then(memoryMiB),
    ]);
    return {
      crowd_first_token_p99_ms: quantile(
        turns.map((turn) => turn.firstTokenMs),
        0.99,
      ),
      crowd_cpu_ms_per_turn: (cpuMs() - cpu) / 1000,
      crowd_mib: memory,
    };
  },

  // 5,000 open streams on 50 sessions; every one must see its session's next reply.
  async streams(agent) {
    const sessions = await inOrder(50, () => api.session(agent));
    const open = (session) => api.open('GET', `/v1/sessions/${session}/events/stream`);
    const streams = (await inOrder(50, (i) => together(100, () => open(sessions[i])))).flat();
    const memory = memoryMiB();
    const seen = streams.map(
      (stream) =>
        new Promise((resolve, reject) => {
          let received = '';
          stream
            .on('error', reject)
            .on('data', (part) => (received += part).includes('session.status_idle') && resolve());
        }),
    );
    const start = performance.now();
    await Promise.all([...seen, ...sessions.map((session) => api.say(session, 1))]);
    const fanOutMs = performance.now() - start;
    for (const stream of streams) stream.destroy();
    return { streams_mib: memory, fan_out_ms: fanOutMs };
  },

  async write(agent) {
    return {
      create_session_per_s: await requestsPerSecond('/v1/sessions', {
        agent,
        environment_id: 'env_default',
      }),
    };
  },
};

async function main() {
  const { id: agent } = await api.json('POST', '/v1/agents', {
    name: `yardstick-${Date.now()}`,
    model: 'scripted',
    system: 'Follow the script.',
    tools: [
      {
        type: 'agent_toolset_20260401',
        default_config: { enabled: true, permission_policy: { type: 'always_allow' } },
        configs: ['bash', 'read', 'write', 'edit', 'glob', 'grep'].map((name) => ({
          name,
          enabled: true,
        })),
      },
    ],
  });
  const figures = {};
  for (const name of options.only?.split(',') ?? Object.keys(workloads)) {
    const timeout = sleep(180_000).then(() => Promise.reject(new Error('no result in 180 s')));
    const result = await Promise.race([workloads[name](agent), timeout]).catch((error) => {
      throw new Error(`${name}: ${error.message}`);
    });
    Object.assign(figures, result);
    if (options.json) continue;
    for (const [figure, value] of Object.entries(result))
      console.log(figure.padEnd(30), value.toFixed(2).padStart(10));
  }
  if (options.json) console.log(JSON.stringify(figures));
}

main().then(
  () => process.exit(0),
  (error) => {
    console.error(error.message);
    process.exit(1);
  },
);
