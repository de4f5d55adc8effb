/* events.h - reading a log, which the routes of sessions and of threads both do. */
#pragma once

#include "fcgi/route.h"

extern const struct field events_list_query[];
extern const struct field events_stream_query[];

route_step handle_events_list;
route_step handle_events_stream;
