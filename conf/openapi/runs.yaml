# The job runner and its work.
Run:
  properties:
    id: string
    type: { const: run }
    kind: { enum: [turn, stop_sandbox, purge_session, fork] }
    status: { enum: [queued, running, waiting, completed, failed, cancelled, timed_out] }
    session_id: string
    session_thread_id: string
    error_type: string | null
    attempts: integer
    model_requests: integer
    failed_model_requests: integer
    usage:
      properties: { input_tokens: integer, output_tokens: integer, cost_nano_usd: integer }
    timings:
      properties:
        queued_ms: integer
        running_ms: integer
        waiting_ms: integer
        model_ms: integer
        tool_ms: integer
    created_at: Time
    started_at: Time | null
    finished_at: Time | null

Runner:
  properties:
    type: { const: runner }
    status: { enum: [running, draining, drained, down] }
    limits:
      properties: { max_concurrent_runs: integer, max_sandboxes: integer }
    runs:
      properties:
        running: integer
        queued: integer
        waiting: integer
        oldest_queued_ms: integer | null
    sandboxes:
      properties: { busy: integer, idle: integer, spare: integer, wanted: integer }

Sandbox:
  properties:
    type: { const: sandbox }
    session_id: string
    status: { enum: [busy, idle] }
    since: Time

SandboxList:
  properties:
    data: [Sandbox]

Activity:
  description: Sums over the turns that ended in one hour or day.
  properties:
    id: string
    type: { const: activity }
    start: Time
    turns: integer
    failed_turns: integer
    model_requests: integer
    failed_model_requests: integer
    input_tokens: integer
    output_tokens: integer
    cost_nano_usd: integer
    queued_ms: integer
    running_ms: integer
    model_ms: integer
    tool_ms: integer
