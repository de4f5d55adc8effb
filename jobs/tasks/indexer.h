/* indexer.h - the chores that keep the search index: see core/search_index.h. */
#pragma once

#include "jobs/chore.h"

extern const struct chore indexer_chore, indexer_scrub_chore;
