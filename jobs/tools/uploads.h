/* uploads.h - puts the files that a session has mounted on its shelf. */
#pragma once

#include "jobs/tools/workbench.h"

bool uploads_stock(const struct workbench *workbench, struct error *err);
