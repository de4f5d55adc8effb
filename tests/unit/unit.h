/* unit.h - tests that register themselves with GLib's runner. */
#pragma once

#include "base/json.h"

void unit_register(const char *path, GTestFunc test);

#define TEST(subject, behaviour)                                                                   \
	static void test_##subject##_##behaviour(void);                                            \
	__attribute__((constructor)) static void register_##subject##_##behaviour(void)            \
	{                                                                                          \
		unit_register("/" #subject "/" #behaviour, test_##subject##_##behaviour);          \
	}                                                                                          \
	static void test_##subject##_##behaviour(void)

/* Property tests draw from this, which starts from the same seed in every test. */
int unit_random(int below);
/* Appends up to `max` characters of every width, controls and JSON's special ones among them. */
void unit_random_text(GString *out, int max);

/* JSON in which ' stands for ". The caller owns the result. */
json_object *unit_json(const char *text);
void assert_json(json_object *actual, const char *expected);
void assert_contains(const char *text, const char *part);
