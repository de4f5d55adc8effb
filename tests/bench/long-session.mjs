// Times opening a session of 20,000 events in Chromium, and its frames while it scrolls.
//
//   node tests/bench/long-session.mjs
//
// The session is a real one: a scripted model thinks, writes Markdown and runs commands. Each round
// has an empty browser cache. Times count from the start of the navigation.
/* global document, requestAnimationFrame */
import { launchChromium } from '../support/chromium.mjs';
import { bash, call, ScriptedModel } from '../support/model.mjs';
import { Server } from '../support/server.mjs';
import { Client } from './client.mjs';

const EVENTS = 20_000;
const WINDOW_TOKENS = 16_000;
const COMPACT_EVERY = 10;
const ROUNDS = 7;
const FRAMES = 300;
const PIXELS_A_FRAME = 60;
const GOAL_MS = 1000;
const LAST_WORDS = 'That was the last turn.';

const markdown = (turn) => `## Step ${turn}

The **mean** was off because \`len(values) + 1\` counted one too many:

\`\`\`python
def mean_${turn}(values):
    return sum(values) / len(values)  # the count itself
\`\`\`

- The test passes now
- Empty lists still raise`;

const stepsOf = (turn) => [
  {
    thinking: 'First the file.',
    ...call('write', { file_path: 'a.py', content: `x = ${turn}\n` }),
  },
  {
    text: 'Now the change.',
    ...call('edit', { file_path: 'a.py', old_string: 'x', new_string: 'y' }),
  },
  bash(`seq ${turn} ${turn + (turn % 20)}`),
];

async function fill(client, model) {
  const id = await client.session('agent_assistant');
  const path = `/v1/sessions/${id}`;
  const say = async (content) =>
    (await client.open('POST', `${path}/messages`, { content })).toArray();
  const count = async () =>
    (await client.json('GET', `${path}/events?order=desc&limit=1`)).data[0]?.seq ?? 0;
  for (let turn = 0; (await count()) < EVENTS; turn++) {
    // A reply that fills the window has the history compacted, which keeps the requests short.
    const usage = { input: turn % COMPACT_EVERY ? 100 : WINDOW_TOKENS, output: 10 };
    await say(model.script(...stepsOf(turn), { text: markdown(turn), usage }));
    model.requests.length = 0;
  }
  model.fallback = LAST_WORDS;
  await say('Is that all?');
  return id;
}

/** Runs in the page from its start, and notes when the last reply and then all rows are there. */
function watchOpening({ lastWords, minimumHeight }) {
  globalThis.opening = new Promise((resolve) => {
    const times = {};
    (function look() {
      const list = document.querySelector('[aria-label=Transcript]');
      if (list?.textContent.includes(lastWords)) times.shownMs ??= performance.now();
      if (times.shownMs && list.scrollHeight > minimumHeight)
        resolve({ ...times, wholeMs: performance.now() });
      else requestAnimationFrame(look);
    })();
  });
}

/** Runs in the page, and resolves with the time between frames. */
async function scrollUp(list, { frames, pixels }) {
  const times = [];
  while (times.length <= frames) {
    list.scrollTop -= pixels;
    times.push(await new Promise(requestAnimationFrame));
  }
  return times.slice(1).map((time, index) => time - times[index]);
}

/** A function that reads the CPU time of the page's thread, which frames at 60 Hz would hide. */
async function cpuClock(page) {
  const devTools = await page.context().newCDPSession(page);
  await devTools.send('Performance.enable', { timeDomain: 'threadTicks' });
  return async () => {
    const { metrics } = await devTools.send('Performance.getMetrics');
    return 1000 * metrics.find(({ name }) => name === 'TaskDuration').value;
  };
}

async function measure(browser, url) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  await page.addInitScript(watchOpening, { lastWords: LAST_WORDS, minimumHeight: EVENTS * 5 });
  await page.goto(url);
  const opening = await page.evaluate('opening');
  const cpuMs = await cpuClock(page);
  const before = await cpuMs();
  const frameMs = await page
    .getByRole('region', { name: 'Transcript' })
    .evaluate(scrollUp, { frames: FRAMES, pixels: PIXELS_A_FRAME });
  const frameCpuMs = ((await cpuMs()) - before) / FRAMES;
  await page.close();
  return { ...opening, frameMs, frameCpuMs };
}

function summary(values) {
  const sorted = values.toSorted((a, b) => a - b);
  const at = (share) => Number(sorted[Math.floor(share * (sorted.length - 1))].toFixed(1));
  return { medianMs: at(0.5), p95Ms: at(0.95), worstMs: at(1) };
}

const model = await new ScriptedModel().start();
const config = {
  provider: 'openai_compatible',
  base_url: model.url,
  id: 'scripted',
  context_window: WINDOW_TOKENS,
};
const server = await new Server({ model: config }).start();
const browser = await launchChromium();
try {
  const id = await fill(new Client(server.url), model);
  const rounds = [];
  while (rounds.length < ROUNDS)
    rounds.push(await measure(browser, `${server.url}/dashboard/sessions/${id}`));
  const results = {
    'the last reply is shown': summary(rounds.map(({ shownMs }) => shownMs)),
    'all events are loaded': summary(rounds.map(({ wholeMs }) => wholeMs)),
    'a frame while scrolling': summary(rounds.flatMap(({ frameMs }) => frameMs)),
    'its CPU time, as a mean of each round': summary(rounds.map(({ frameCpuMs }) => frameCpuMs)),
  };
  console.table(results);
  process.exitCode = results['the last reply is shown'].medianMs < GOAL_MS ? 0 : 1;
} finally {
  await browser.close();
  await server.stop();
  model.stop();
}
