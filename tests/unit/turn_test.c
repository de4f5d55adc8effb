/* The turn's state machine, driven by clients, a model and crashes in any order. */
#include <string.h>

#include "base/emit.h"
#include "core/agent.h"
#include "core/input.h"
#include "core/session.h"
#include "core/transcript.h"
#include "core/workspace.h"
#include "jobs/loop/plan.h"
#include "jobs/loop/record.h"
#include "tests/unit/fixture.h"
#include "tests/unit/unit.h"

static const char agent_json[] =
	"{'name':'a','model':'m','tools':[{'type':'agent_toolset_20260401','configs':"
	"[{'name':'glob','permission_policy':{'type':'always_ask'}}]},"
	"{'type':'custom','name':'ask','description':'d','input_schema':{'type':'object'}}]}";

struct world {
	struct db *db;
	int64_t thread_pk;
	struct profile profile;
	struct plan plan;	       /* what the runner is in the middle of */
	GHashTable *started, *allowed; /* event ids of calls */
	int messages_sent;
};

static struct ledger open_ledger(const struct world *world)
{
	struct ledger ledger = { .db = world->db };
	struct error err;

	assert_ok(thread_open(world->db, world->thread_pk, &ledger.thread, &err));
	assert_ok(run_find_turn(&ledger.thread, &ledger.run, &err));
	return ledger;
}

static void send_event(struct world *world, const char *event)
{
	g_autofree char *text = g_strconcat("[", event, "]", NULL);
	auto_json json_object *events = unit_json(text);
	struct ledger ledger = open_ledger(world);
	struct error err;

	assert_ok(input_accept(&ledger.thread, events, NULL, NULL, &err));
}

static void send_message(struct world *world)
{
	g_autofree char *event =
		g_strdup_printf("{'type':'user.message','content':[{'type':'text','text':'%d'}]}",
				world->messages_sent++);

	send_event(world, event);
}

static void answer_a_call(struct world *world)
{
	struct ledger ledger = open_ledger(world);
	g_autoptr(GPtrArray) calls = NULL;
	struct error err;

	assert_ok(tool_call_list_open(&ledger.thread, &calls, &err));
	if (!calls->len)
		return;

	const struct tool_call *call = calls->pdata[unit_random((int)calls->len)];
	const char *id = call->event_id.text;
	bool allow = unit_random(2);
	g_autofree char *event =
		call->state == CALL_AWAITING
			? g_strdup_printf(
				  "{'type':'user.custom_tool_result','custom_tool_use_id':'%s'}",
				  id)
			: g_strdup_printf(
				  "{'type':'user.tool_confirmation','tool_use_id':'%s','result':'%s'}",
				  id, allow ? "allow" : "deny");

	if (allow && call->state == CALL_ASKING)
		g_hash_table_add(world->allowed, g_strdup(id));
	send_event(world, event);
}

/* Each call has one result before anything else is said, and messages keep their order. */
static int check_transcript(const struct world *world)
{
	struct error err;
	auto_stmt sqlite3_stmt *stmt = transcript_scan(world->db, world->thread_pk, 0, &err);
	g_autoptr(GHashTable) open = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	int messages = 0;

	while (query_step(stmt, &err) == QUERY_ROW) {
		auto_json json_object *entry =
			json_parse_stored(column_text(stmt, TRANSCRIPT_ENTRY));
		json_object *content = json_get(entry, "content");

		if (json_text_is(entry, "role", "tool"))
			g_assert_true(g_hash_table_remove(open, json_get_text(entry, "call_id")));
		else
			g_assert_cmpuint(g_hash_table_size(open), ==, 0);
		if (json_text_is(entry, "role", "user"))
			g_assert_cmpint(
				json_object_get_int(json_get(json_item(content, 0), "text")), ==,
				messages++);
		json_each(part, content) {
			if (json_text_is(part, "type", "call"))
				g_hash_table_add(open, g_strdup(json_get_text(part, "id")));
		}
	}
	g_assert_cmpuint(g_hash_table_size(open), ==, 0);
	return messages;
}

