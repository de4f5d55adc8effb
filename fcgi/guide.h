/*
 * guide.h - the spellings of the `managed-agents` dialect, rewritten to the official ones.
 *
 * These run before validation, so they take nothing about a request for granted. The rest of
 * the server knows only the official shapes.
 */
#pragma once

#include "fcgi/route.h"

/* Labels may be numbers or booleans. */
route_step guide_translate_metadata;
/* Also takes expected_version, and an agent that was read, sent back whole. */
route_step guide_translate_agent_update;
/* A reference to an agent may leave out its type. */
route_step guide_translate_session_create;
/* `status` filters by one status. */
route_step guide_translate_session_list;
/* Content may be a string, in a message and in each of a list of events. */
route_step guide_translate_content;
/* hosting_type, sandbox_provider and network, at the top level or in `config`. */
route_step guide_translate_environment;
