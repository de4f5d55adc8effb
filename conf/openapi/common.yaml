# Schemas that several areas use. fcgi/openapi/shorthand.h explains the notation.
Time: { type: string, format: date-time }

Cursor:
  type: [string, 'null']
  description: To pass as the parameter `page`; null if there is no such page.

Metadata:
  description: The caller's own labels.
  additionalProperties: string

Money:
  properties:
    amount: string -- Whole cents.
    currency: { const: USD }

Deleted:
  properties:
    id: string
    type: string -- The type of what was deleted, and then `_deleted`.
    deleted: { const: true }
    environment_id?: string
    session_resource_id?: string
    skill_id?: string
    skill_version_id?: string

Issue:
  properties:
    path: string -- The member at fault, such as `tools.0.name`.
    message: string

Error:
  properties:
    type: { const: error }
    request_id: string
    error:
      properties:
        type: string -- Such as `invalid_request_error`, `not_found` or `conflict`.
        message: string
        code?: string -- The specific cause, such as `invalid_agent_ref`.
        conflicting_memory_id?: string -- With `memory_path_conflict_error`, as is the next.
        conflicting_path?: string
        details?: { properties: { error_code?: string, issues?: [Issue] } }
    revision?: integer -- With `revision_conflict`, the stored revision of the settings.
    saved_config?: SettingsConfig
    errors?: { items: SettingsIssue, description: 'With `validation_error`, as are the rest.' }
    warnings?: [SettingsIssue]
    valid?: { const: false }
    area?: string
    ok?: { const: false }
    status?: { const: failed }
    checks?: [Check]
