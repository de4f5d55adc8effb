#include "jobs/tools/outputs.h"

#include <string.h>
#include <sys/stat.h>

#include "core/file.h"
#include "jobs/ledger.h"
#include "jobs/sandbox/bubblewrap.h"
#include "jobs/sandbox/transfer.h"

enum { MAX_ENTRIES = 10000, MAX_GIB_A_TURN = 4, MAX_PROBLEM_BYTES = 2000, BATCH_FILES = 32 };

struct output {
	const struct tree_entry *entry;
	char *key; /* its path, as valid UTF-8 */
	struct output_mark known;
	struct blob_writer *writer; /* NULL for one that is only marked as seen */
};

/* Outputs are stored a batch at a time, so that they share their waits for the disk. */
struct harvest {
	const struct workbench *workbench;
	int64_t room;
	struct output outputs[BATCH_FILES];
	struct blob_writer writers[BATCH_FILES];
	size_t output_count, writer_count;
};

static bool load_mark(const struct workbench *workbench, const char *key, struct output_mark *out,
		      struct error *err)
{
	auto_ledger struct ledger ledger = { 0 };

	return ledger_read(&ledger, err) &&
	       file_find_output(ledger.db, workbench->session_pk, key, out, err);
}

static bool store_one(const struct thread *thread, const struct output *output, struct error *err)
{
	struct blob_writer *writer = output->writer;
	bool is_new = writer && strcmp(writer->blob.sha256.hex, output->known.sha256.hex) != 0;
	struct output_mark mark = { output->entry->stamp,
				    is_new ? writer->blob.sha256 : output->known.sha256 };

	return (!is_new || blob_insert(thread->db, writer, err)) &&
	       file_set_output(thread, output->key, &mark, is_new ? writer->blob.pk : 0, err);
}

static bool store_batch(struct harvest *harvest, struct error *err)
{
	auto_ledger struct ledger ledger = { 0 };

	if (!blob_writers_finish(harvest->writers, harvest->writer_count, err) ||
	    !ledger_write_alone(&ledger, err) ||
	    !thread_open(ledger.db, harvest->workbench->thread_pk, &ledger.thread, err))
		return false;
	for (size_t i = 0; i < harvest->output_count; i++) {
		if (!store_one(&ledger.thread, &harvest->outputs[i], err))
			return false;
	}
	return ledger_commit(&ledger, err);
}

static bool flush(struct harvest *harvest, struct error *err)
{
	bool ok = !harvest->output_count || store_batch(harvest, err);

	while (harvest->output_count)
		g_free(harvest->outputs[--harvest->output_count].key);
	while (harvest->writer_count)
		blob_writer_clear(&harvest->writers[--harvest->writer_count]);
	return ok;
}

static void add(struct harvest *harvest, const struct output *output)
{
	harvest->outputs[harvest->output_count] = *output;
	harvest->outputs[harvest->output_count++].key = g_strdup(output->key);
	harvest->writer_count += output->writer != NULL;
}

static bool copy_out(struct harvest *harvest, struct output *output, struct error *err)
{
	g_autofree char *path = g_strconcat(SANDBOX_OUTPUTS "/", output->entry->path, NULL);

	output->writer = &harvest->writers[harvest->writer_count];
	if (!blob_writer_open(output->writer, err) ||
	    !transfer_get(harvest->workbench->box, path, FILE_MAX_BYTES, transfer_to_blob,
			  output->writer, err)) {
		blob_writer_clear(output->writer);
		return err->kind == ERR_NOT_FOUND;
	}
	harvest->room -= output->writer->blob.size;
	add(harvest, output);
	return true;
}

/* Escaped and not replaced, or names in another encoding would all be one. The caller owns it. */
static char *key_of(const char *path)
{
	if (g_utf8_validate(path, -1, NULL))
		return g_strdup(path);
	return g_uri_escape_string(path, G_URI_RESERVED_CHARS_ALLOWED_IN_PATH " ", true);
}

static bool gather_one(struct harvest *harvest, const struct tree_entry *entry, struct error *err)
{
	g_autofree char *key = key_of(entry->path);
	struct output output = { entry, .key = key };

	if (S_ISDIR(entry->mode) && !entry->is_unreadable)
		return true;
	if (!load_mark(harvest->workbench, key, &output.known, err))
		return false;
	if (entry->stamp && entry->stamp == output.known.stamp)
		return true;
	if (!S_ISREG(entry->mode) || entry->size > FILE_MAX_BYTES) {
		add(harvest, &output); /* so that it is not reported at every turn */
		return S_ISREG(entry->mode)
			       ? fail(err, ERR_TOO_LARGE, "%s is larger than %d MiB.", key,
				      FILE_MAX_MIB)
			       : fail(err, ERR_INVALID,
				      "%s is a link, or not a file that can be read.", key);
	}
	if (entry->size > harvest->room)
		return fail(err, ERR_TOO_LARGE, "%s is beyond the %d GiB that one turn may add.",
			    key, MAX_GIB_A_TURN);
	return copy_out(harvest, &output, err);
}

static void note(GString *problems, const char *message)
{
	if (!problems->len)
		g_string_append(problems, "Not all of " SANDBOX_OUTPUTS " was kept as files.");
	if (problems->len < MAX_PROBLEM_BYTES)
		g_string_append_printf(problems, " %s", message);
}

static void gather_all(const struct workbench *workbench, const GPtrArray *entries,
		       GString *problems)
{
	g_autofree struct harvest *harvest = g_new0(struct harvest, 1);
	struct error err;

	harvest->workbench = workbench;
	harvest->room = (int64_t)MAX_GIB_A_TURN << 30;
	for (unsigned i = 0; i < entries->len && sandbox_is_alive(workbench->box); i++) {
		if (!gather_one(harvest, entries->pdata[i], &err))
			note(problems, err.message);
		if (harvest->output_count == BATCH_FILES && !flush(harvest, &err))
			note(problems, err.message);
	}
	if (!flush(harvest, &err))
		note(problems, err.message);
}

void outputs_gather(struct workbench *workbench, GString *problems)
{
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
	if (entries->len)
		gather_all(workbench, entries, problems);
}
