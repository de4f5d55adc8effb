#include "jobs/loop/verdict.h"

#include "base/emit.h"
#include "base/schema_check.h"
#include "core/content.h"

static void clear_verdict(void *data)
{
	struct verdict *verdict = data;

	g_free(verdict->call.name);
	g_free(verdict->call.input);
	g_free(verdict->call.refusal);
	g_free(verdict->alias);
}

/* A name that a provider refuses would fail every later request of the session. */
static char *safe_alias(const char *name)
{
	return g_strcanon(g_strndup(name && *name ? name : "unnamed", TOOL_NAME_MAX_LENGTH),
			  TOOL_NAME_CHARACTERS, '_');
}

static bool parse_input(const GString *arguments, bool cut_off, json_object **out,
			struct error *err)
{
	bool blank = content_text_is_blank(arguments->str, arguments->len);

	if (blank && !cut_off) {
		*out = json_object_new_object();
		return true;
	}
	if (json_parse(arguments->str, arguments->len, out, err))
		return true;
	if (cut_off)
		return fail(err, ERR_INVALID,
			    "The arguments were cut off at the output limit. Make a smaller call.");
	return fail_within(err, "The arguments are cut off or malformed. ");
}

static bool check(const struct tool *tool, json_object *input, enum finish finish,
		  struct error *err)
{
	if (tool->policy == POLICY_NEVER)
		return fail(err, ERR_FORBIDDEN, "This agent may never use this tool.");
	if (finish == FINISH_REFUSAL)
		return fail(err, ERR_FORBIDDEN, "The provider stopped the reply that made it.");

	auto_json json_object *schema = tool->schema ? json_parse_stored(tool->schema) : NULL;

	if (tool->builtin ? !field_decode(tool->builtin->input, input, NULL, err)
			  : !schema_check(schema, input, err))
		return fail_within(err, "The arguments are not valid: ");
	return true;
}

static struct verdict judge(const struct reply *reply, unsigned index,
			    const struct profile *profile)
{
	const struct part *part = reply->parts->pdata[index];
	bool cut_off = reply->finish == FINISH_CUT_OFF && index + 1 == reply->parts->len;
	const struct tool *tool = profile_find_tool(profile, part->name ?: "");
	struct verdict verdict = { .alias = safe_alias(part->name) };
	struct tool_call *call = &verdict.call;
	auto_json json_object *input = NULL;
	struct error err = { .message = "There is no such tool." };

	call->name = g_strdup(tool ? tool->name : verdict.alias);
	call->custom = tool && !tool->builtin;
	if (!parse_input(part->text, cut_off, &input, &err) || !tool ||
	    !check(tool, input, reply->finish, &err)) {
		call->state = CALL_REFUSED;
		call->refusal = g_strconcat("The call was not run. ", err.message, NULL);
	} else {
		/* Under `auto` the server may judge for itself. This one always asks. */
		verdict.policy = tool->policy;
		call->state = tool->policy != POLICY_ALLOW ? CALL_ASKING
			      : call->custom		   ? CALL_AWAITING
							   : CALL_READY;
	}
	call->input = input ? json_to_text(input) : g_strdup("{}");
	return verdict;
}

GArray *verdicts_new(const struct reply *reply, const struct profile *profile)
{
	GArray *verdicts = g_array_new(false, false, sizeof(struct verdict));

	g_array_set_clear_func(verdicts, clear_verdict);
	for (unsigned i = 0; i < reply->parts->len; i++) {
		const struct part *part = reply->parts->pdata[i];

		if (part->type != PART_CALL)
			continue;

		struct verdict verdict = judge(reply, i, profile);

		g_array_append_val(verdicts, verdict);
	}
	return verdicts;
}

void verdict_write(GString *out, const struct verdict *verdict)
{
	if (verdict->call.state == CALL_REFUSED) {
		emit_text(out, "evaluated_permission", "deny");
		return;
	}
	emit_text(out, "evaluated_permission", verdict->policy == POLICY_ALLOW ? "allow" : "ask");
	emit_object(out, "evaluation");
	emit_text(out, "type", policy_name(verdict->policy));
	if (verdict->policy == POLICY_AUTO)
		emit_json(out, "evaluated_permission",
			  "{\"type\":\"ask\",\"reason_code\":\"indeterminate\"}");
	emit_object_end(out);
}
