# Settings, providers and models.
SettingsIssue:
  properties:
    path: string -- The member at fault, such as `model.api_key`.
    code: string
    message: string

SavedSettings:
  properties: &settings
    schema_version: integer
    revision: integer -- To give when saving.
    effective_revision: integer
    saved_config: SettingsConfig -- A stored key reads as `********`, which keeps it when saved.
    effective_config: SettingsConfig
    restart_required: boolean
    activation_status: { const: active }
    activation_errors: [SettingsIssue]
    diagnostics:
      properties:
        metadata: { properties: { path: string, health: string } }
    secret_states:
      properties:
        model: { properties: { api_key: KeyState } }

KeyState: { enum: [configured, missing_env, not_set] }

Adapter:
  properties:
    id: string
    label: string
    version: string
    status: { enum: [available, unavailable] }
    restart_policy: { const: none }
    options_schema: object -- A JSON Schema.

Settings:
  properties:
    <<: *settings
    adapters:
      properties:
        model: [Adapter]
        loop_engine: [Adapter]
        storage: { properties: { metadata: [Adapter], artifacts: [Adapter] } }
        memory: [Adapter]
        sandbox: [Adapter]

SettingsValidation:
  properties:
    valid: boolean
    errors: [SettingsIssue]
    warnings: [SettingsIssue]
    normalized_config?: SettingsConfig -- If it is valid.

CheckStatus: { enum: [ok, failed, skipped] }

Check:
  properties: { name: string, status: CheckStatus, message: string }

CheckReport:
  properties:
    area: string
    ok: boolean
    status: CheckStatus
    checks: [Check]
    errors: [SettingsIssue]
    warnings: [SettingsIssue]

Provider:
  properties:
    id: string
    type: { const: provider }
    name: string
    vendor: string
    base_url: string
    api: { enum: [messages, chat_completions, responses] }
    api_key: string | null -- Masked, unless it names a variable.
    api_key_fingerprint: string | null
    api_key_version: integer
    created_at: Time
    updated_at: Time

ProviderModel:
  properties:
    id: string
    name: string
    context_window: integer | null
    max_output_tokens: integer | null
    price: Rates | null

ProviderModelList:
  properties:
    data: [ProviderModel]

Preset:
  properties:
    id: string
    type: { const: model_preset }
    name: string
    display_name: string
    provider: string
    model: string
    settings: PresetSettings
    created_at: Time
    archived_at: Time | null

Model:
  properties:
    id: string
    type: { const: model }
    display_name: string
    lifecycle: { enum: [active, retired] }
    max_input_tokens: integer | null
    max_tokens: integer | null
    allowed_fallback_models: { anyOf: [[string], 'null'] }
    capabilities: 'null'
    line: 'null'
    created_at: Time
    deprecated_at: Time | null
    retires_at: Time | null

StorageConnection:
  properties:
    id: string
    type: { const: storage_connection }
    name: string
    endpoint: string
    region: string
    bucket: string
    prefix: string
    path_style: boolean
    access_key_id: string
    secret_access_key: string -- Masked, unless it names a variable.
    key_fingerprint: string | null
    key_version: integer
    is_chosen: boolean -- The settings send blobs to it.
    status: { enum: [ok, failing] }
    problem: string | null
    failing_since: Time | null
    blobs: integer
    bytes: integer
    cached_bytes: integer -- Of those, what is also on the local disk.
    pending_uploads: integer
    pending_deletions: integer
    created_at: Time
    updated_at: Time
