/*
 * feed.h - passes on what a command prints while it runs, for people to watch.
 *
 * A command that ends quickly sends nothing, and one that prints without end sends no more than
 * a person could follow.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

void feed_add(const char *bytes, size_t size);
/* Sends what is due. Returns the steady time to be called again by, or INT64_MAX. */
int64_t feed_on_time(uint32_t call, int64_t now_ms);
/* For the end of a call, whose result has what was not yet sent. */
void feed_reset(void);
