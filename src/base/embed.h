/* embed.h - compiles a text file in. Name the file as a dependency in Makefile.am too. */
#pragma once

/* Defines `name` as the NUL-terminated contents of `path`, relative to the source root. */
#define EMBED(name, path)                                                                          \
	__asm__(".pushsection .rodata\n" #name ":\n"                                               \
		".incbin \"" SOURCE_ROOT "/" path "\"\n"                                           \
		".byte 0\n"                                                                        \
		".popsection");                                                                    \
	extern const char name[] __attribute__((visibility("hidden")))
