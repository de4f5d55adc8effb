# The server itself, and access to it.
Banner:
  properties: { status: { const: ok }, name: string, version: string }

Health:
  properties: { status: { const: healthy }, timestamp: Time, agents_loaded: integer }

RestartAccepted:
  properties: { restarting: { const: true }, status: { const: scheduled } }

Runtime:
  properties:
    type: { const: runtime }
    status: { const: running }
    version: string
    started_at: Time
    agents_loaded: integer
    skills_loaded: integer
    auth_enabled: boolean
    model:
      properties: { name: string | null, provider: string | null, problem: string | null }
    models:
      - properties:
          name: string
          provider: string
          api_key_state: KeyState
          is_default: boolean
    sandbox_providers: [string]
    sandbox_problem: string | null
    storage_providers: [string]
    memory_providers: [string]
    disk_free_bytes: integer
    database_bytes: integer

Workspace:
  properties:
    type: { const: workspace }
    name: string
    root: string
    dataDir: string
    databasePath: string
    agentsDir: string
    skillsDir: string
    configPath: string
    configDir: string
    logFile: string
    logsDir: string

LogLine:
  properties:
    level: { enum: [debug, info, warn, error] }
    time: Time
    process: string
    msg: string
    line: string -- As it is in the file.
    request_id?: string
    session_id?: string
    run_id?: string
    method?: string
    route?: string
    status?: integer
    duration_ms?: number

PrometheusText: string -- Prometheus's text format.

Counts: { additionalProperties: integer }

MetricsSummary:
  properties:
    type: { const: metrics_summary }
    generated_at: Time
    sessions:
      properties:
        total: integer
        by_status: Counts
        input_tokens: integer
        output_tokens: integer
    work_queue: Counts
    http:
      properties:
        requests: integer
        errors: integer
        request_duration_ms: { properties: { count: integer, sum: number } }

ChangeEvent:
  description: That something changed. A resync means that changes were missed, so read it all again.
  common:
    seq: integer
  variants:
    change:
      resource:
        enum: [session, agent, environment, worker_key, api_key, settings, provider, model_preset,
               price, budget, runner, file, memory_store, skill, storage_connection]
      id: string | null -- Null if it is not known which, as when one is created.
      status: string | null -- A session's new status, `requires_action` or `deleted`.
      created_at: Time
    resync: {}

OpenApiDocument:
  description: This document.
  properties:
    openapi: string
    info: { properties: { title: string, description: string, version: string } }
    servers: [object]
    security: [object]
    tags:
      - properties: { name: string, description: string, x-paths: [string] }
    paths: { additionalProperties: { additionalProperties: object } }
    components: { additionalProperties: { additionalProperties: object } }

ApiKey:
  properties:
    id: string
    type: { const: api_key }
    name: string
    source: { enum: [managed, config_env] }
    key_prefix: string
    secret_key?: string -- Shown once, when the key is created.
    status: { const: active }
    created_at: Time

SignIn:
  properties:
    type: { const: sign_in }
    required: boolean
    signed_in: boolean
    key_name: string | null
    proof?: string -- To send as x-sign-in-proof, with the cookie.
    expires_at?: Time

SecretRotation:
  properties:
    type: { const: key_ring }
    key_id: string
    source: { enum: [environment, file] }
