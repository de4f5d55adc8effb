/* settings.h - the runner's configuration, which is constant once it is loaded. */
#pragma once

#include "core/config.h"

extern struct config settings;

/* If the file is wrong, there is no model, and every request for one fails with the reason. */
void settings_load(void);
