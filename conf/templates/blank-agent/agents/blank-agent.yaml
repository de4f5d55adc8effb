name: Blank agent
description: A general assistant with a sandbox. Replace its prompt with the job you have in mind.
model: default
system: |
  You are a capable assistant with a Linux sandbox, working in /workspace.
  Use your tools when they give a better answer than memory would, and say when you are unsure.
tools:
  - type: agent_toolset_20260401 # bash, read, write, edit, glob and grep
