# Environments and their workers' keys.
BackendName: { enum: [local, docker, kubernetes, self_hosted] }

HostingType:
  description: A backend, or `cloud` for that of the settings.
  enum: [cloud, local, docker, kubernetes, self_hosted]

ResourceLimits:
  properties:
    memory?: string | null -- Such as 512m or 2g.
    cpu?: number | null -- In cores.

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
      sandbox_provider?: BackendName
      timeout?: integer -- The longest a command may run, in seconds.
      resources?: ResourceLimits
      snapshot?: { properties: { enabled?: boolean } }
      image?: string
      kubernetes?:
        properties:
          namespace: string
          context?: string
          kubeconfig?: string
          service_account?: string
          labels?: { additionalProperties: string | null }
    self_hosted:
      timeout?: integer -- The longest a command may run, in seconds.
      resources?: ResourceLimits
      snapshot?: { properties: { enabled?: boolean } }

Environment:
  properties:
    id: string
    type: { const: environment }
    name: string
    description: string | null
    config: EnvironmentConfig
    hosting_type: HostingType
    sandbox_provider: BackendName | null
    effective_sandbox_provider: BackendName -- That of the settings, if it names none.
    warnings: [string]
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
    status: { enum: [active, expired, revoked] }
    key_prefix: string
    secret_key?: string -- Shown once, when the key is created.
    metadata: Metadata
    created_at: Time
    updated_at: Time
    last_seen_at: Time | null
    expires_at: Time | null
    revoked_at: Time | null
