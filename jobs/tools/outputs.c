#include "jobs/tools/outputs.h"

#include <string.h>
#include <sys/stat.h>

#include "core/file.h"
#include "jobs/ledger.h"
#include "jobs/sandbox/bubblewrap.h"
#include "jobs/sandbox/transfer.h"

enum { MAX_ENTRIES = 10000, MAX_GIB_A_TURN = 4, MAX_PROBLEM_BYTES = 2000 };

struct output {
	const struct tree_entry *entry;
	char *key; /* its path, as valid UTF-8 */
	struct output_mark known;
};

static bool load_mark(const struct workbench *workbench, struct output *output, struct error *err)
{
	auto_ledger struct ledger ledger = { 0 };

	return ledger_read(&ledger, err) &&
	       file_find_output(ledger.db, workbench->session_pk, output->key, &output->known, err);
}

/* `writer` is NULL if there are no new bytes. */
static bool store(const struct workbench *workbench, const struct output *output,
		  struct blob_writer *writer, struct error *err)
{
	struct output_mark mark = { output->entry->stamp,
				    writer ? writer->blob.sha256 : output->known.sha256 };
	auto_ledger struct ledger ledger = { 0 };

	return ledger_write_alone(&ledger, err) &&
	       thread_open(ledger.db, workbench->thread_pk, &ledger.thread, err) &&
	       (!writer || blob_insert(ledger.db, writer, err)) &&
	       file_set_output(&ledger.thread, output->key, &mark, writer ? writer->blob.pk : 0,
			       err) &&
	       ledger_commit(&ledger, err);
}

static bool copy_out(const struct workbench *workbench, const struct output *output,
		     struct error *err)
{
	g_autofree char *path = g_strconcat(SANDBOX_OUTPUTS "/", output->entry->path, NULL);
	auto_blob_writer struct blob_writer writer = { 0 };

	if (!blob_writer_open(&writer, err) ||
	    !transfer_get(workbench->box, path, FILE_MAX_BYTES, transfer_to_blob, &writer, err) ||
	    !blob_writer_finish(&writer, err))
		return false;

	bool is_same = !strcmp(writer.blob.sha256.hex, output->known.sha256.hex);

	return store(workbench, output, is_same ? NULL : &writer, err);
}

static bool gather_one(const struct workbench *workbench, const struct tree_entry *entry,
		       int64_t *room, struct error *err)
{
	g_autofree char *key = g_utf8_make_valid(entry->path, -1);
	struct output output = { entry, .key = key };

	if (S_ISDIR(entry->mode) && !entry->is_unreadable)
		return true;
	if (!load_mark(workbench, &output, err))
		return false;
	if (entry->stamp && entry->stamp == output.known.stamp)
		return true;
	/* These are marked as seen, so that they are not reported at every turn. */
	if (!S_ISREG(entry->mode))
		return store(workbench, &output, NULL, err) &&
		       fail(err, ERR_INVALID, "%s is a link, or not a file that can be read.", key);
	if (entry->size > FILE_MAX_BYTES)
		return store(workbench, &output, NULL, err) &&
		       fail(err, ERR_TOO_LARGE, "%s is larger than %d MiB.", key, FILE_MAX_MIB);
	if (entry->size > *room)
		return fail(err, ERR_TOO_LARGE, "%s is beyond the %d GiB that one turn may add.",
			    key, MAX_GIB_A_TURN);
	*room -= entry->size;
	return copy_out(workbench, &output, err) || err->kind == ERR_NOT_FOUND;
}

static void note(GString *problems, const char *message)
{
	if (!problems->len)
		g_string_append(problems, "Not all of " SANDBOX_OUTPUTS " was kept as files.");
	if (problems->len < MAX_PROBLEM_BYTES)
		g_string_append_printf(problems, " %s", message);
}

void outputs_gather(struct workbench *workbench, GString *problems)
{
	int64_t room = (int64_t)MAX_GIB_A_TURN << 30;
	g_autoptr(GPtrArray) entries = NULL;
	struct error err;

	/* The calls will have said so, and the files are still there for the next turn. */
	if (!workbench_take_sandbox(workbench, &err))
		return;
	if (!transfer_list(workbench->box, SANDBOX_OUTPUTS, MAX_ENTRIES, &entries, &err)) {
		if (err.kind == ERR_TOO_LARGE)
			error_set(&err, err.kind, NULL, "It has more than %d entries.",
				  MAX_ENTRIES);
		note(problems, err.message);
		return;
	}
	for (unsigned i = 0; i < entries->len && sandbox_is_alive(workbench->box); i++) {
		if (!gather_one(workbench, entries->pdata[i], &room, &err))
			note(problems, err.message);
	}
}
