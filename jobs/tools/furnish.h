/* furnish.h - brings what a session has been given into its sandbox, and keeps it up to date. */
#pragma once

#include "jobs/tools/workbench.h"

/* For what has to be there when a sandbox starts. It comes before a turn takes one. */
bool furnish_before_start(struct workbench *workbench, struct error *err);

/* These come around each batch of calls. A failure means that none is run. */
bool furnish_before_calls(struct workbench *workbench, struct error *err);
/* The sandbox may have gone. Appends to `notes` what the model should hear beside the results. */
void furnish_after_calls(struct workbench *workbench, GString *notes);
