import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { ofType, textOf, toolset, types, userMessage } from '../support/api.mjs';
import { bash } from '../support/model.mjs';
import { fork, sh, snapshotsOf } from '../support/snapshots.mjs';
import { ownStack, PROVIDERS, sharedStack } from '../support/stack.mjs';
import { gate, until } from '../support/wait.mjs';

const COMPACTED = 'agent.thread_context_compacted';

for (const provider of PROVIDERS) {
  test(`a fork has the history and the files of its turn, over ${provider}`, async (t) => {
    const stack = await ownStack(t, { provider });
    const { api, model } = stack;
    const source = await api.session({ system: 'Own.' }, { title: 'T', metadata: { k: 'v' } });
    const write = (text) => ({
      thinking: `about ${text}`,
      calls: [{ ...bash(`echo ${text} > a`).calls[0], id: 'call_same' }],
    });
    const kept = await source.say(model.script(write('early'), 'Wrote it.'));
    await source.say('Next.');
    const { history } = model.requests.at(-1);
    await source.say(model.script(write('late')));

    const event_id = ofType(kept, 'agent.tool_use')[0].id;
    const child = await fork(source, { event_id });
    const events = await child.events();
    const shown = await child.read();
    const { id, seq } = kept.at(-1);
    assert.deepEqual(shown.forked_from, { session_id: source.id, event_id: id, seq });
    assert.deepEqual(
      [shown.title, shown.metadata, shown.status, shown.usage.input_tokens],
      ['T', { k: 'v' }, 'idle', 0],
    );
    const [from, to] = [await source.events(), events].map(
      (all) => ofType(all, 'session.thread_status_idle')[0].session_thread_id,
    );
    assert.notEqual(from, to);
    assert.deepEqual(
      events,
      JSON.parse(JSON.stringify((await source.events()).slice(0, seq)).replaceAll(from, to)),
    );
    const thoughts = (await api.get(`${child.path}/thinking`)).data;
    assert.deepEqual(
      thoughts.map(({ text }) => text),
      ['about early'],
    );

    await api.json('DELETE', source.path);
    await child.say('Next.');
    assert.deepEqual(model.requests.at(-1).history, history);
    assert.match(await sh(stack, child, 'cat a'), /early\n$/);
    await child.say(model.script(write('again')));
    await stack.assertUsable(child);

    const other = await fork(child, { agent: (await api.agent({ tools: [] })).id, model: 'other' });
    await stack.assertUsable(other);
    assert.equal(model.requests.at(-1).body.model, 'other');
  });
}

