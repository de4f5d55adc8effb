// Times a 500 MiB file and 500 small ones on their way to a MinIO on loopback and back.
//
//   MINIO_SERVER=/path/to/minio node tests/bench/storage.mjs
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { Minio, withoutMinio } from '../support/minio.mjs';
import { Server } from '../support/server.mjs';
import { until } from '../support/wait.mjs';
import { Client } from './client.mjs';

const MAIN = '/v1/x/storage-connections/main';
const MIB = 1 << 20;

assert.ok(!withoutMinio, withoutMinio);
const minio = await new Minio().start();
// The settings are not valid without a model, though none is asked.
const model = { provider: 'openai_compatible', base_url: minio.url, id: 'unused' };
const server = await new Server({ model }).start();
const client = new Client(server.url);

function runnerPeakMib() {
  const status = fs.readFileSync(`/proc/${server.processes('ma-runner')[0].pid}/status`, 'utf8');
  return Math.round(/VmHWM:\s+(\d+)/.exec(status)[1] / 1024);
}

async function choose(artifacts) {
  const { revision, saved_config: config } = await client.json('GET', '/v1/x/settings');
  config.storage.artifacts = artifacts;
  await client.json('PUT', '/v1/x/settings', { revision, config });
}

async function upload(parts) {
  const body = new FormData();
  body.set('file', new Blob(parts), 'data.bin');
  return (await fetch(`${server.url}/v1/files`, { method: 'POST', body })).json();
}

async function downloadAll(files) {
  for (const { id, size_bytes } of files) {
    let size = 0;
    for await (const piece of (await fetch(`${server.url}/v1/files/${id}/content`)).body)
      size += piece.length;
    assert.equal(size, size_bytes);
  }
}

async function timed(action) {
  const start = performance.now();
  await action();
  return Math.round(performance.now() - start);
}

async function measure(count, parts) {
  const isZero = (name) => until(async () => (await client.json('GET', MAIN))[name] === 0);
  const files = [];
  await choose({ provider: 'local' });
  while (files.length < count) files.push(await upload(parts));
  const localMs = await timed(() => downloadAll(files));
  const peakBefore = runnerPeakMib();

  await choose({ provider: 's3', options: { connection: 'main', cache_mib: 0 } });
  const copyMs = await timed(() => isZero('pending_uploads'));
  await isZero('cached_bytes');
  const fetchedMs = await timed(() => downloadAll(files));
  const addedMib = runnerPeakMib() - peakBefore;
  return { count, bytes: files[0].size_bytes, copyMs, localMs, fetchedMs, addedMib };
}

try {
  await client.json('POST', '/v1/x/storage-connections', await minio.connection());
  console.table([
    await measure(1, Array(500).fill(randomBytes(MIB))),
    await measure(500, [randomBytes(4096)]),
  ]);
} finally {
  await server.stop();
  await minio.stop();
}
