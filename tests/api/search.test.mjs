import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, it } from 'node:test';
import { ofType, userMessage } from '../support/api.mjs';
import { bash } from '../support/model.mjs';
import { clientOf } from '../support/sdk.mjs';
import { execute } from '../support/server.mjs';
import { ownStack, sharedStack } from '../support/stack.mjs';
import { gate, until } from '../support/wait.mjs';

const search = (api, q, more) => api.get(`/v1/x/search?${new URLSearchParams({ q, ...more })}`);
const marked = ({ snippet }) =>
  snippet.map(({ text, is_match }) => (is_match ? `[${text}]` : text)).join('');

/** The results, once the index has `count` of them. */
const found = (api, q, count = 1, more = {}) =>
  until(async () => {
    const { data } = await search(api, q, more);
    return data.length === count && data;
  }, `${count} results for ${q}`);

/** Resolves when all that was said so far has been indexed. */
async function caughtUp(api) {
  const word = crypto.randomUUID();
  await (await api.session()).say(word);
  await until(async () => (await search(api, word)).data.length);
}

const sql = async (server, input) =>
  (await execute('sqlite3', ['-readonly', path.join(server.state, 'data.db')], { input })).stdout;

describe('search', () => {
  const stack = sharedStack();

  it('finds messages and titles, newest first, and says where they are', async () => {
    const { api, model } = stack;
    const session = await api.session();
    await api.post(session.path, { title: 'Walrus census' });
    await session.say(model.scriptFor('Count the walrus.', bash('echo walrus'), 'One WALRUS.'));
    const events = await session.events();
    const [agent, user, title] = await found(api, 'walrus', 3);

    const [reply] = ofType(events, 'agent.message');
    assert.deepEqual(agent, {
      id: agent.id,
      type: 'search_result',
      source: 'agent.message',
      session_id: session.id,
      session_title: 'Walrus census',
      agent_id: 'agent_assistant',
      event_id: reply.id,
      seq: reply.seq,
      created_at: reply.processed_at,
      snippet: [
        { text: 'One ', is_match: false },
        { text: 'WALRUS', is_match: true },
        { text: '.', is_match: false },
      ],
    });
    assert.equal(user.event_id, ofType(events, 'user.message')[0].id);
    assert.deepEqual([title.source, title.event_id], ['title', null]);
    assert.equal(marked(title), '[Walrus] census');
  });

  it('follows a title as it is given, changed and removed', async () => {
    const { api } = stack;
    const { id } = await api.post('/v1/sessions', { agent: 'agent_assistant', title: 'Alpaca' });
    await found(api, 'alpaca');
    await api.post(`/v1/sessions/${id}`, { title: 'Vicuña' });
    await found(api, 'vicuna');
    await found(api, 'alpaca', 0);
    await api.post(`/v1/sessions/${id}`, { title: null });
    await found(api, 'vicuna', 0);
  });

  it('takes what is typed as text, with phrases and word starts', async () => {
    const { api, model } = stack;
    const session = await api.session();
    const text = 'Crème brûlée AND <b>read_file()</b>\0\u001b[2J\n\n東京都に行く, 서울에서';
    await session.say(model.scriptFor('Dessert?', text));
    const cases = {
      'CREME brulee': '[Crème] [brûlée] AND',
      '"creme brulee"': '[Crème brûlée] AND',
      '“creme bru”*': '[Crème brûlée] AND',
      '"brûlée and': '[brûlée AND]',
      'brû*': '[brûlée]',
      'AND (brulee': '[brûlée] [AND]',
      read_file: '<b>[read_file]()</b> [2J 東',
      京都: '東[京都]に',
      서울: '[서울]에서',
    };
    for (const [q, expected] of Object.entries(cases)) {
      const [result] = await found(api, q);
      assert.ok(marked(result).includes(expected), `${q}: ${marked(result)}`);
    }
    for (const q of [
      '"brulee creme"',
      'brule',
      '都京',
      'creme OR x',
      'words:creme',
      '*',
      '"',
      '#s1',
    ])
      assert.deepEqual((await search(api, q)).data, [], q);
    await api.refused(400, /q is required/, 'GET', '/v1/x/search');
    await api.refused(400, /three letters before/, 'GET', '/v1/x/search?q=cr*');
    await api.refused(400, /more than 64 words/, 'GET', `/v1/x/search?q=${'a+'.repeat(65)}`);
  });

  it('shows the part of a long message that matches', async () => {
    const { api, model } = stack;
    const filler = 'lorem ipsum '.repeat(5000);
    await (await api.session()).say(model.scriptFor('Long?', `${filler}needle ${filler}`));
    const snippet = marked((await found(api, 'needle'))[0]);
    assert.match(snippet, /^…(lorem |ipsum )+\[needle\]( lorem| ipsum)+…$/);
    assert.ok(snippet.length < 260);
  });

  it('filters by session and by agent, and pages', async () => {
    const { api, model } = stack;
    const [first, second] = [await api.session(), await api.session({ name: 'other' })];
    for (const [index, session] of [first, second, first, first, second].entries())
      await session.say(model.scriptFor('Next.', `quokka ${index}`));
    const numbers = (results) => results.map((result) => marked(result).at(-1)).join('');
    assert.equal(numbers(await found(api, 'quokka', 5)), '43210');

    const agent_id = (await second.read()).agent.id;
    const only = async (filter) => numbers((await search(api, 'quokka', filter)).data);
    assert.equal(await only({ session_id: first.id }), '320');
    assert.equal(await only({ agent_id }), '41');
    assert.equal(await only({ agent_id, session_id: first.id }), '');
    assert.equal(await only({ session_id: 'sesn_none' }), '');
    assert.equal(await only({ order: 'asc' }), '01234');

    const pages = [];
    for (let page = ''; page !== null;) {
      const reply = await search(api, 'quokka', { limit: 2, page });
      pages.push(numbers(reply.data));
      page = reply.next_page;
    }
    assert.deepEqual(pages, ['43', '21', '0']);
    assert.equal(await only({ after_id: (await search(api, 'quokka')).data[2].id }), '10');
  });

  it('finds the messages of a fork as its own', async () => {
    const { api, model } = stack;
    const source = await api.session();
    await source.say(model.scriptFor('Hello.', 'An axolotl.'));
    const { id } = await api.post(`${source.path}/fork`);
    const [copy, original] = await found(api, 'axolotl', 2);
    assert.deepEqual([copy.session_id, original.session_id], [id, source.id]);
    assert.notEqual(copy.id, original.id);
  });

  it('is on the command line and in the SDK', async () => {
    const { api, model, server } = stack;
    const session = await api.session();
    await session.say(model.scriptFor('Hello.', 'A\tnarwhal\u001b[2J\nswims.'));
    const [result] = await found(api, 'narwhal');
    assert.deepEqual(await clientOf(stack).sessions.search({ q: 'narwhal' }).all(), [result]);

    const run = async (...args) => (await server.cli(['search', ...args])).stdout;
    assert.equal(
      await run('narw* swims', '--session', session.id),
      `${session.id}\t${result.event_id}\tagent.message\tA narwhal [2J swims.\n`,
    );
    assert.deepEqual(JSON.parse(await run('narwhal', '--json')), [result]);
    assert.equal(await run('narwhal', '--agent', 'agent_none'), '');
  });

  it('finds a message that had to wait once', async () => {
    const { api, model } = stack;
    const session = await api.session();
    const held = gate();
    await session.send(userMessage(model.script(() => held.then(() => 'Done.'))));
    await until(async () => ofType(await session.events(), 'span.model_request_start').length);
    const [queued] = await session.send(userMessage(model.scriptFor('Patient okapi.', 'Yes.')));
    assert.equal(queued.processed_at, null);
    await caughtUp(api);
    held.open();
    await session.settled();
    await caughtUp(api);
    const { data } = await search(api, 'okapi');
    assert.deepEqual(
      data.map((result) => result.event_id),
      [queued.id],
    );
  });
});

