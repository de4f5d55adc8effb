/*
 * intake.h - what only ma-intake can do.
 *
 * That is a pool process with large libraries, to which nginx sends uploads. It runs only while
 * there are some, so they neither hold up the pool nor cost memory at rest.
 */
#pragma once

#include "base/error.h"

struct intake {
	const char *spool; /* the directory in which nginx leaves bodies */
};
