#include "jobs/tools/furnish.h"

#include "core/resource.h"
#include "jobs/ledger.h"
#include "jobs/memory/mounts.h"
#include "jobs/tools/skills.h"
#include "jobs/tools/uploads.h"

static bool load_version(struct workbench *workbench, struct error *err)
{
	auto_ledger struct ledger ledger = { 0 };

	return ledger_read(&ledger, err) &&
	       resource_load_version(ledger.db, workbench->session_pk, &workbench->resource_version,
				     err);
}

bool furnish_before_start(struct workbench *workbench, struct error *err)
{
	return memory_mounts_before_start(workbench, err);
}

bool furnish_before_calls(struct workbench *workbench, struct error *err)
{
	return skills_stock(workbench, err) && memory_mounts_before_calls(workbench, err) &&
	       load_version(workbench, err) &&
	       (!workbench->resource_version || uploads_stock(workbench, err));
}

void furnish_after_calls(struct workbench *workbench, GString *notes)
{
	memory_mounts_after_calls(workbench, notes);
}