describe('the search index', () => {
  it('keeps nothing of a deleted session, and misses nothing after it', async (t) => {
    const { api, model, server } = await ownStack(t);
    const [kept, doomed] = [await api.session(), await api.session()];
    await kept.say(model.scriptFor('Hello.', 'A public word.'));
    await api.post(doomed.path, { title: 'Xclassifiedtitle' });
    for (let turn = 0; turn < 3; turn++)
      await doomed.say(model.scriptFor('Hello.', `Zclassifiedtext ${'word '.repeat(9000)}`));
    await found(api, 'word', 4);

    await api.json('DELETE', doomed.path);
    assert.equal((await search(api, 'word')).data.length, 1);
    await until(async () => (await api.get('/v1/x/runs?kind=purge_session')).data[0].finished_at);
    await kept.say(model.scriptFor('Hello.', 'The last word.'));
    await found(api, 'word', 2);

    const query = 'SELECT has_remains OR is_scrubbing FROM search_progress';
    await until(async () => (await sql(server, query)) === '0\n');
    await server.stop();
    for (const name of fs.readdirSync(server.state).filter((file) => file.startsWith('data.db')))
      assert.ok(!fs.readFileSync(path.join(server.state, name)).includes('classified'), name);
    await server.start();
  });

  it('catches up after a crash, with each message once', async (t) => {
    const { api, model, server } = await ownStack(t, { crashes: true });
    const session = await api.session();
    for (let turn = 0; turn < 6; turn++) {
      await session.say(model.scriptFor('Next.', `tapir ${turn}`));
      if (turn % 2) await server.restart('SIGKILL');
    }
    await caughtUp(api);
    assert.equal((await search(api, 'tapir')).data.length, 6);
  });
});
