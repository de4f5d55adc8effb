#include "core/charge.h"

static bool find_model(struct db *db, const char *label, int64_t *pk, struct error *err)
{
	if (!query_integer(db, "SELECT pk FROM model WHERE label = ?1", ARGS(label), pk, err))
		return false;
	if (*pk)
		return true;
	if (!query_run(db, "INSERT INTO model (label) VALUES (?1)", ARGS(label), err))
		return false;
	*pk = db_inserted_pk(db);
	return true;
}

static bool add_to_total(const struct thread *thread, int64_t charge_pk, enum account account,
			 int64_t subject, struct error *err)
{
	static const char sql[] =
		"INSERT INTO total SELECT project_id, ?2, ?3, created_at / 86400000, 1,"
		" usage_source = 2, usage_source = 0, cost_source = 2, cost_source = 0, input_tokens,"
		" output_tokens, cache_read_tokens, cache_write_tokens, nano_usd FROM charge WHERE pk = ?1"
		" ON CONFLICT DO UPDATE SET requests = requests + 1,"
		" usage_reported = usage_reported + excluded.usage_reported,"
		" usage_unavailable = usage_unavailable + excluded.usage_unavailable,"
		" cost_reported = cost_reported + excluded.cost_reported,"
		" cost_unavailable = cost_unavailable + excluded.cost_unavailable,"
		" input_tokens = input_tokens + excluded.input_tokens,"
		" output_tokens = output_tokens + excluded.output_tokens,"
		" cache_read_tokens = cache_read_tokens + excluded.cache_read_tokens,"
		" cache_write_tokens = cache_write_tokens + excluded.cache_write_tokens,"
		" nano_usd = nano_usd + excluded.nano_usd";

	return query_run(thread->db, sql, ARGS(charge_pk, account, subject), err);
}

bool charge_record(struct thread *thread, const struct charge *charge, const char *span_id,
		   struct error *err)
{
	static const char sql[] =
		"INSERT INTO charge (project_id, session_pk, model_pk, span_id, created_at,"
		" usage_source, cost_source, input_tokens, output_tokens, cache_read_tokens,"
		" cache_write_tokens, nano_usd) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12)";
	const struct usage *usage = &charge->usage;
	int64_t subjects[] = { [ACCOUNT_AGENT] = thread->agent_pk,
			       [ACCOUNT_API_KEY] = thread->api_key_pk,
			       [ACCOUNT_SESSION] = thread->session_pk };

	if (!find_model(thread->db, charge->model, &subjects[ACCOUNT_MODEL], err) ||
	    !query_run(thread->db, sql,
		       ARGS(thread->project, thread->session_pk, subjects[ACCOUNT_MODEL], span_id,
			    thread->now_ms, charge->usage_source, charge->cost_source,
			    usage->input_tokens, usage->output_tokens, usage->cache_read_tokens,
			    usage->cache_write_tokens, usage->nano_usd),
		       err))
		return false;

	int64_t pk = db_inserted_pk(thread->db);

	for (enum account account = 0; account < G_N_ELEMENTS(subjects); account++) {
		if ((subjects[account] || account == ACCOUNT_PROJECT) &&
		    !add_to_total(thread, pk, account, subjects[account], err))
			return false;
	}
	return true;
}

bool charge_total(struct db *db, int64_t project, enum account account, int64_t subject,
		  int64_t first_day, int64_t *nano_usd, struct error *err)
{
	static const char sql[] =
		"SELECT sum(nano_usd) FROM total WHERE project_id = ?1 AND account = ?2 AND subject = ?3 AND day >= ?4";

	return query_integer(db, sql, ARGS(project, account, subject, first_day), nano_usd, err);
}
