# What a route's `translate` step accepts beyond its field table, by operation id. A member of the
# body or query that the table has gains an alternative, and any other is added.
postAgents: &labels
  metadata: { additionalProperties: string | number | boolean | null }
postAgent: &agent_update
  <<: *labels
  expected_version: integer -- Another name for version.
putAgent: *agent_update
postAgentsValidate: *labels

postEnvironments: &environment
  <<: *labels
postEnvironment: *environment
putEnvironment: *environment

postSessions:
  <<: *labels
  agent: { properties: { id: string, version?: integer } }
postSession: *labels
listSessions:
  status: SessionStatus -- The same as statuses, with one.
postSessionMessages:
  content: string
postSessionEvents:
  events.content: string
