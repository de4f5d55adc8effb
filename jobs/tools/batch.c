#include "jobs/tools/batch.h"

#include "base/log.h"
#include "jobs/model/wire.h"
#include "jobs/sandbox/fleet.h"
#include "jobs/tools/builtin.h"

static void clear_result(void *data)
{
	struct tool_result *result = data;

	g_free(result->text);
}

static struct tool_result read_answer(const struct sandbox_call *call)
{
	const GString *output = call->output;
	char *text;

	if (!call->failed && builtin_find(call->tool)->returns_file &&
	    !g_utf8_validate_len(output->str, output->len, NULL))
		return (struct tool_result){
			g_strdup("That is not UTF-8 text. Look at it with bash."), true
		};
	text = g_utf8_make_valid(output->str, (gssize)output->len);
	if (!*text) {
		g_free(text);
		text = g_strdup(WIRE_EMPTY_RESULT);
	}
	return (struct tool_result){ text, call->failed };
}

static bool run_in_sandbox(const char *session_id, struct sandbox_call *calls, size_t count,
			   struct wakeup *wakeup, struct error *err)
{
	struct sandbox *box;

	if (!fleet_take(session_id, &box, err))
		return fail_within(err, "The call was not run. ");
	if (!sandbox_run(box, calls, count, wakeup, err)) {
		sandbox_stop(box);
		return fail_within(err, "The call may or may not have had its effects. ");
	}
	fleet_give_back(session_id, box);
	return true;
}

GArray *tool_batch_run(const char *session_id, const GPtrArray *calls, struct wakeup *wakeup)
{
	GArray *results = g_array_new(false, false, sizeof(struct tool_result));
	g_autofree struct sandbox_call *runs = g_new0(struct sandbox_call, calls->len);
	struct error err;

	g_array_set_clear_func(results, clear_result);
	for (unsigned i = 0; i < calls->len; i++) {
		const struct tool_call *call = calls->pdata[i];

		runs[i] = (struct sandbox_call){ call->name, json_parse_stored(call->input),
						 .output = g_string_new(NULL) };
	}
	if (!run_in_sandbox(session_id, runs, calls->len, wakeup, &err))
		log_warn("%s: %s", session_id, err.message);
	for (unsigned i = 0; i < calls->len; i++) {
		struct tool_result result =
			runs[i].answered ? read_answer(&runs[i])
					 : (struct tool_result){ g_strdup(err.message), true };

		g_array_append_val(results, result);
		json_object_put(runs[i].input);
		g_string_free(runs[i].output, true);
	}
	return results;
}
