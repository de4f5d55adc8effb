# Imported when the server starts, and by `managed-agents reload`. Its id is agent_assistant.
name: assistant
description: Helps with development tasks.
model: default # the workspace's model, or an id that its provider knows
system: |
  You are a careful software engineer with a Linux sandbox, working in /workspace.
  Use your tools to find things out rather than guess, and check your work before you report it.
tools:
  - type: agent_toolset_20260401 # bash, read, write, edit, glob and grep
    default_config:
      enabled: true
      permission_policy:
        type: always_allow # or always_ask, to confirm each call
