# The generations of a session's workspace.
Snapshot:
  properties:
    id: string
    type: { const: snapshot }
    session_id: string
    generation: integer
    cause: { enum: [turn, request, fork, before_restore, restore, recovery] }
    status: { enum: [pending, complete, partial, failed, expired, skipped] }
    problem: string | null -- Why it is partial, or failed.
    run_id: string | null
    restored_generation: integer | null
    blocks_tools: boolean -- It is a restore that has left the workspace unfit for use.
    entry_count: integer
    size_bytes: integer
    new_bytes: integer -- What it added to the store.
    created_at: Time
    finished_at: Time | null

SnapshotEntry:
  properties:
    type: { enum: [file, directory, link] }
    path: string
    name: string
    mode: string -- In octal.
    size_bytes: integer
    sha256: string | null -- Of a file that is not empty.
    target: string | null
    unreadable: boolean -- What it holds is not in the snapshot.
    since_generation: integer
    modified_at: Time | null
