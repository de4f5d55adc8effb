/* toolset.h - an agent's `tools`: which it has, and what each may do unasked. */
#pragma once

#include "base/field.h"

#define TOOL_NAME_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-"

enum { TOOLSET_MAX_TOOLS = 256 };

enum policy { POLICY_DISABLED, POLICY_ALLOW, POLICY_ASK, POLICY_AUTO, POLICY_NEVER };

/* One item of `tools`. */
extern const struct field toolset_item;

/* Checks the rules that span items, and writes `tools` with every default filled in. */
bool toolset_write(GString *out, json_object *tools, struct error *err);

/* These take `tools` as toolset_write() wrote them. */
enum policy toolset_builtin_policy(json_object *tools, const char *name);
enum policy toolset_custom_policy(json_object *tool);
/* Of a tool of either kind. */
enum policy toolset_policy(json_object *tools, const char *name, bool is_custom);
/* As the API spells it. */
const char *policy_name(enum policy policy);
/* Checks the arguments of a call against the schema of the tool with this name. */
bool toolset_check_input(json_object *tools, const char *name, json_object *input,
			 struct error *err);