/* Returns whether the model made calls. */
static bool record_random_reply(struct world *world, struct ledger *ledger)
{
	static const char *const names[] = { "grep", "glob", "ask", "bash", "no such tool" };
	struct live live = { .message_id = id_generate("sevt") };
	auto_reply struct reply reply = { 0 };
	struct error err;

	reply_init(&reply);
	for (int count = unit_random(2) * unit_random(4); count; count--) {
		struct part *call = reply_add_part(&reply, PART_CALL, -1);

		call->name = g_strdup(names[unit_random(G_N_ELEMENTS(names))]);
		call->call_id = g_strdup("always_the_same");
		g_string_append(call->text, *call->name == 'g' ? "{\"pattern\":\"x\"}" : "");
	}

	g_autoptr(GArray) verdicts = verdicts_new(&reply, &world->profile);

	assert_ok(record_reply(ledger, &reply, &(struct history){ .wire = &anthropic_wire }, &live,
			       verdicts, &err));
	assert_ok(record_end(ledger, &bill_unknown, false, &err));
	return verdicts->len;
}

static void check_plan(struct world *world)
{
	if (world->plan.action == ACTION_ASK_MODEL)
		check_transcript(world);
	for (unsigned i = 0; world->plan.action == ACTION_RUN_TOOLS && i < world->plan.calls->len;
	     i++) {
		const struct tool_call *call = world->plan.calls->pdata[i];

		g_assert_true(g_hash_table_add(world->started, g_strdup(call->event_id.text)));
		g_assert_true(strcmp(call->name, "glob") != 0 ||
			      g_hash_table_contains(world->allowed, call->event_id.text));
	}
}

/* Returns whether the runner had anything to do. */
static bool take_a_step(struct world *world)
{
	struct ledger ledger = open_ledger(world);
	struct stop end_turn = { .reason = "end_turn" }, *stop = NULL;
	struct rules rules = { .max_steps = 1000,
			       .max_repeats = 1000,
			       .target = &(struct target){ 0 },
			       .pausing = !unit_random(10) };
	int64_t stalls;
	struct error err;

	if (!ledger.run.pk || ledger.run.state == RUN_WAITING)
		return false;
	if (world->plan.action == ACTION_ASK_MODEL) {
		stop = record_random_reply(world, &ledger) ? NULL : &end_turn;
	} else if (world->plan.action == ACTION_RUN_TOOLS) {
		for (unsigned i = 0; i < world->plan.calls->len; i++)
			assert_ok(tool_call_fail(&ledger.thread, world->plan.calls->pdata[i], "no",
						 &err));
	} else {
		assert_ok(plan_take_up(&ledger, &stalls, &err));
	}
	plan_clear(&world->plan);
	assert_ok(plan_next(&ledger, &rules, stop, &world->plan, &err));
	check_plan(world);
	return true;
}

static void play(struct world *world)
{
	for (int move = 0; move < 60; move++) {
		int dice = unit_random(12);

		if (dice < 2)
			send_message(world);
		else if (dice < 5)
			answer_a_call(world);
		else if (dice < 6)
			send_event(world, "{'type':'user.interrupt'}");
		else if (dice < 7)
			plan_clear(&world->plan); /* the runner dies */
		else
			take_a_step(world);
	}
	send_message(world); /* which releases any that a second interrupt holds back */
	while (open_ledger(world).run.pk) {
		if (!take_a_step(world))
			answer_a_call(world);
	}
}

TEST(turn, loses_no_message_repeats_no_call_and_keeps_a_valid_history)
{
	auto_fixture struct fixture fixture = fixture_new();
	auto_json json_object *definition = unit_json(agent_json);
	auto_json json_object *reference = json_object_new_string("agent_a");
	g_autoptr(GHashTable) started =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GHashTable) allowed =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	struct error err;
	auto_txn struct db *txn = db_begin_write(fixture.db, &err);

	assert_ok(agent_create(txn, PROJECT_DEFAULT, "agent_a", definition, &err));
	for (int round = 0; round < 200; round++) {
		struct world world = { txn, .started = started, .allowed = allowed };
		auto_json json_object *agent = NULL;
		struct thread thread;

		assert_ok(session_create(txn, PROJECT_DEFAULT,
					 &(struct session_input){ .agent = reference }, &thread,
					 &err));
		assert_ok(thread_load_agent(txn, thread.pk, &agent, &err));
		world.thread_pk = thread.pk;
		profile_init(&world.profile, agent, &anthropic_wire);
		plan_clear(&world.plan);
		play(&world);
		g_assert_cmpint(check_transcript(&world), ==, world.messages_sent);
		g_assert_cmpint(open_ledger(&world).thread.status, ==, STATUS_IDLE);
		profile_clear(&world.profile);
		plan_clear(&world.plan);
	}
	g_assert_cmpuint(g_hash_table_size(started), >, 100);
}