describe('forks', () => {
  const stack = sharedStack();
  const said = async (session) => ofType(await session.events(), 'user.message').map(textOf);

  test('a turn is named by any of its events or by its run, and the default is the last', async () => {
    const source = await stack.api.session();
    const path = `${source.path}/fork`;
    await stack.api.refused(409, /none has ended/, 'POST', path);
    const first = await source.say('one');
    await source.say('two');
    const released = gate();
    const [running] = await source.send(userMessage(stack.model.script(() => released)));
    const runs = (await stack.api.get(`/v1/x/runs?session_id=${source.id}&order=asc`)).data;

    for (const { id: event_id } of first.filter(({ seq }) => seq))
      assert.deepEqual(await said(await fork(source, { event_id })), ['one']);
    assert.deepEqual(await said(await fork(source, { run_id: runs[0].id })), ['one']);
    const child = await fork(source);
    assert.deepEqual(await said(child), ['one', 'two']);
    assert.deepEqual(await said(await fork(child, { event_id: first.at(-1).id })), ['one']);
    for (const [status, pattern, body] of [
      [409, /has not ended/, { event_id: running.id }],
      [409, /has not ended/, { run_id: runs[2].id }],
      [404, /No event/, { event_id: 'sevt_none' }],
      [404, /No turn/, { run_id: 'run_none' }],
      [400, /beside/, { run_id: runs[0].id, event_id: running.id }],
      [404, /agent_none/, { agent: 'agent_none' }],
    ])
      await stack.api.refused(status, pattern, 'POST', path, body);
    released.open('done');
    await source.settled();
  });

  test('a turn that waits has not ended, and a message queued behind one is left out', async () => {
    const source = await stack.api.session({ tools: [toolset('always_ask')] });
    const waiting = await source.say(stack.model.script(bash('true')));
    await stack.api.refused(409, /has ended/, 'POST', `${source.path}/fork`);
    await source.send(userMessage('behind'), { type: 'user.interrupt' });
    await until(async () => ofType(await source.events(), 'agent.message').length);

    const child = await fork(source, { event_id: waiting.at(-1).id });
    assert.ok(!(await said(child)).includes('behind'));
    await child.say('Go on.');
    assert.doesNotMatch(JSON.stringify(stack.model.requests.at(-1).history), /behind/);
  });

  test('it can move to another version of its agent, and counts only its own usage', async () => {
    const source = await stack.api.session({ system: 'Old.' });
    await source.say('one');
    const { agent, usage } = await source.read();
    await stack.api.post(`/v1/agents/${agent.id}`, { version: 1, system: 'New.' });
    for (const [body, system] of [
      [{}, 'Old.'],
      [{ agent: agent.id }, 'New.'],
      [{ agent: { id: agent.id, version: 1 } }, 'Old.'],
    ]) {
      const child = await fork(source, body);
      await child.say('two');
      assert.equal(stack.model.requests.at(-1).system, system);
      assert.equal((await child.read()).usage.output_tokens, usage.output_tokens);
    }
  });

  test('it keeps its memory stores, and the skill versions that its source had', async () => {
    const { api } = stack;
    const store = await api.post('/v1/memory_stores', { name: 'notes' });
    const resources = [{ type: 'memory_store', memory_store_id: store.id }];
    const skills = [{ type: 'custom', skill_id: 'skill_example-skill' }];
    const source = await api.session({ skills }, { resources });
    await sh(stack, source, 'echo remembered > /mnt/memory/notes/a.md');
    const child = await fork(source);
    assert.deepEqual((await child.read()).resources, (await source.read()).resources);
    await api.json('DELETE', source.path);
    assert.match(
      await sh(stack, child, 'cat /mnt/memory/notes/a.md; ls /mnt/skills'),
      /remembered\nexample-skill\n$/,
    );
  });

  test('forked again at an earlier turn, it lacks the files that were mounted later', async () => {
    const source = await stack.api.session();
    const [early] = await source.say('One.');
    const file_id = (await stack.api.upload('later', 'later')).id;
    await stack.api.post(`${source.path}/resources`, { type: 'file', file_id });
    await source.say('Two.');
    const child = await fork(source);
    assert.equal((await child.read()).resources.length, 1);
    assert.deepEqual((await (await fork(child, { event_id: early.id })).read()).resources, []);
  });

  test('it has the files that were mounted then, and outlives a source deleted at once', async () => {
    const mount = async (name) => ({
      type: 'file',
      file_id: (await stack.api.upload(name, name)).id,
      mount_path: `/${name}`,
    });
    const source = await stack.api.session(undefined, { resources: [await mount('before')] });
    await sh(stack, source, 'for i in $(seq 2000); do echo forked $i > $i; done');
    await stack.api.post(`${source.path}/resources`, await mount('after'));

    const headers = { 'idempotency-key': source.id };
    const forking = fork(source, {}, { headers });
    await until(async () => {
      const { data } = await stack.api.get('/v1/x/runs?limit=1');
      return data[0].kind === 'fork';
    });
    await stack.api.json('DELETE', source.path);
    const child = await forking;
    assert.equal((await fork(source, {}, { headers })).id, child.id);
    assert.equal((await snapshotsOf(child))[0].entry_count, 2000);
    assert.match(await sh(stack, child, 'cat 2000 /mnt/session/uploads/*'), /forked 2000\nbefore$/);
  });
});

test('a fork is shown as much of the transcript as its source was then', async (t) => {
  const stack = await ownStack(t, { config: { context_window: 6000 } });
  const source = await stack.api.session({ tools: [] });
  let summaries = 0;
  stack.model.intercept = ({ history, body }) =>
    history[0].text.startsWith('<record>')
      ? `Summary ${++summaries}.`
      : { text: 'ok', usage: { input: JSON.stringify(body).length >> 2, output: 1 } };
  const turns = [];
  for (let i = 0; summaries < 2 && i < 50; i++) {
    const events = await source.say(`${i} ${'x'.repeat(3000)}`);
    turns.push({ events, history: stack.model.requests.at(-1).history });
  }
  assert.equal(summaries, 2);
  const compacted = turns.findIndex(({ events }) => types(events).includes(COMPACTED));
  for (const { events, history } of [turns[0], turns[compacted], turns.at(-1)]) {
    const child = await fork(await fork(source), { event_id: events.at(-1).id });
    await child.say('Next.');
    assert.deepEqual(stack.model.requests.at(-1).history.slice(0, -2), history);
  }
});
