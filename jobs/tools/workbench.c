#include "jobs/tools/workbench.h"

#include "base/log.h"
#include "base/media.h"
#include "core/builtin.h"
#include "core/content.h"
#include "core/environment.h"
#include "jobs/ledger.h"
#include "jobs/memory/mounts.h"
#include "jobs/model/wire.h"
#include "jobs/sandbox/fleet.h"
#include "jobs/snapshots/curator.h"
#include "jobs/tools/furnish.h"

bool workbench_set_up(struct workbench *workbench, int64_t default_timeout_seconds,
		      struct error *err)
{
	auto_ledger struct ledger ledger = { 0 };
	struct environment_sandbox sandbox;

	if (workbench->backend)
		return true;
	if (!ledger_read(&ledger, err) ||
	    !environment_load_sandbox(ledger.db, workbench->session_pk, &sandbox, err))
		return false;
	workbench->backend = sandbox.backend;
	workbench->timeout_ms = (sandbox.timeout_seconds ?: default_timeout_seconds) * 1000;
	return true;
}

/* The fleet is the local backend. It is tried even if its probe failed: the cause may be gone. */
char *workbench_obstacle(const struct workbench *workbench)
{
	return workbench->backend == &backend_local ? g_strdup(workbench->lack)
						    : backend_describe_absence(workbench->backend);
}

static void clear_result(void *data)
{
	struct tool_result *result = data;

	g_free(result->block);
}

static struct tool_result text_result(const char *text, bool is_error)
{
	GString *block = g_string_new(NULL);

	text = *text ? text : WIRE_EMPTY_RESULT;
	content_write_text(block, text, strlen(text));
	return (struct tool_result){ g_string_free(block, false), is_error };
}

static struct tool_result read_answer(const struct sandbox_call *call)
{
	const GString *output = call->output;
	const char *media_type = call->is_media ? media_type_of(output->str, output->len) : NULL;

	if (media_type) {
		GString *block = g_string_new(NULL);

		content_write_media(block, media_type, output->str, output->len);
		return (struct tool_result){ g_string_free(block, false), false };
	}
	if (call->is_media || (!call->failed && builtin_find(call->tool)->returns_file &&
			       !g_utf8_validate_len(output->str, output->len, NULL)))
		return text_result("That is not UTF-8 text. Look at it with bash.", true);

	g_autofree char *text = g_utf8_make_valid(output->str, (gssize)output->len);

	return text_result(text, call->failed);
}

static bool await_files(struct workbench *workbench, struct error *err)
{
	const char *session_id = workbench->session_id.text;

	if (workbench->box && (!sandbox_is_alive(workbench->box) || !fleet_has_files(session_id))) {
		fleet_discard(session_id, g_steal_pointer(&workbench->box));
		workbench->has_skills_stocked = false;
	}
	return workbench->box ||
	       curator_await_workspace(workbench->thread_pk, workbench->session_pk, session_id,
				       workbench->wakeup, err);
}

void workbench_await_files(struct workbench *workbench)
{
	struct error err;

	/* Any other failure is met again, and is the calls' own. */
	if (workbench->backend == &backend_local && !workbench->lack &&
	    !await_files(workbench, &err) && err.kind == ERR_CONFLICT)
		workbench->lack = g_strdup(err.message);
}

bool workbench_take_sandbox(struct workbench *workbench, struct error *err)
{
	const char *session_id = workbench->session_id.text;

	if (!await_files(workbench, err))
		return false;
	return workbench->box || (furnish_before_start(workbench, err) &&
				  fleet_take(session_id, workbench->wakeup, &workbench->box, err));
}

static bool run_in_sandbox(struct workbench *workbench, const struct sandbox_batch *batch,
			   GString *notes, struct error *err)
{
	if (!workbench_take_sandbox(workbench, err) || !furnish_before_calls(workbench, err))
		return fail_within(err, "The call was not run. ");

	bool ok = sandbox_run(workbench->box, batch, err);

	if (!ok)
		fleet_discard(workbench->session_id.text, g_steal_pointer(&workbench->box));
	furnish_after_calls(workbench, notes);
	return ok || fail_within(err, "The call may or may not have had its effects. ");
}

/* A result is any number of blocks, with commas between. */
static void add_notes(struct tool_result *result, const GString *notes)
{
	g_autofree char *before = result->block;
	GString *blocks = g_string_new(before);

	content_write_text(blocks, notes->str, notes->len);
	result->block = g_string_free(blocks, false);
}

static json_object *input_of(const struct tool_call *call, int64_t max_timeout_ms)
{
	json_object *input = json_parse_stored(call->input);
	int64_t timeout_ms = json_get_int(input, "timeout_ms");

	if (!strcmp(call->name, "bash") && (timeout_ms <= 0 || timeout_ms > max_timeout_ms))
		json_object_object_add(input, "timeout_ms", json_object_new_int64(max_timeout_ms));
	return input;
}

GArray *workbench_run(struct workbench *workbench, const GPtrArray *calls,
		      const struct sandbox_observer *observer)
{
	GArray *results = g_array_new(false, false, sizeof(struct tool_result));
	g_autofree struct sandbox_call *runs = g_new0(struct sandbox_call, calls->len);
	g_autoptr(GString) notes = g_string_new(NULL);
	struct error err;

	g_array_set_clear_func(results, clear_result);
	for (unsigned i = 0; i < calls->len; i++) {
		const struct tool_call *call = calls->pdata[i];

		runs[i] = (struct sandbox_call){ call->name, input_of(call, workbench->timeout_ms),
						 .output = g_string_new(NULL) };
	}
	if (!run_in_sandbox(workbench,
			    &(struct sandbox_batch){ runs, calls->len, observer, workbench->wakeup,
						     workbench->timeout_ms },
			    notes, &err))
		log_warn("%s: %s", workbench->session_id.text, err.message);
	for (unsigned i = 0; i < calls->len; i++) {
		struct tool_result result =
			runs[i].answered ? read_answer(&runs[i]) : text_result(err.message, true);

		g_array_append_val(results, result);
		json_object_put(runs[i].input);
		g_string_free(runs[i].output, true);
	}
	if (notes->len)
		add_notes(&g_array_index(results, struct tool_result, calls->len - 1), notes);
	return results;
}

void workbench_release(struct workbench *workbench)
{
	memory_mounts_free(g_steal_pointer(&workbench->memory));
	g_clear_pointer(&workbench->lack, g_free);
	if (workbench->box)
		fleet_give_back(workbench->session_id.text, g_steal_pointer(&workbench->box));
}
