/* outputs.h - makes files of the API from what an agent has left in its outputs directory. */
#pragma once

#include "jobs/tools/workbench.h"

/*
 * Takes in what is new or changed. A file that the agent has removed stays. What could not be taken
 * is described in `problems`, for the user.
 */
void outputs_gather(struct workbench *workbench, GString *problems);
