// Snapshots and forks, through the command line and the TypeScript SDK.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { Session } from '../support/api.mjs';
import { clientOf } from '../support/sdk.mjs';
import { sh } from '../support/snapshots.mjs';
import { sharedStack } from '../support/stack.mjs';

describe('the clients of snapshots', () => {
  const stack = sharedStack();

  async function twoTurns() {
    const session = await stack.api.session();
    await sh(stack, session, 'mkdir src; echo old > src/b; echo > src/a');
    await sh(stack, session, 'echo new > src/b');
    return session;
  }

  test('the command line lists, downloads, restores and forks', async () => {
    const session = await twoTurns();
    const cli = (line) => stack.server.cli(line.replace('ID', session.id).split(' '));
    async function run(line) {
      const { code, stdout, stderr } = await cli(line);
      assert.equal(code, 0, `${line}: ${stderr}`);
      return stdout;
    }

    assert.equal(await run('snapshots download ID src/b -o -'), 'new\n');
    assert.equal(await run('snapshots download ID src/b -o - -g 1'), 'old\n');
    assert.match(await run('snapshots list ID'), /^2\tturn\tcomplete\t3\t5\t/);
    assert.match(await run('snapshots files ID src'), /^file\t0644\t1\t.*src\/a\nfile.*src\/b\n$/);
    assert.equal(await run('snapshots restore ID 1'), 'Restored as generation 4\n');
    assert.equal(await run('snapshots take ID'), 'Saved as generation 5\n');
    await sh(stack, session, 'chmod 0 src/a');
    assert.match((await cli('snapshots restore ID 1')).stderr, /could be saved first/);

    const { run_id } = await stack.api.get(`${session.path}/snapshots/2`);
    const forked = await run(`session fork ID --at ${run_id} --title Other`);
    const child = new Session(stack.api, forked.trim());
    assert.equal((await child.read()).title, 'Other');
    assert.match(await sh(stack, child, 'cat src/b'), /new\n$/);
  });

  test('so does the SDK', async () => {
    const { id } = await twoTurns();
    const { sessions, snapshots } = clientOf(stack);
    const read = async (...where) => (await snapshots.download(...where, 'src/b')).text();

    assert.equal((await snapshots.wait(id, 'latest')).generation, 2);
    assert.equal((await snapshots.files(id, 1, { directory: 'src' }).all()).length, 2);
    const restored = await snapshots.wait(id, (await snapshots.restore(id, 1)).id);
    assert.equal(await read(id, restored.generation), 'old\n');
    assert.equal((await snapshots.create(id)).cause, 'request');
    assert.equal((await snapshots.list(id).all()).length, 5);
    assert.equal(await read((await sessions.fork(id)).id, 'latest'), 'new\n');
  });
});
