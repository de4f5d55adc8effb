#include "core/template.h"

#include <string.h>

#include "base/document.h"
#include "base/embed.h"
#include "base/emit.h"

#define EMBED_TEMPLATE(symbol, name)                                                               \
	EMBED(symbol##_manifest, "conf/templates/" name "/manifest.yaml");                         \
	EMBED(symbol##_agent, "conf/templates/" name "/agents/" name ".yaml")

EMBED_TEMPLATE(blank_agent, "blank-agent");
EMBED_TEMPLATE(coding_agent, "coding-agent");
EMBED_TEMPLATE(code_reviewer, "code-reviewer");
EMBED_TEMPLATE(data_analyst, "data-analyst");
EMBED_TEMPLATE(structured_extractor, "structured-extractor");
EMBED_TEMPLATE(support_agent, "support-agent");

const struct builtin_template builtin_templates[] = {
	{ "blank-agent", blank_agent_manifest, blank_agent_agent },
	{ "coding-agent", coding_agent_manifest, coding_agent_agent },
	{ "code-reviewer", code_reviewer_manifest, code_reviewer_agent },
	{ "data-analyst", data_analyst_manifest, data_analyst_agent },
	{ "structured-extractor", structured_extractor_manifest, structured_extractor_agent },
	{ "support-agent", support_agent_manifest, support_agent_agent },
	{ 0 },
};

static char *id_of(const struct builtin_template *template)
{
	return g_strdelimit(g_strconcat("template_", template->name, NULL), "-", '_');
}

static bool write_template(GString *out, const struct builtin_template *template, struct error *err)
{
	auto_document struct document manifest = { 0 };
	auto_document struct document agent = { 0 };
	g_autofree char *id = id_of(template);

	if (!document_parse_yaml(&manifest, template->manifest, strlen(template->manifest), err) ||
	    !document_parse_yaml(&agent, template->agent, strlen(template->agent), err))
		return false;
	emit_object(out, NULL);
	emit_text(out, "id", id);
	emit_text(out, "type", "template");
	emit_text(out, "name", json_get_text(agent.root, "name"));
	emit_text(out, "summary", json_get_text(manifest.root, "description"));
	emit_text(out, "description", json_get_text(agent.root, "description"));
	emit_tree(out, "tags", json_get(manifest.root, "tags"));
	emit_json(out, "skill_ids", "[]");
	emit_tree(out, "agent", agent.root);
	emit_object_end(out);
	return true;
}

bool template_write_builtins(GString *out, struct error *err)
{
	const struct builtin_template *template = builtin_templates;
	g_autofree char *first_id = id_of(template);

	emit_object(out, NULL);
	emit_array(out, "data");
	for (; template->name; template ++) {
		if (!write_template(out, template, err))
			return false;
	}
	emit_array_end(out);

	g_autofree char *last_id = id_of(template - 1);

	emit_text(out, "first_id", first_id);
	emit_text(out, "last_id", last_id);
	emit_members(out, "{\"has_more\":false,\"next_page\":null,\"prev_page\":null}");
	emit_object_end(out);
	return true;
}
