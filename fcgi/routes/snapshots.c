#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

#include "base/mime.h"
#include "core/fork.h"
#include "core/snapshot_entry.h"
#include "fcgi/download.h"
#include "fcgi/guide.h"

static const struct field list_query[] = { PAGE_FIELDS, { 0 } };

static const struct field files_query[] = {
	PAGE_FIELDS,
	{ MEMBER("directory", FIELD_TEXT), .doc = "Below /workspace, which is the default." },
	{ 0 },
};

static const struct field content_query[] = {
	{ MEMBER("path", FIELD_TEXT), .required = true, .doc = "Below /workspace." },
	{ 0 },
};

static const struct field take_fields[] = {
	{ MEMBER("allow_loss", FIELD_BOOL),
	  .doc = "Go on from the workspace as it is, although a restore has failed." },
	{ 0 },
};

static const struct field restore_fields[] = {
	{ MEMBER("allow_loss", FIELD_BOOL),
	  .doc = "Leave out damaged files, and replace what could not be saved first." },
	{ 0 },
};

static bool find(const struct request *req, struct snapshot *out, struct error *err)
{
	return snapshot_find(req->db, req->thread.session_pk, req->params[1], out, err);
}

static bool handle_list(struct request *req, struct error *err)
{
	return page_write(req->db, &snapshot_listing, req->thread.session_pk, req->query,
			  req->reply, err);
}

static bool handle_get(struct request *req, struct error *err)
{
	struct snapshot snapshot;

	return find(req, &snapshot, err) && snapshot_write(req->db, snapshot.pk, req->reply, err);
}

static bool ask(struct request *req, const struct snapshot *source, struct error *err)
{
	bool allows_loss = json_object_get_boolean(json_get(req->body, "allow_loss"));
	int64_t pk;

	return snapshot_ask(&req->thread, source, allows_loss, &pk, err) &&
	       snapshot_write(req->db, pk, req->reply, err);
}

static bool handle_take(struct request *req, struct error *err)
{
	return ask(req, NULL, err);
}

static bool handle_restore(struct request *req, struct error *err)
{
	struct snapshot source;

	return find(req, &source, err) && ask(req, &source, err);
}

/* As an entry's path, also if it is written as the agent would. The caller owns it. */
static char *path_in(const struct request *req, const char *parameter)
{
	g_autofree char *path =
		g_canonicalize_filename(json_get_text(req->query, parameter) ?: "", SNAPSHOT_ROOT);

	if (!strcmp(path, SNAPSHOT_ROOT))
		return g_strdup("");
	return g_strdup(path +
			(g_str_has_prefix(path, SNAPSHOT_ROOT "/") ? sizeof(SNAPSHOT_ROOT) : 0));
}

static bool handle_files(struct request *req, struct error *err)
{
	g_autofree char *path = path_in(req, "directory");
	g_autofree char *directory = g_strconcat(path, *path ? "/" : "", NULL);
	struct snapshot snapshot;

	if (!find(req, &snapshot, err) || !snapshot_check_kept(&snapshot, err) ||
	    (*path && !snapshot_check_directory(req->db, &snapshot, path, err)))
		return false;
	if (json_get(req->query, "directory"))
		json_object_object_add(req->query, "directory", json_object_new_string(directory));
	return page_write(req->db, &snapshot_entry_listing, snapshot.pk, req->query, req->reply,
			  err);
}

static bool refuse_damaged(const char *path, struct error *err)
{
	return fail_code(err, ERR_CONFLICT, "snapshot_damaged", "The stored copy of %s is damaged.",
			 path);
}

/* nginx sends one that has a blob of its own. The others are small enough to be checked here. */
static bool send_content(struct request *req, const struct snapshot_content *content,
			 const char *path, struct error *err)
{
	g_autofree char *name = g_path_get_basename(path);
	auto_fd int fd = -1;
	struct stat file;
	struct blob blob;

	if (content->pk) {
		if (!blob_load(req->db, content->blob_pk, &blob, err) ||
		    !blob_open(&blob, &fd, err))
			return err->kind == ERR_NOT_FOUND && !err->code &&
			       refuse_damaged(path, err);
		if (content->size > SNAPSHOT_MAX_PACKED_BYTES)
			return content->is_damaged || fstat(fd, &file) ||
					       file.st_size != content->size
				       ? refuse_damaged(path, err)
				       : download_blob(req, blob.pk, name, mime_type_of_name(name),
						       err);
		if (!snapshot_content_verify(content, fd, req->reply))
			return refuse_damaged(path, err);
	}
	download_describe(req, name, mime_type_of_name(name));
	return true;
}

static bool handle_content(struct request *req, struct error *err)
{
	g_autofree char *path = path_in(req, "path");
	struct snapshot_content content;
	struct snapshot snapshot;

	if (!json_get(req->query, "path"))
		return fail_rule(err, "path", "required", "is required.");
	return find(req, &snapshot, err) && snapshot_check_kept(&snapshot, err) &&
	       snapshot_content_find(req->db, &snapshot, path, &content, err) &&
	       send_content(req, &content, path, err);
}

/* The reply comes from the relay, once the runner has copied all. */
static bool handle_fork(struct request *req, struct error *err)
{
	struct thread source = req->thread;
	struct run run;

	if (!fork_create(&source, req->input, &req->thread, &run, err))
		return false;
	request_stream(req, &(struct stream_grant){ .kind = STREAM_SETTLED, .run_pk = run.pk });
	return true;
}

#define SNAPSHOTS "/v1/sessions/{session_id}/snapshots"

const struct route snapshot_routes[] = {
	{ "GET", SNAPSHOTS, handle_list, ACCESS_READ, .in_session = true, .query = list_query,
	  .reply = "[Snapshot]", .summary = "List the generations of a session's workspace" },
	{ "POST", SNAPSHOTS, handle_take, ACCESS_WRITE, .in_session = true, .body = take_fields,
	  .reply = "Snapshot", .summary = "Ask for a snapshot now" },
	{ "GET", SNAPSHOTS "/{snapshot}", handle_get, ACCESS_READ, .in_session = true,
	  .reply = "Snapshot", .summary = "Get a snapshot, by its id, its generation or `latest`" },
	{ "GET", SNAPSHOTS "/{snapshot}/files", handle_files, ACCESS_READ, .in_session = true,
	  .query = files_query, .reply = "[SnapshotEntry]",
	  .summary = "List a directory of a snapshot" },
	{ "GET", SNAPSHOTS "/{snapshot}/content", handle_content, ACCESS_READ, .in_session = true,
	  .query = content_query, .reply = "Bytes", .summary = "Download a file of a snapshot" },
	{ "POST", SNAPSHOTS "/{snapshot}/restore", handle_restore, ACCESS_WRITE, .in_session = true,
	  .body = restore_fields, .reply = "Snapshot",
	  .summary = "Ask for a snapshot to be put back, as a new generation" },
	{ "POST", "/v1/sessions/{session_id}/fork", handle_fork, ACCESS_WRITE, .in_session = true,
	  .body = fork_fields, .input_size = sizeof(struct fork_input),
	  .translate = guide_translate_session_create, .reply = "Session",
	  .summary = "Start a session from the end of one of this one's turns" },
	{ 0 },
};
