# Vendors' list prices in US dollars a million tokens, as the genai-prices collection by Pydantic
# (MIT licence, version 0.1.13) recorded them. POST /v1/x/prices overrides or adds one.
#
# model: [input, output, cache read, cache write], and for a price that rises with the length of
# the prompt, then the number of input tokens above which four more rates apply to the request.
anthropic:
  claude-fable-5: [10, 50, 1, 12.5]
  claude-fable-5-1: [10, 50, 0.25, 12.5]
  claude-haiku-4-5: [1, 5, 0.1, 1.25]
  claude-haiku-5-5: [0.1, 0.5, 0.01, 0.125, 100000, 0.5, 2.5, 0.05, 0.625]
  claude-opus-4-5: [5, 25, 0.5, 6.25]
  claude-opus-4-6: [5, 25, 0.5, 6.25]
  claude-opus-4-7: [5, 25, 0.5, 6.25]
  claude-opus-4-8: [5, 25, 0.5, 6.25]
  claude-opus-5: [5, 25, 0.5, 6.25]
  claude-opus-5-5: [4, 20, 0.2, 5]
  claude-sonnet-4-5: [3, 15, 0.3, 3.75, 200000, 6, 22.5, 0.6, 7.5]
  claude-sonnet-4-6: [3, 15, 0.3, 3.75]
  claude-sonnet-5: [2, 10, 0.2, 2.5]
  claude-sonnet-5-5: [2, 10, 0.1, 2.5]
openai:
  gpt-4.1: [2, 8, 0.5, 2]
  gpt-4.1-mini: [0.4, 1.6, 0.1, 0.4]
  gpt-4o: [2.5, 10, 1.25, 2.5]
  gpt-4o-mini: [0.15, 0.6, 0.075, 0.15]
  gpt-5: [1.25, 10, 0.125, 1.25]
  gpt-5-mini: [0.25, 2, 0.025, 0.25]
  gpt-5.1: [1.25, 10, 0.125, 1.25]
  gpt-5.2: [1.75, 14, 0.175, 1.75]
  gpt-5.4: [2.5, 15, 0.25, 2.5, 272000, 5, 22.5, 0.5, 5]
  gpt-5.4-mini: [0.75, 4.5, 0.075, 0.75]
  gpt-5.5: [5, 30, 0.5, 5, 272000, 10, 45, 1, 10]
  gpt-5.6-luna: [0.2, 1.2, 0.02, 0.25, 272000, 0.4, 1.8, 0.04, 0.5]
  gpt-5.6-sol: [4, 20, 0.4, 5, 272000, 8, 30, 0.8, 10]
  gpt-5.6-terra: [2, 12, 0.2, 2.5, 272000, 4, 18, 0.4, 5]
xai:
  grok-4.3: [1.25, 2.5, 0.2, 1.25, 199999, 2.5, 5, 0.4, 2.5]
  grok-4.5: [2, 6, 0.3, 2, 199999, 4, 12, 0.6, 4]
  grok-4.6: [2, 6, 0.5, 2, 199999, 4, 12, 1, 4]
  grok-4.7: [2, 6, 0.5, 2, 199999, 4, 12, 1, 4]
