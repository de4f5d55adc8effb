// What a sandboxed command cannot reach. All that it tries for was set up by the test.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { describe, test } from 'node:test';
import { bash, call } from '../support/model.mjs';
import { statusOf } from '../support/processes.mjs';
import { isRoot, ownStack, PROVIDER_KEY, sharedStack } from '../support/stack.mjs';
import { until } from '../support/wait.mjs';

const SECRET = 'server-secret-4711';
const USERS = isRoot
  ? { root: undefined, 'an ordinary user': 4343 }
  : { 'an ordinary user': undefined };

for (const [user, uid] of Object.entries(USERS)) {
  describe(`under ${user}`, () => {
    const stack = sharedStack({ uid, env: { SERVER_SECRET: SECRET } });
    const run = async (step) => (await stack.tools(await stack.api.session(), step))[0];

    test(`under ${user}, a sandbox cannot read the state directory`, async () => {
      const config = `${stack.server.state}/config.yaml`;
      assert.ok(fs.readFileSync(config, 'utf8').includes(PROVIDER_KEY));
      for (const path of [config, '/workspace/../../../config.yaml', `/proc/1/root${config}`]) {
        for (const step of [bash(`cat ${path}`), call('read', { file_path: path })]) {
          const { text, failed } = await run(step);
          assert.ok(failed && !text.includes(PROVIDER_KEY), text);
        }
      }
      const found = await run(
        bash(
          'touch data.db; find / /usr -xdev -maxdepth 5 -name data.db 2>/dev/null; find /workspace -name data.db',
        ),
      );
      assert.equal(found.text, '/workspace/data.db\n');
    });

    test(`under ${user}, a sandbox cannot read the server's environment or see its processes`, async () => {
      assert.ok(fs.readFileSync(`/proc/${stack.server.process.pid}/environ`).includes(SECRET));
      const { text } = await run(
        bash('env; cat /proc/*/environ /proc/*/cmdline; ls -l /proc/*/fd/'),
      );
      assert.match(text, /HOME=\/home\/agent/);
      assert.doesNotMatch(text, new RegExp(`${SECRET}|ma-runner|nginx|data.db|memfd:stack`));
      assert.equal((await run(bash('ls /proc/1/fd'))).failed, true);
    });

    test(`under ${user}, a sandbox cannot read another session's files`, async () => {
      const other = await stack.api.session();
      await stack.tools(
        other,
        bash('echo private | tee theirs ~/theirs /tmp/theirs /dev/shm/theirs'),
      );
      const onHost = `${stack.server.state}/sandbox/${other.id}/workspace/theirs`;
      assert.equal(fs.readFileSync(onHost, 'utf8'), 'private\n');
      const { text } = await run(
        bash(
          `cat theirs ~/theirs /tmp/theirs /dev/shm/theirs ${onHost} ../../${other.id}/workspace/theirs`,
        ),
      );
      assert.equal(text.match(/No such file/g).length, 6, text);
    });

    test(`under ${user}, a sandbox cannot reach the API, and has no network`, async () => {
      const api = await run(bash(`echo > /dev/tcp/127.0.0.1/${stack.server.port}`));
      assert.match(api.text, /Connection refused/);
      assert.equal(
        (
          await run(
            bash(
              "tail -n +3 /proc/net/dev | grep -v ' 0  *0$'; tail -n +2 /proc/net/route; ls -A /tmp /run",
            ),
          )
        ).text.replace(/^ *lo:.*\n/, ''),
        '/run:\ntoolserver\n\n/tmp:\n',
      );
    });

    test(`under ${user}, a sandbox has no privilege and cannot gain any`, async () => {
      const status = (await run(bash('cat /proc/self/status'))).text;
      for (const line of [/CapEff:\t0+\n/, /CapBnd:\t0+\n/, /NoNewPrivs:\t1/, /Seccomp:\t2/])
        assert.match(status, line);
      for (const command of [
        'unshare --user true',
        'touch /usr/x',
        'touch /x',
        'touch /etc/passwd',
        'touch /dev/x',
        'test -w /proc/sys/kernel/core_pattern',
      ]) {
        assert.equal((await run(bash(command))).failed, true, command);
      }
      await run(bash('sleep 7010 &'));
      const { pid } = await until(() => stack.server.processes('sleep')[0]);
      const nginx = stack.server.processes('nginx').map((entry) => statusOf(entry.pid, 'Uid'));
      assert.ok(![statusOf(pid, 'Uid'), ...nginx].includes('0'));
      if (user === 'root') assert.ok(!nginx.includes(statusOf(pid, 'Uid')));
    });

    test(`under ${user}, a command that kills all it can harms only its own shell`, async () => {
      const results = await stack.tools(
        await stack.api.session(),
        bash('kill -9 1 -1; kill -9 $$'),
        bash('echo alive'),
      );
      assert.match(results[0].text, /The shell exited with code 137/);
      assert.deepEqual(results[1], { text: 'alive\n', failed: false });
    });
  });
}

test(
  'a workspace below /usr is hidden from its sandboxes',
  { skip: !isRoot && 'needs root' },
  async (t) => {
    const stack = await ownStack(t, { uid: 4343, parent: '/usr/local' });
    const [listing] = await stack.tools(
      await stack.api.session(),
      bash(`ls -A ${stack.server.workspace}; echo listed`),
    );
    assert.equal(listing.text, 'listed\n');
  },
);
