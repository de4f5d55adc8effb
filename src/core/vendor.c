#include "core/vendor.h"

#include <glib.h>

const char *const wire_format_names[] = { "messages", "chat_completions", "responses", NULL };

const struct vendor vendors[] = {
	{ "anthropic", "Anthropic", "https://api.anthropic.com", "ANTHROPIC_API_KEY",
	  "ANTHROPIC_BASE_URL", "claude-sonnet-5-5", .context_window = 200000,
	  .wire = WIRE_MESSAGES },
	{ "openai", "OpenAI", "https://api.openai.com/v1", "OPENAI_API_KEY", "OPENAI_BASE_URL",
	  "gpt-5.5", .context_window = 200000, .wants_max_completion_tokens = true,
	  .wire = WIRE_RESPONSES },
	{ "openrouter", "OpenRouter", "https://openrouter.ai/api/v1", "OPENROUTER_API_KEY",
	  .default_model = "openrouter/auto", .context_window = 128000, .reports_cost = true,
	  .routes = true, .wire = WIRE_CHAT_COMPLETIONS },
	{ "xai", "xAI", "https://api.x.ai/v1", "XAI_API_KEY", .default_model = "grok-4.7",
	  .reports_cost = true, .context_window = 200000, .wire = WIRE_RESPONSES },
	{ "deepseek", "DeepSeek", "https://api.deepseek.com", "DEEPSEEK_API_KEY",
	  .default_model = "deepseek-chat", .context_window = 128000,
	  .wire = WIRE_CHAT_COMPLETIONS },
	{ "minimax", "MiniMax", "https://api.minimax.io/v1", "MINIMAX_API_KEY",
	  .default_model = "MiniMax-M3", .context_window = 200000, .wire = WIRE_CHAT_COMPLETIONS },
	{ "gemini", "Gemini", "https://generativelanguage.googleapis.com/v1beta/openai",
	  "GEMINI_API_KEY", .default_model = "gemini-flash-latest", .context_window = 200000,
	  .wire = WIRE_CHAT_COMPLETIONS },
	{ "ollama", "Ollama", "http://127.0.0.1:11434/v1", .context_window = 32000,
	  .wire = WIRE_CHAT_COMPLETIONS },
	{ "openai_compatible", "Any server compatible with OpenAI", .default_model = "default",
	  .context_window = 128000, .wire = WIRE_CHAT_COMPLETIONS },
	{ 0 },
};

const struct vendor *vendor_find(const char *name)
{
	for (const struct vendor *vendor = vendors; name && vendor->name; vendor++) {
		if (!g_ascii_strcasecmp(name, vendor->name))
			return vendor;
	}
	return NULL;
}

char *vendor_list(void)
{
	GString *list = g_string_new(vendors->name);

	for (const struct vendor *vendor = vendors + 1; vendor->name; vendor++)
		g_string_append_printf(list, ", %s", vendor->name);
	return g_string_free(list, false);
}
