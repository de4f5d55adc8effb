# Agents and their tools.
PolicyName: { enum: [always_allow, always_ask, auto, never_allow] }

PermissionPolicy:
  variants: { always_allow: {}, always_ask: {}, auto: {}, never_allow: {} }

BuiltinToolName: { enum: [bash, read, write, edit, glob, grep, web_fetch, web_search] }

AgentTool:
  variants:
    agent_toolset_20260401:
      default_config:
        properties: &setting
          enabled: boolean
          permission_policy: PermissionPolicy
      configs:
        - properties:
            <<: *setting
            name: BuiltinToolName
            type: BuiltinToolName
            url_sources?: 'null'
    custom:
      name: string
      description: string
      input_schema: object -- A JSON Schema.
      permission_policy: PermissionPolicy

AgentSnapshot:
  description: One version of an agent, with any overrides of the session that uses it.
  properties: &snapshot
    id: string
    type: { const: agent }
    version: integer
    name: string
    description: string | null
    system: string | null
    model:
      properties:
        id: string
        effort?: { properties: { type: { enum: [low, medium, high, xhigh, max] } } }
        speed?: { const: standard }
    tools: [AgentTool]
    skills:
      - properties: { type: { enum: [custom, anthropic] }, skill_id: string, version: string }
    mcp_servers: [object]
    execution_identity: { properties: { type: { const: service_account } } }
    multiagent?: 'null'
    max_turns?: integer -- The most model requests that one turn may make.

Agent:
  properties:
    <<: *snapshot
    metadata: Metadata
    created_at: Time
    updated_at: Time
    archived_at: Time | null

ToolPolicy:
  properties:
    name: string
    source: { enum: [builtin, custom] }
    enabled: boolean
    policy: PolicyName

ToolPolicyList:
  properties:
    data: [ToolPolicy]

AgentValidation:
  properties:
    valid: boolean
    errors: [Issue]
    tools: [ToolPolicy]

Template:
  properties:
    id: string
    type: { const: template }
    name: string
    description: string
    summary: string
    tags: [string]
    skill_ids: [string]
    agent: object -- A body that creates the agent.

AgentFile:
  properties:
    file: string
    agent_id?: string
    reason?: string
    field?: string

Reload:
  properties:
    reloaded: { const: true }
    skills_loaded: integer
    skills:
      properties: { created: [SkillFolder], updated: [SkillFolder], errors: [SkillFolder] }
    agents_loaded: integer
    created: [AgentFile]
    updated: [AgentFile]
    conflicts: [AgentFile]
    errors: [AgentFile]
