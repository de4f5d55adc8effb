import assert from 'node:assert/strict';
import fs from 'node:fs';
import { describe, test } from 'node:test';
import { bash } from '../support/model.mjs';
import { ownStack, sharedStack } from '../support/stack.mjs';
import { runOnTerminal, runPiped } from '../support/terminal.mjs';
import { gate, until } from '../support/wait.mjs';

describe('the commands of an operator', () => {
  const stack = sharedStack();
  const cli = (line, options) => stack.server.cli(line.split(' '), options);

  async function run(line, options) {
    const { code, stdout, stderr } = await cli(line, options);
    assert.equal(code, 0, `${line}: ${stderr}`);
    return stdout;
  }
  const json = async (line) => JSON.parse(await run(`${line} --json`));

  test('runner drain --wait returns once the running turn has finished', async (t) => {
    const [first, second] = [await stack.api.session(), await stack.api.session()];
    const rest = gate();
    const turn = await first.begin(stack.model.script(bash('true'), { text: ['So', rest] }));
    await turn.next('agent.message_chunk');
    assert.match(await run('runner sandboxes'), new RegExp(`^${first.id}\t`));

    const drain = runPiped(t, stack.server, ['runner', 'drain', '--wait']);
    await drain.shows(/Still running: 1/);
    await run(`session message ${second.id} -m hello --no-stream`);
    assert.match(await run('runner status'), /Status: +draining\nRunning: +1\nQueued: +1\n/);
    assert.equal(drain.process.exitCode, null);
    rest.open('.');
    assert.equal(await drain.ended, 0);
    assert.equal((await json('runner status')).status, 'drained');
    assert.equal(await run('runner resume'), 'The runner is running.\n');
    await second.settled();
  });

  test('runs are listed, inspected, retried and cancelled', async () => {
    const session = await stack.api.session();
    await session.say(stack.model.script({ status: 400 }, bash('sleep 4324')));
    const [failed] = await json(`runs list --session ${session.id} --status failed`);
    assert.match(await run(`runs inspect ${failed.id}`), /Status: +failed\nError: +\w+\n/);
    assert.equal((await cli(`runs cancel ${failed.id}`)).code, 5);

    const retried = (await run(`runs retry ${failed.id}`)).trim();
    await until(() => stack.server.isRunning('sleep 4324'));
    await run(`runs cancel ${retried}`);
    await session.settled();
    assert.equal((await json(`runs inspect ${retried}`)).status, 'cancelled');
    assert.equal((await cli('runs inspect run_none')).code, 3);
  });

  test('providers and presets are added, tried and removed', async () => {
    const add = `providers add local --vendor openai_compatible --base-url ${stack.model.url}`;
    await run(`${add} --api-key-stdin`, { input: '\ufefffirst-key\r\n' });
    assert.match(await run('providers list'), /^local\topenai_compatible\t\w+\t\*+\thttp/);
    assert.match(await run('providers models local'), /^scripted\t/);
    assert.match(await run('providers test local --model scripted'), /connection\tok/);
    assert.equal(stack.model.requests.at(-1).headers.authorization, 'Bearer first-key');

    const preset = 'presets create quick --provider local --model scripted --settings-json';
    assert.equal((await cli(`${preset} [1]`)).code, 2);
    await run(`${preset} {"effort":"low"}`);
    assert.equal(await run('presets list'), 'quick\tlocal\tscripted\t{"effort":"low"}\n');
    assert.equal((await cli('providers remove local')).code, 5);
    await run('presets archive quick');
    await run('providers remove local');
    assert.deepEqual(await json('providers list'), []);
  });

  test('a key that is typed is not echoed, and a provider that fails fails the test', async (t) => {
    await run(`providers add typed --vendor openai_compatible --base-url ${stack.model.url}`);
    const args = ['providers', 'set-key', 'typed', '--api-key-stdin'];
    const terminal = runOnTerminal(t, stack.server, args);
    await terminal.shows(/Key: /);
    terminal.type('second-key\r');
    assert.equal(await terminal.ended, 0);
    assert.doesNotMatch(terminal.output, /second-key/);

    stack.model.intercept = () => ({ status: 401 });
    t.after(() => (stack.model.intercept = () => {}));
    assert.equal((await cli('providers test typed --model scripted')).code, 1);
    assert.equal(stack.model.requests.at(-1).headers.authorization, 'Bearer second-key');
  });

  test('usage reports tokens, and budgets take dollars', async () => {
    const session = await stack.api.session();
    await session.say('hello');
    assert.match(await run(`usage --session ${session.id}`), /^[\d-]+\t1\t100\t0\t10\t\t1\n$/);
    assert.match(await run('usage --by model --since 2020-01-01'), /^openai_compatible\/scripted/m);
    assert.equal(await run('usage --since 2999-01-01'), '');

    const id = (await run('budgets create daily 19.99')).trim();
    assert.equal((await json('budgets list'))[0].limit.amount, '1999');
    assert.equal((await cli(`budgets set ${id} 1,5`)).code, 2);
    assert.equal((await json(`budgets set ${id} 0.5`)).limit.amount, '50');
    await run(`budgets delete ${id}`);
    assert.equal(await run('budgets list'), '');
  });

  test('api sends any request, and prints its answer, error or stream', async (t) => {
    const file = `${stack.server.workspace}/body.json`;
    fs.writeFileSync(file, '\ufeff{"agent": "agent_assistant"}\r\n');
    const { id } = JSON.parse(await run(`api post /v1/sessions --input ${file}`));
    assert.equal(JSON.parse(await run('api GET /v1/sessions --paginate'))[0].id, id);
    assert.equal(
      await run('api GET /v1/x/prices?limit=7 --paginate'),
      await run('api GET /v1/x/prices --paginate'),
    );
    assert.match(await run('api GET /v1/x/metrics'), /^# /);

    const missing = await cli('api GET /v1/sessions/none');
    assert.deepEqual([missing.code, JSON.parse(missing.stdout).error.type], [3, 'not_found']);
    assert.equal((await cli('api GET v1/agents')).code, 2);

    const rest = gate();
    const body = JSON.stringify({ content: stack.model.script({ text: ['Early', rest] }) });
    const args = ['api', 'POST', `/v1/sessions/${id}/messages`, '--data', body];
    const stream = runPiped(t, stack.server, args);
    await stream.shows(/"delta":"Early"/);
    rest.open('.');
    assert.equal(await stream.ended, 0);
  });
});

test('logs --follow prints each line once, across a restart', async (t) => {
  const { api, server } = await ownStack(t);
  const follow = runPiped(t, server, ['logs', '--follow', '--json']);
  await follow.shows(/Listening/);
  await server.restart();
  await follow.shows(/Listening/);
  const printed = follow.output.match(/^{.*\n/gm).map(JSON.parse);
  assert.deepEqual(printed, (await api.get('/v1/x/logs')).data.slice(0, printed.length));
  assert.match(
    (await server.cli(['logs', '--search', 'listening', '--limit', '1'])).stdout,
    /^\S+Z info +supervisor Listening on [^\n]+\n$/,
  );
});

test('a key that api-keys makes is needed from then on, until it is revoked', async (t) => {
  const { server } = await ownStack(t);
  const first = (await server.cli(['api-keys', 'create', 'first'])).stdout.trim();
  const refused = await server.cli(['list']);
  assert.deepEqual([refused.code, /--api-key/.test(refused.stderr)], [4, true]);

  const env = { MANAGED_AGENTS_API_KEY: `${first}, another` };
  const made = await server.cli(['api-keys', 'create', 'second', '--json'], { env });
  const { id, secret_key } = JSON.parse(made.stdout);
  const list = () => server.cli(['api-keys', 'list', '--api-key', secret_key], { env });
  assert.match((await list()).stdout, /\tsecond\t.*\tfirst\t/s);
  await server.cli(['api-keys', 'revoke', id], { env });
  assert.equal((await list()).code, 4);
});
