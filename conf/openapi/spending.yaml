# Prices, usage and budgets.
Rates:
  description: US dollars a million tokens.
  properties: &rates
    input: number
    output: number
    cache_read?: number | null
    cache_write?: number | null

Price:
  description: Rates are US dollars a million tokens.
  properties:
    id: string
    type: { const: price }
    provider: string
    model: string
    source: { enum: [operator, built_in] }
    <<: *rates
    long_context?:
      properties: { <<: *rates, above_input_tokens: integer }

FigureSource: { enum: [provider_reported, estimated, unavailable] }

UsageRequest:
  properties:
    id: string -- That of the span.model_request_start event.
    type: { const: model_request }
    session_id: string
    model: string
    created_at: Time
    <<: &amounts
      input_tokens: integer | null
      output_tokens: integer | null
      cache_read_tokens: integer | null
      cache_write_tokens: integer | null
      usage_source: FigureSource
      cost_nano_usd: integer | null
      cost_source: FigureSource

UsageTotal:
  properties:
    id: string | null -- The day, or what else it is grouped by; null if that has been deleted.
    type: { const: usage }
    requests: integer
    requests_without_usage: integer
    requests_without_cost: integer
    <<: *amounts

Budget:
  properties:
    id: string
    type: { const: budget }
    created_at: Time
    <<: &standing
      agent_id: string | null
      api_key_id: string | null
      period: { enum: [daily, monthly] }
      limit: Money
      alert_percent: integer
      spent_nano_usd: integer
      renews_at: Time

ProjectEvent:
  common:
    id: string
    created_at: Time
    budget_id: string
    <<: *standing
  variants: { budget.threshold_reached: {}, budget.reached: {} }
