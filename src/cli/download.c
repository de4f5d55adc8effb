#include "cli/download.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "base/cleanup.h"
#include "base/file.h"
#include "base/id.h"
#include "base/path.h"
#include "cli/exit_status.h"
#include "cli/interrupt.h"
#include "cli/progress.h"
#include "cli/transfer.h"

gboolean download_force;

static bool fail_to_write(const char *shown, struct error *err)
{
	if (errno == EEXIST)
		return fail(err, ERR_CONFLICT, "%s exists. Give --force to replace it.", shown);
	return fail(err, ERR_INVALID, "%s cannot be written: %s.", shown, g_strerror(errno));
}

static bool drain(GString *bytes, int fd)
{
	for (size_t done = 0; done < bytes->len;) {
		ssize_t written = write(fd, bytes->str + done, bytes->len - done);

		if (written < 0)
			return false;
		done += written;
	}
	g_string_truncate(bytes, 0);
	return true;
}

static bool receive(const char *path, int fd, const char *shown, struct error *err)
{
	auto_transfer struct transfer *transfer = NULL;
	struct progress progress = progress_begin();
	bool ok = transfer_start("GET", path, NULL, &transfer, err);

	while (ok && !transfer->is_over) {
		progress_update(&progress, transfer->done_bytes, transfer->total_bytes);
		ok = transfer_advance(transfer, err) &&
		     (transfer->status != 200 || drain(transfer->received, fd) ||
		      fail_to_write(shown, err));
	}
	progress_hide(&progress);
	return ok;
}

static bool is_free(int folder, const char *name)
{
	if (download_force || faccessat(folder, name, F_OK, AT_SYMLINK_NOFOLLOW))
		return true;
	errno = EEXIST;
	return false;
}

static bool give_name(int folder, const char *draft, const char *name)
{
	if (!renameat2(folder, draft, folder, name, download_force ? 0 : RENAME_NOREPLACE))
		return true;
	/* NFS has no such flag. */
	return errno == EINVAL && is_free(folder, name) && !renameat(folder, draft, folder, name);
}

static bool save(const char *path, int folder, const char *name, const char *shown,
		 struct error *err)
{
	struct id draft = id_generate(".part");

	if (folder < 0 || !is_free(folder, name))
		return fail_to_write(shown, err);
	interrupt_catch(true);

	auto_fd int fd = openat(folder, draft.text, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
	bool ok = fd >= 0 ? receive(path, fd, shown, err) : fail_to_write(shown, err);

	if (ok && (fdatasync(fd) || !give_name(folder, draft.text, name)))
		ok = fail_to_write(shown, err);
	if (!ok)
		unlinkat(folder, draft.text, 0);
	interrupt_catch(false);
	return ok && (!interrupt_take() || fail_interrupted(err));
}

/* Such as /dev/null or a named pipe, which a rename would replace. */
static bool is_special(const char *file)
{
	struct stat status;

	return !stat(file, &status) && !S_ISREG(status.st_mode);
}

static bool pour(const char *path, int fd, const char *shown, struct error *err)
{
	if (fd < 0)
		return fail_to_write(shown, err);
	if (isatty(fd))
		return fail_usage(err, "A file's bytes could steer the terminal. Pipe them to a "
				       "program such as less, or name a file.");
	return receive(path, fd, shown, err);
}

bool download_as(const char *path, const char *file, struct error *err)
{
	if (!strcmp(file, "-"))
		return pour(path, STDOUT_FILENO, "Standard output", err);
	if (is_special(file)) {
		auto_fd int fd = open(file, O_WRONLY | O_NOCTTY | O_CLOEXEC);

		return pour(path, fd, file, err);
	}

	g_autofree char *parent = g_path_get_dirname(file);
	g_autofree char *name = g_path_get_basename(file);
	auto_fd int folder = open(parent, O_PATH | O_DIRECTORY | O_CLOEXEC);

	return save(path, folder, name, file, err);
}

bool download_into(const char *path, const char *folder, const char *name, struct error *err)
{
	if (!name || !path_stays_below(name))
		return fail(err, ERR_INVALID, "The name \"%s\" would lead outside %s.", name ?: "",
			    folder);
	if (!file_make_directory(folder, 0777, err))
		return false;

	g_autofree char *shown = g_build_filename(folder, name, NULL);
	g_auto(GStrv) parts = g_strsplit(name, "/", -1);
	auto_fd int parent = open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
	char **part = parts;

	for (; parent >= 0 && part[1]; part++) {
		auto_fd int above = take_fd(&parent);

		if (!mkdirat(above, *part, 0777) || errno == EEXIST)
			parent =
				openat(above, *part, O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
	}
	return save(path, parent, *part, shown, err);
}

bool download_to(const char *path, const char *output, const char *name, char **saved_as,
		 struct error *err)
{
	bool is_folder = !output || g_str_has_suffix(output, "/") ||
			 (strcmp(output, "-") != 0 && g_file_test(output, G_FILE_TEST_IS_DIR));

	if (!(is_folder ? download_into(path, output ?: ".", name, err)
			: download_as(path, output, err)))
		return false;
	*saved_as = is_folder ? g_build_filename(output ?: "", name, NULL) : g_strdup(output);
	return true;
}
