# Sessions and their threads.
SessionStatus: { enum: [idle, running, rescheduling, terminated] }

SessionUsage:
  properties:
    input_tokens: integer
    output_tokens: integer
    cache_read_input_tokens: integer
    cache_creation: { properties: { ephemeral_5m_input_tokens: integer } }
    active_seconds: number
    list_cost?: Money -- Absent if any request had no price.

SessionStats:
  properties:
    active_seconds: number
    duration_seconds: number

SessionBudget:
  properties:
    type: { const: limit }
    max_list_cost: Money

Session:
  properties:
    id: string
    type: { const: session }
    title: string | null
    status: SessionStatus
    agent: AgentSnapshot
    environment_id: string
    metadata: Metadata
    usage: SessionUsage
    stats: SessionStats
    budget: SessionBudget | null
    resources: [Resource]
    forked_from?:
      description: Only a fork has it. The event is the last that it got from its source.
      properties: { session_id: string, event_id: string, seq: integer }
    vault_ids: [string]
    outcome_evaluations: [object]
    async_tools: { properties: { type: { const: disabled } } }
    created_at: Time
    updated_at: Time
    archived_at: Time | null

Thread:
  properties:
    id: string
    type: { const: session_thread }
    session_id: string
    parent_thread_id: string | null
    workflow_run_id: string | null
    agent: AgentSnapshot
    status: SessionStatus
    usage: SessionUsage
    stats: SessionStats
    created_at: Time
    updated_at: Time
    archived_at: Time | null

Thinking:
  properties:
    id: string -- That of the agent.thinking event.
    type: { const: thinking }
    text: string
    duration_ms: integer

PendingCall:
  properties:
    id: string -- That of the event that made the call.
    type: { const: pending_call }
    awaits: { enum: [user.tool_confirmation, user.custom_tool_result] }
    session_id: string
    session_thread_id: string
    agent_name: string
    name: string
    custom: boolean
    input: object
    created_at: Time

SearchResult:
  description: A message or a title that has every term.
  properties:
    id: string
    type: { const: search_result }
    source: { enum: [user.message, agent.message, title] }
    session_id: string
    session_title: string | null
    agent_id: string
    event_id: string | null
    seq: integer | null
    created_at: Time
    snippet: [SnippetPart]

SnippetPart:
  description: Plain text. Joined, the parts are one line from around the first match.
  properties: { text: string, is_match: boolean }
