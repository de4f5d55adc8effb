# Files, and what sessions mount.
File:
  properties:
    id: string
    type: { const: file }
    filename: string
    mime_type: string
    size_bytes: integer
    sha256: string
    downloadable: { const: true }
    scope: FileScope | null
    output_path: string | null -- Of a session's output, below /mnt/session/outputs.
    created_at: Time -- For an output, when it last changed.
    expires_at: Time | null

Bytes: string -- The bytes themselves, of any type.

FileScope:
  properties:
    type: { const: session }
    id: string

FileResource:
  properties:
    id: string
    type: { const: file }
    file_id: string -- Of the session's own copy.
    mount_path: string
    created_at: Time
    updated_at: Time

Resource: FileResource | MemoryStoreResource
