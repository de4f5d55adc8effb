# The events of a session, and the other frames of its streams.
SentEvent:
  description: An event as it was accepted.
  common:
    id: string
    seq?: integer -- Absent from an interrupt, which is stored once the work has stopped.
    processed_at: Time | null
  variants: &sent
    user.message:
      content: [ContentBlock]
    user.interrupt:
      session_thread_id?: string
    user.tool_confirmation:
      tool_use_id: string
      result: { enum: [allow, deny] }
      deny_message?: string
      input?: object -- The arguments that were allowed in place of the model's.
    user.custom_tool_result:
      custom_tool_use_id: string
      content?: [ResultBlock]
      is_error?: boolean
    system.message:
      content: [TextBlock]

SentEvents:
  properties:
    accepted: { const: true }
    data: [SentEvent]

StopReason:
  variants:
    end_turn: {}
    requires_action: { event_ids: [string] }
    retries_exhausted: {}
    budget_reached: {}
    refusal: {}

SessionEvent:
  description: An event in a session's log.
  common:
    id: string
    seq: integer -- Counts from 1 within the session.
    processed_at: Time | null -- Null while it is queued. It comes again once it has been read.
  variants:
    <<: *sent
    agent.message:
      content: [TextBlock]
    agent.thinking: {}
    agent.tool_use: &call
      name: string
      input: object
      evaluated_permission: { enum: [allow, ask, deny] }
      evaluation?:
        properties:
          type: PolicyName
          evaluated_permission?: { properties: { type: string, reason_code: string } }
    agent.custom_tool_use:
      <<: *call
      replaces?: string -- The call whose arguments a confirmation changed.
    agent.tool_result:
      tool_use_id: string
      is_error: boolean
      content: [ResultBlock]
    agent.thread_context_compacted: {}
    span.model_request_start:
      model: string
    span.model_request_end:
      model_request_start_id: string
      is_error: boolean
      model_usage:
        properties:
          input_tokens: integer
          output_tokens: integer
          cache_read_input_tokens: integer
          cache_creation_input_tokens: integer
      usage_unavailable?: boolean -- The zeros mean that the provider reported none.
    session.status_running: {}
    session.status_rescheduled: {}
    session.status_idle: &stop
      stop_reason: StopReason
      stop_details: object | null -- What the provider said of a refusal.
    session.status_terminated: {}
    session.thread_status_running: &thread
      session_thread_id: string
      agent_name: string
    session.thread_status_rescheduled: *thread
    session.thread_status_idle: { <<: [*thread, *stop] }
    session.thread_status_terminated: *thread
    session.usage:
      usage: SessionUsage
      budget: SessionBudget | null
    session.error:
      error:
        properties:
          type: string -- Such as `model_overloaded_error` or `billing_error`.
          message: string
          retry_status: { properties: { type: { enum: [retrying, exhausted] } } }
          event_id?: string | null
          content_index?: integer | null
    session.updated:
      title?: string | null
      metadata?: Metadata
      agent?: AgentSnapshot
      budget?: SessionBudget | null
    session.deleted: {}

TextFrame:
  description: A reply as it is written. The chunks add up to the agent.message with that id.
  common:
    message_id: string
    seq: { const: 0 }
    processed_at: 'null'
  variants:
    agent.message_stream_start: {}
    agent.message_chunk: { delta: string }
    agent.message_stream_end: {}

PreviewFrame:
  description: An event as it is written, for a stream that asks for event_deltas.
  variants:
    event_start:
      event: { properties: { type: { enum: [agent.message, agent.thinking] }, id: string } }
    event_delta:
      event_id: string
      delta: { properties: { type: { const: content_delta }, index: integer, content: TextBlock } }

ToolOutputFrame:
  description: What a running command prints, for a stream that asks for tool_output.
  properties:
    type: { const: agent.tool_output }
    tool_use_id: string
    offset: integer -- In bytes.
    delta: string

StreamEvent: SessionEvent | PreviewFrame | ToolOutputFrame
TurnEvent: SessionEvent | TextFrame | ToolOutputFrame
