# All of the OpenAPI document but its paths and schemas.
openapi: 3.1.0
info:
  title: managed-agents
  description: >-
    A self-hosted runtime for AI agents. The routes of agents, environments, sessions and models
    are those of Anthropic's Managed Agents API. A field or query parameter that is unknown is
    refused by name. Replies may gain members and streams may gain types of frame.
servers:
  - url: /
# A server that has no key admits its own user, over loopback.
security: [{ bearer: [] }, { apiKey: [] }, { signIn: [] }, {}]

# An operation gets the first tag that has a prefix of its path.
tags:
  - name: Agents
    description: A model, a system prompt and tools, in numbered versions.
    x-paths: [/v1/agents, /v1/x/agents, /v1/x/templates, /v1/x/reload]
  - name: Sessions
    description: An agent at work in a sandbox, and the log of its events.
    x-paths: [/v1/sessions, /v1/x/pending]
  - name: Files
    description: Uploads, and the outputs of sessions.
    x-paths: [/v1/files]
  - name: Environments
    description: Where a session's tools run.
    x-paths: [/v1/environments]
  - name: Memory
    description: Stores of texts that outlast sessions, with their history.
    x-paths: [/v1/memory_stores]
  - name: Runs
    description: The job runner, and the turns and other work that it does.
    x-paths: [/v1/x/runs, /v1/x/runner, /v1/x/activity]
  - name: Models
    description: Providers, and the models that are approved under a name.
    x-paths: [/v1/models, /v1/x/providers, /v1/x/model-presets]
  - name: Settings
    description: The workspace's one versioned document of settings.
    x-paths: [/v1/x/settings]
  - name: Spending
    description: Prices, usage and budgets.
    x-paths: [/v1/x/prices, /v1/x/usage, /v1/x/budgets, /v1/x/events]
  - name: Access
    description: API keys, signing in, and the key that seals secrets.
    x-paths: [/v1/api-keys, /v1/x/sign-in, /v1/x/secrets]
  - name: Server
    description: Health, logs, metrics and changes.
    x-paths: [/]

components:
  securitySchemes:
    bearer: { type: http, scheme: bearer, description: An API key. }
    apiKey: { type: apiKey, in: header, name: x-api-key, description: An API key. }
    signIn:
      type: apiKey
      in: header
      name: x-sign-in-proof
      description: The proof from POST /v1/x/sign-in, together with the cookie that it set.
  parameters:
    IdempotencyKey:
      name: Idempotency-Key
      in: header
      description: For 24 hours, the same request with the same key gets the first answer again.
      schema: { type: string, maxLength: 255 }
    LastEventId:
      name: Last-Event-ID
      in: header
      description: The id of the last frame that was received. All that came after it is sent first.
      schema: { type: string }
  responses:
    Refusal:
      description: The request was refused, and nothing changed.
      content: &error
        application/json:
          schema: { $ref: '#/components/schemas/Error' }
    Failure:
      description: The server, or a provider that it had to ask, failed.
      content: *error
