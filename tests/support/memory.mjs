// A memory store, through the official SDK.
import assert from 'node:assert/strict';

async function all(pages) {
  const items = [];
  for await (const item of pages) items.push(item);
  return items;
}

/** Creates one that holds `contents`, a map from paths to texts. */
export async function newStore(api, contents = {}, fields = {}) {
  const { id } = await api.sdk.beta.memoryStores.create({ name: 'Notes', ...fields });
  const memories = () => api.sdk.beta.memoryStores.memories;
  const versions = () => api.sdk.beta.memoryStores.memoryVersions;
  const within = (params) => ({ memory_store_id: id, ...params });
  const store = {
    id,
    path: `/v1/memory_stores/${id}`,
    create: (path, content) => memories().create(id, { path, content }),
    retrieve: (memory, params) => memories().retrieve(memory, within(params)),
    update: (memory, params) => memories().update(memory, within(params)),
    delete: (memory, hash) => memories().delete(memory, within({ expected_content_sha256: hash })),
    list: (query) => all(memories().list(id, query)),
    version: (version) => versions().retrieve(version, within()),
    versions: (query) => all(versions().list(id, query)),
    redact: (version) => versions().redact(version, within()),
    at: async (path) => (await store.list()).find((memory) => memory.path === path),
    contents: async () =>
      Object.fromEntries((await store.list({ view: 'full' })).map((m) => [m.path, m.content])),
  };
  for (const [path, content] of Object.entries(contents)) await store.create(path, content);
  return store;
}

/** Adds many memories quickly, fifty to a directory. */
export async function fill(url, id, count, content = 'A note.') {
  let next = 0;
  const write = async () => {
    for (let index; (index = next++) < count;) {
      const path = `/topic-${Math.floor(index / 50)}/note-${index}.md`;
      const body = JSON.stringify({ path, content: `${index} ${content}` });
      const reply = await fetch(`${url}/v1/memory_stores/${id}/memories`, { method: 'POST', body });
      assert.equal(reply.status, 200, await reply.text());
    }
  };
  await Promise.all(Array.from({ length: 4 }, write));
}
