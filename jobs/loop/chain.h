/* chain.h - which model a turn asks: its agent's, and after that each of its fallbacks. */
#pragma once

#include "jobs/loop/step.h"

/* Reads the agent and the settings as they are now, and turns to the first model. */
bool chain_load(struct turn *turn, struct error *err);
/* Turns to the next model. False if there is none. */
bool chain_fall_back(struct turn *turn);
void chain_clear(struct turn *turn);
