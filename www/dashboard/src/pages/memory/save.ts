import type { Memory, MemoryVersion } from 'managed-agents/sdk';
import { client } from '@/api/client';

/** Puts a new version on top of `latest`, or makes a new memory if that is a deletion. */
export function saveOver(latest: MemoryVersion, path: string, content: string): Promise<Memory> {
  const { memories } = client.memoryStores;
  const { memory_store_id: storeId, memory_id: id, content_sha256 } = latest;
  if (!content_sha256) return memories.create(storeId, { path, content });
  return memories.update(storeId, id, {
    path: path === latest.path ? undefined : path,
    content,
    precondition: { type: 'content_sha256', content_sha256 },
  });
}

export const languageOf = (path: string | null) => (path?.endsWith('.md') ? 'markdown' : undefined);
