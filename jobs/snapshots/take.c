#include "jobs/snapshots/take.h"

#include "core/snapshot_entry.h"
#include "jobs/ledger.h"

enum { MAX_SHOWN_CHARACTERS = 80 };

void take_note_gap(struct take *take, const char *path, const char *reason)
{
	char *problem = take->snapshot.problem;
	glong length = g_utf8_strlen(path, -1);
	const char *end = g_utf8_offset_to_pointer(path, MAX(length - MAX_SHOWN_CHARACTERS, 0));

	if (!*problem)
		g_snprintf(problem, sizeof(take->snapshot.problem), "%s%s %s, and is left out.",
			   end == path ? "" : "...", end, reason);
	else if (!g_str_has_suffix(problem, " So are others."))
		g_strlcat(problem, " So are others.", sizeof(take->snapshot.problem));
}

bool take_save(const struct take *take, struct error *err)
{
	auto_ledger struct ledger ledger = { 0 };

	return ledger_write_alone(&ledger, err) && snapshot_save(ledger.db, &take->snapshot, err) &&
	       ledger_commit(&ledger, err);
}

char *take_locate(const char *path)
{
	g_autofree char *bytes = snapshot_unspell(path);

	return g_strconcat(SNAPSHOT_ROOT "/", bytes, NULL);
}
