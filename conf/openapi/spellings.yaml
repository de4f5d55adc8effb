# What a route's `translate` step accepts beyond its field table, by operation id. A member of the
# body or query that the table has gains an alternative, and any other is added: below the top level
# only if it is marked with +.
postAgents: &labels
  metadata: { additionalProperties: string | number | boolean | null }
postAgent: &agent_update
  <<: *labels
  expected_version: integer -- Another name for version.
putAgent: *agent_update
postAgentsValidate: *labels

postEnvironments: &environment
  <<: *labels
  packages: { type: array, maxItems: 0 }
  config.packages: { type: array, maxItems: 0 }
  hosting_type: HostingType
  sandbox_provider: BackendName | null -- Wins over a hosting_type of cloud or local.
  +config.hosting_type: HostingType
  network: &network
    description: Another spelling of config.networking.
    properties:
      type: { enum: [unrestricted, limited] }
      allowed_hosts?: [string]
      allow_mcp_server_network_access?: boolean
      allow_package_manager_network_access?: boolean
  +config.network: *network
postEnvironment: *environment
putEnvironment: *environment
postEnvironmentWorkerKeys: *labels

postSessions: &new_session
  <<: *labels
  agent: { properties: { id: string, version?: integer } }
postSessionFork: *new_session
postSession: *labels
listSessions:
  status: SessionStatus -- The same as statuses, with one.
postSessionMessages:
  content: string
postSessionEvents:
  events.content: string
