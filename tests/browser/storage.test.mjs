import { test } from 'node:test';
import { actOnRow, assertAccessible, choose, openDashboard } from '../support/browser.mjs';
import { Minio, withoutMinio as skip } from '../support/minio.mjs';
import { ownStack } from '../support/stack.mjs';
import { until } from '../support/wait.mjs';

test('an S3 connection is added, chosen, seen to fail and given a new key', { skip }, async (t) => {
  const minio = await new Minio().start();
  const stack = await ownStack(t);
  t.after(() => minio.stop());
  const { endpoint, bucket, access_key_id, secret_access_key } = await minio.connection();
  const page = await openDashboard(t, stack, '/settings/storage');
  const press = (name) => page.getByRole('button', { name, exact: true }).click();
  const fill = (label, text) => page.getByRole('dialog').getByLabel(label).first().fill(text);

  await press('New connection');
  await fill('Name', 'main');
  await fill('Endpoint', endpoint);
  await fill(/^Bucket/, bucket);
  await fill('Access key id', access_key_id);
  await fill('Secret access key', 'mistyped');
  await assertAccessible(page);
  await press('Add connection');
  await choose(page, 'Files', 'S3: main');
  await press('Save settings');
  await page.getByText(/^(In use|Failing)$/).waitFor(); // which the starter skill may make it

  await stack.api.upload('notes.txt', 'twelve bytes');
  await page.getByText('SignatureDoesNotMatch').waitFor();
  await assertAccessible(page);
  await actOnRow(page, bucket, 'Replace the key');
  await fill('Secret access key', secret_access_key);
  await press('Replace');
  await page.getByText('In use').waitFor();
  await actOnRow(page, bucket, 'Test');
  await page.getByText('It deleted the object.').waitFor();
  await until(async () => (await stack.api.get('/v1/x/storage-connections/main')).blobs);
});
