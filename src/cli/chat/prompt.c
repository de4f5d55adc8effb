/* Characters go to and from libedit as code points, so the terminal is UTF-8 in any locale. */
#include "cli/chat/prompt.h"

#include <histedit.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "cli/command.h"
#include "cli/exit_status.h"
#include "cli/interrupt.h"
#include "cli/terminal.h"

enum { HISTORY_LINES = 1000, MAX_CHARACTER_BYTES = 4 };

/* While it is asked to, a terminal puts what is pasted between two marks. */
#define MARK_PASTES "\033[?2004h"
#define MARK_NO_PASTES "\033[?2004l"
#define PASTE_START "\033[200~"
#define PASTE_END "\033[201~"

static EditLine *editor;
static HistoryW *earlier_lines;
static const char *current_prompt;

bool prompt_is_possible(void)
{
	/* A job in the background would be stopped if it read. */
	return isatty(STDERR_FILENO) && tcgetpgrp(STDIN_FILENO) == getpgrp();
}

static const char *on_prompt(EditLine *unused)
{
	return current_prompt;
}

/* Returns as read(2) does. Unlike libedit's own, it cannot miss a Ctrl-C that comes early. */
static int on_read(EditLine *unused, wchar_t *out)
{
	struct pollfd polls[] = { { STDIN_FILENO, POLLIN, 0 }, { interrupt_fd(), POLLIN, 0 } };
	char bytes[MAX_CHARACTER_BYTES];

	for (size_t size = 0;;) {
		if (TEMP_FAILURE_RETRY(poll(polls, G_N_ELEMENTS(polls), -1)) < 0 ||
		    polls[1].revents)
			return -1;
		if (read(STDIN_FILENO, &bytes[size++], 1) != 1)
			return 0;

		gunichar c = g_utf8_get_char_validated(bytes, (gssize)size);

		if (g_unichar_validate(c)) {
			*out = (wchar_t)c;
			return 1;
		}
		if (c == (gunichar)-1 || size == sizeof(bytes))
			size = 0;
	}
}

/* Inserts a paste as text, so that its line ends send nothing and its tabs complete nothing. */
static unsigned char on_paste(EditLine *unused, wint_t last_key)
{
	g_autoptr(GString) text = g_string_new(NULL);
	const size_t end_size = strlen(PASTE_END);

	while (!g_str_has_suffix(text->str + text->len - MIN(text->len, end_size), PASTE_END)) {
		wchar_t c;

		if (on_read(editor, &c) != 1)
			return CC_EOF;
		if (c)
			g_string_append_unichar(text, c);
	}
	g_string_truncate(text, text->len - end_size);
	/* libedit has the terminal swap CR and LF, so this is a CRLF. */
	g_string_replace(text, "\n\r", "\n", 0);

	g_autofree gunichar *wide =
		g_utf8_to_ucs4_fast(g_strdelimit(text->str, "\r", '\n'), -1, NULL);

	el_winsertstr(editor, (const wchar_t *)wide);
	return CC_REFRESH;
}

static void tell_terminal(const char *sequence)
{
	if (terminal_is_screen(stderr))
		(void)fputs(sequence, stderr);
}

static void open_editor(void)
{
	HistEventW event;

	if (editor)
		return;
	earlier_lines = history_winit();
	history_w(earlier_lines, &event, H_SETSIZE, HISTORY_LINES);
	history_w(earlier_lines, &event, H_SETUNIQUE, 1);
	editor = el_init(PROGRAM_NAME, stdin, stderr, stderr);
	el_set(editor, EL_EDITOR, "emacs");
	el_set(editor, EL_SIGNAL, 1);
	el_set(editor, EL_PROMPT, on_prompt);
	el_set(editor, EL_BIND, "^R", "em-inc-search-prev", NULL);
	el_set(editor, EL_BIND, "^W", "ed-delete-prev-word", NULL);
	el_set(editor, EL_BIND, "\033[3~", "ed-delete-next-char", NULL);
	el_wset(editor, EL_ADDFN, L"paste", L"Insert what is pasted", on_paste);
	el_set(editor, EL_BIND, PASTE_START, "paste", NULL);
	el_wset(editor, EL_GETCFN, on_read);
	el_wset(editor, EL_HIST, history_w, earlier_lines);
	el_source(editor, NULL);
}

bool prompt_read(const char *prompt, char **out, struct error *err)
{
	int count = 0;

	open_editor();
	current_prompt = prompt;
	tell_terminal(MARK_PASTES);

	const wchar_t *line = el_wgets(editor, &count);

	tell_terminal(MARK_NO_PASTES);
	if (!line)
		fputc('\n', stderr);
	if (interrupt_take())
		return fail_interrupted(err);
	*out = line ? g_strchomp(g_ucs4_to_utf8((const gunichar *)line, count, NULL, NULL, NULL))
		    : NULL;
	return true;
}

void prompt_remember(const char *line)
{
	g_autofree gunichar *wide = g_utf8_to_ucs4_fast(line, -1, NULL);
	HistEventW event;

	open_editor();
	history_w(earlier_lines, &event, H_ENTER, wide);
}

void prompt_close(void)
{
	g_clear_pointer(&editor, el_end);
	g_clear_pointer(&earlier_lines, history_wend);
}
