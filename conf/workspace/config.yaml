# Read when the server starts. ${NAME} is replaced from the server's environment.
# Once the settings are saved through the API, they take the place of this file.
#
# With no model here, ANTHROPIC_API_KEY is used if it is set, and else OPENAI_API_KEY.
#
# model:
#   provider: openai_compatible # or anthropic, openai, openrouter, xai, ...
#   base_url: http://127.0.0.1:11434/v1
#   api_key: ${MY_API_KEY} # leave out for a server that needs none
#   id: qwen3-coder # what `model: default` means in an agent
#
# limits:
#   default_max_steps: 1000 # model requests in a turn
#
# environments:
#   local: { timeout: 600 } # env_default: the longest a command may run, in seconds
