# Environments and their workers' keys.
Networking:
  variants:
    unrestricted: {}
    limited:
      allowed_hosts: [string]
      allow_mcp_servers: boolean
      allow_package_managers: boolean

EnvironmentConfig:
  variants:
    cloud:
      networking: Networking
      packages:
        properties:
          type: { const: packages }
          apt: [string]
          cargo: [string]
          gem: [string]
          go: [string]
          npm: [string]
          pip: [string]
    self_hosted: {}

Environment:
  properties:
    id: string
    type: { const: environment }
    name: string
    description: string | null
    config: EnvironmentConfig
    hosting_type?: string
    sandbox_provider?: string | null
    metadata: Metadata
    created_at: Time
    updated_at: Time
    archived_at: Time | null

WorkerKey:
  properties:
    id: string
    type: { const: environment_worker_key }
    environment_id: string
    name: string
    status: string
    key_prefix: string
    secret_key?: string -- Shown once, when the key is created.
    metadata: Metadata
    created_at: Time
    updated_at: Time
    last_seen_at: Time | null
    expires_at: Time | null
    revoked_at: Time | null
