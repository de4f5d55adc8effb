// openDashboard() fails each of these on any request to another host, or breach of the CSP.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { toolset } from '../support/api.mjs';
import { bash, call } from '../support/model.mjs';
import { sharedStack } from '../support/stack.mjs';
import { openSession, reply, say, status } from '../support/transcript.mjs';

const MARKUP = '<img src=x onerror="document.title=1"><script>document.title=1</script>';

describe('hostile output', () => {
  const stack = sharedStack();

  test('cannot make elements, load images or link to anything but the web and mail', async (t) => {
    const { page, session } = await openSession(t, stack);
    // The model's own listener, under another origin than the dashboard's.
    const outside = `${stack.model.url}/leak.png`;
    const text = [
      MARKUP,
      `<a href="${outside}">raw</a>`,
      '[script](javascript:alert(1)) [entity](java&#115;cript:alert(1)) [data](data:text/html,x)',
      '[relative](/v1/x/restart) [bare](//localhost/x) [file](file:///etc/passwd) <vbscript:x>',
      `![chart](${outside}) ![inline](data:image/png;base64,AAAA) [![nested](${outside})](${outside}?2)`,
      '[mail](mailto:a@example.invalid)',
    ].join('\n\n');
    const image = { type: 'image', source: { type: 'url', url: outside } };
    await session.say([
      image,
      { type: 'text', text: stack.model.script(bash(`echo '${MARKUP}'`), text) },
    ]);
    await reply(page).getByRole('link', { name: 'mail' }).waitFor();

    const transcript = page.getByRole('region', { name: 'Transcript' });
    assert.equal(await transcript.locator('img, script, iframe, style').count(), 0);
    assert.equal(await transcript.getByText(MARKUP, { exact: true }).count(), 2);
    const links = await transcript
      .locator('a')
      .evaluateAll((all) => all.map((a) => `${a.href} ${a.target} ${a.rel}`));
    assert.deepEqual(
      [...new Set(links)],
      [outside, `${outside}?2`, 'mailto:a@example.invalid'].map(
        (url) => `${url} _blank noopener noreferrer`,
      ),
    );
  });

  test('that is huge or deeply nested is clipped, and can be seen whole', async (t) => {
    const { page } = await openSession(t, stack);
    const nested = `${'>'.repeat(5000)} deep\n\n${'*'.repeat(8000)}a${'*'.repeat(8000)}\n\n${'['.repeat(20_000)}`;
    await say(page, stack.model.script(`${nested}\n\n${'word '.repeat(40_000)}THE-END`));
    await page.getByRole('button', { name: /Show all 2\d\d,\d+ characters/ }).waitFor();
    await status(page, 'Idle');
    assert.equal(await page.getByText('THE-END').count(), 0);
    await page.getByRole('button', { name: 'Show all' }).click();
    await page.getByText('THE-END').waitFor();

    await say(page, stack.model.script(bash('seq 3001 5000')));
    await reply(page).getByText('done').waitFor();
    assert.equal(await page.getByText('4999').count(), 0);
    await page.getByRole('button', { name: 'Show all 2,000 lines' }).click();
    await page.getByText('4999').waitFor();
  });

  test('cannot hide part of a command from whoever approves it', async (t) => {
    const { page } = await openSession(t, stack, {
      definition: { tools: [toolset('always_ask')] },
    });
    const padded = `${'\n'.repeat(100)}${' '.repeat(10_000)}rm -r ..`;
    await say(page, stack.model.script(bash(`rm -r .\recho hello \u001b[8m\u202eunseen${padded}`)));
    const shown = await page.getByRole('group').locator('pre').textContent();
    assert.equal(shown, String.raw`rm -r .\u{d}echo hello \u{1b}[8m\u{202e}unseen${padded}`);
  });

  test('in the arguments of a call, whatever their types, is shown', async (t) => {
    const { page } = await openSession(t, stack);
    const odd = {
      file_path: { toString: 1 },
      view_range: [{ toString: 1 }],
      old_string: 7,
      command: [],
    };
    const calls = ['bash', 'read', 'edit', 'grep', 'constructor'].flatMap(
      (name) => call(name, odd).calls,
    );
    await say(
      page,
      stack.model.script(
        { calls },
        '```constructor\nx\n```\n\n```__proto__\ny\n```\n\nStill here.',
      ),
    );
    await reply(page).getByText('Still here.').waitFor();
    await page.getByRole('tab', { name: 'Debug' }).click();
    await page.getByRole('tab', { name: 'Events' }).click();
    await page.getByRole('button', { name: /agent.tool_use constructor/ }).waitFor();
  });
});
