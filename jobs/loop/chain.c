#include "jobs/loop/chain.h"

#include "jobs/loop/briefing.h"
#include "jobs/model/model.h"

static bool is_last(const struct turn *turn)
{
	return turn->target == &g_array_index(turn->targets, struct target, turn->targets->len - 1);
}

static void turn_to(struct turn *turn, const struct target *target)
{
	const struct wire *wire = model_wire(target);

	turn->target = target;
	turn->failures = turn->overflows = 0;
	turn->suspects = 0;
	turn->must_compact = turn->has_compacted = false;
	history_aim(turn->history, wire, target->label);
	profile_clear(&turn->profile);
	profile_init(&turn->profile, turn->agent, wire);
	/* A parsed agent is large, and thousands of turns may be under way. */
	if (is_last(turn))
		g_clear_pointer(&turn->agent, json_object_put);
}

bool chain_load(struct turn *turn, struct error *err)
{
	auto_ledger struct ledger ledger = { 0 };
	auto_settings struct settings settings = { 0 };

	if (!ledger_read(&ledger, err) || !settings_load(ledger.db, &settings, err) ||
	    !thread_open(ledger.db, turn->job->thread_pk, &ledger.thread, err) ||
	    !thread_load_agent(ledger.db, turn->job->thread_pk, &turn->agent, err) ||
	    !briefing_add(&ledger.thread, turn->agent, err) ||
	    !targets_resolve(ledger.db, ledger.thread.project, &settings,
			     json_get_text(json_get(turn->agent, "model"), "id"), &turn->targets,
			     err))
		return false;
	ledger_clear(&ledger);
	turn->limits = settings.limits;
	turn_to(turn, &g_array_index(turn->targets, struct target, 0));
	return true;
}

bool chain_fall_back(struct turn *turn)
{
	if (is_last(turn))
		return false;
	turn_to(turn, turn->target + 1);
	return true;
}

void chain_clear(struct turn *turn)
{
	profile_clear(&turn->profile);
	g_clear_pointer(&turn->targets, g_array_unref);
	g_clear_pointer(&turn->agent, json_object_put);
}
