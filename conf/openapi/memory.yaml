# Memory stores, their memories and the versions of those.
MemoryStore:
  properties:
    id: string
    type: { const: memory_store }
    name: string
    description: string
    metadata: Metadata
    memory_count: integer
    created_at: Time
    updated_at: Time
    archived_at: Time | null

Memory:
  properties:
    id: string
    type: { const: memory }
    memory_store_id: string
    memory_version_id: string
    path: string
    content: string | null -- Null in the view `basic`.
    content_sha256: string
    content_size_bytes: integer
    created_at: Time
    updated_at: Time

MemoryPrefix:
  description: A directory, in a list whose depth is 1.
  properties:
    type: { const: memory_prefix }
    path: string

MemoryListItem: Memory | MemoryPrefix

MemoryActor:
  variants:
    api_actor: { api_key_id: string }
    session_actor: { session_id: string }

MemoryVersion:
  properties:
    id: string
    type: { const: memory_version }
    memory_store_id: string
    memory_id: string
    operation: { enum: [created, modified, deleted] }
    path: string | null -- Null once redacted.
    content: string | null -- Null in the view `basic`, for a deletion, and once redacted.
    content_sha256: string | null
    content_size_bytes: integer | null
    created_at: Time
    created_by?: MemoryActor -- Absent for a request that needed no key.
    redacted_at: Time | null
    redacted_by?: MemoryActor

MemoryStoreResource:
  description: A store that a session has, with the name and description that it had then.
  properties:
    type: { const: memory_store }
    memory_store_id: string
    name: string
    description: string
    access: { enum: [read_write, read_only] }
    instructions: string | null
    mount_path: string
