#include "core/session_budget.h"

#include "base/emit.h"
#include "core/charge.h"
#include "core/money.h"
#include "core/run.h"
#include "core/target.h"

static const struct field limit_fields[] = {
	{ MEMBER("max_list_cost", FIELD_OBJECT), .required = true, .members = money_fields },
	{ 0 },
};

const struct variant session_budget_variants[] = { { "limit", .members = limit_fields }, { 0 } };

void session_budget_write(GString *out, int64_t cents)
{
	if (!cents) {
		emit_null(out, "budget");
		return;
	}
	emit_object(out, "budget");
	emit_text(out, "type", "limit");
	money_write(out, "max_list_cost", cents * NANO_USD_PER_CENT);
	emit_object_end(out);
}

static bool read_cents(json_object *budget, int64_t *out, struct error *err)
{
	return money_read_cents(json_get(budget, "max_list_cost"), "budget.max_list_cost", out,
				err);
}

static bool store(struct thread *primary, int64_t cents, struct error *err)
{
	primary->budget_cents = cents;
	return query_run(primary->db, "UPDATE session SET budget_cents = ?2 WHERE pk = ?1",
			 ARGS(primary->session_pk, cents), err);
}

static bool check_priced(const struct thread *primary, struct error *err)
{
	auto_settings struct settings settings = { 0 };
	auto_json json_object *agent = NULL;
	g_autoptr(GArray) targets = NULL;

	if (!thread_load_agent(primary->db, primary->pk, &agent, err) ||
	    !settings_load(primary->db, &settings, err) ||
	    !targets_resolve(primary->db, primary->project, &settings,
			     json_get_text(json_get(agent, "model"), "id"), &targets, err))
		return false;
	for (unsigned i = 0; i < targets->len; i++) {
		const struct target *target = &g_array_index(targets, struct target, i);

		if (!target_is_priced(target))
			return fail_code(err, ERR_INVALID, "model_not_budgetable",
					 "model_not_budgetable: " TARGET_UNPRICED, target->label);
	}
	return true;
}

bool session_budget_attach(struct thread *primary, json_object *budget, struct error *err)
{
	int64_t cents;

	return read_cents(budget, &cents, err) && check_priced(primary, err) &&
	       store(primary, cents, err);
}

bool session_budget_change(struct thread *primary, json_object *budget, struct error *err)
{
	int64_t cents = 0, spent;

	if (budget && !primary->budget_cents)
		return fail_code(
			err, ERR_INVALID, "budget_create_only",
			"budget_create_only: a session gets a budget only when it is created.");
	if ((budget && !read_cents(budget, &cents, err)) ||
	    !charge_total(primary->db, primary->project, ACCOUNT_SESSION, primary->session_pk, 0,
			  &spent, err))
		return false;
	if (cents == primary->budget_cents)
		return true;
	if (cents && cents * NANO_USD_PER_CENT <= spent)
		return fail_code(
			err, ERR_INVALID, "budget_not_raised",
			"budget_not_raised: the budget has to be above what the session has spent.");
	return store(primary, cents, err) && run_wake_if_paused(primary, err);
}
