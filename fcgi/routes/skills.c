#include <string.h>

#include "base/emit.h"
#include "core/skill.h"
#include "core/skill_version.h"
#include "fcgi/download.h"
#include "fcgi/route.h"

struct create_input {
	const char *display_name, *display_title;
};

static const struct field create_fields[] = {
	{ FIELD(create_input, display_name), .max = 255, .doc = "Defaults to the skill's name." },
	{ FIELD(create_input, display_title), .max = 255,
	  .doc = "What earlier clients call display_name." },
	{ 0 },
};

static const struct field no_fields[] = { { 0 } };
static const struct field page_query[] = { PAGE_FIELDS, { 0 } };

static const struct field list_query[] = {
	PAGE_FIELDS,
	{ MEMBER("source", FIELD_TEXT), .doc = "Every skill's is custom." },
	{ 0 },
};

static const struct field file_query[] = {
	{ MEMBER("path", FIELD_TEXT), .required = true, .doc = "Within the skill's folder." },
	{ 0 },
};

/* A skill of one file can only be its SKILL.md. */
static bool is_zip(const GPtrArray *parts)
{
	const struct form_part *part = parts->pdata[0];
	char magic[2];

	return parts->len == 1 && part->size >= (int64_t)sizeof(magic) &&
	       pread(part->fd, magic, sizeof(magic), part->offset) == sizeof(magic) &&
	       !memcmp(magic, "PK", sizeof(magic));
}

static bool add_parts(const GPtrArray *parts, struct skill_package *package, struct error *err)
{
	for (unsigned i = 0; i < parts->len; i++) {
		const struct form_part *part = parts->pdata[i];

		if (!skill_path_is_litter(part->filename) &&
		    (!skill_package_begin_file(package, part->filename, false, err) ||
		     !skill_package_copy(package, part->fd, part->offset, part->size, err)))
			return false;
	}
	return true;
}

static bool prepare_package(struct request *req, struct error *err)
{
	struct skill_package *package = skill_package_new();

	req->prepared = g_ptr_array_new_with_free_func((GDestroyNotify)skill_package_free);
	g_ptr_array_add(req->prepared, package);
	return skill_package_store(package, err) &&
	       (is_zip(req->parts) ? req->intake->read_skill_zip(req->parts->pdata[0], package, err)
				   : add_parts(req->parts, package, err)) &&
	       skill_package_finish(package, err);
}

static bool handle_create(struct request *req, struct error *err)
{
	const struct create_input *input = req->input;
	struct id id = id_generate("skill");

	return skill_create(req->db, req->project, id.text,
			    input->display_name ?: input->display_title, req->prepared->pdata[0],
			    err) &&
	       skill_write(req->db, req->project, id.text, req->reply, err);
}

static bool handle_list(struct request *req, struct error *err)
{
	return page_write(req->db, &skill_listing, req->project, req->query, req->reply, err);
}

static bool handle_get(struct request *req, struct error *err)
{
	return skill_write(req->db, req->project, req->params[0], req->reply, err);
}

static bool find(const struct request *req, int64_t *pk, struct error *err)
{
	return skill_find(req->db, req->project, req->params[0], pk, err);
}

static bool handle_delete(struct request *req, struct error *err)
{
	int64_t pk;

	if (!find(req, &pk, err) || !skill_delete(req->db, pk, err))
		return false;
	request_begin_deleted(req, "skill_deleted");
	emit_text(req->reply, "skill_id", req->params[0]);
	emit_object_end(req->reply);
	return true;
}

static bool set_disabled(struct request *req, bool is_disabled, struct error *err)
{
	int64_t pk;

	return find(req, &pk, err) && skill_set_disabled(req->db, pk, is_disabled, err) &&
	       handle_get(req, err);
}

static bool handle_disable(struct request *req, struct error *err)
{
	return set_disabled(req, true, err);
}

static bool handle_enable(struct request *req, struct error *err)
{
	return set_disabled(req, false, err);
}

static bool handle_add_version(struct request *req, struct error *err)
{
	int64_t pk, version_pk;

	return find(req, &pk, err) &&
	       skill_version_add(req->db, pk, req->prepared->pdata[0], &version_pk, err) &&
	       skill_version_write(req->db, version_pk, req->reply, err);
}

static bool handle_versions(struct request *req, struct error *err)
{
	int64_t pk;

	return find(req, &pk, err) &&
	       page_write(req->db, &skill_version_listing, pk, req->query, req->reply, err);
}

static bool find_version(const struct request *req, struct skill_version *out, struct error *err)
{
	return skill_version_find(req->db, req->project, req->params[0], req->params[1], out, err);
}

static bool handle_get_version(struct request *req, struct error *err)
{
	struct skill_version version;

	return find_version(req, &version, err) &&
	       skill_version_write(req->db, version.pk, req->reply, err);
}

static bool handle_delete_version(struct request *req, struct error *err)
{
	struct skill_version version;

	if (!find_version(req, &version, err) || !skill_version_delete(req->db, &version, err))
		return false;
	emit_object(req->reply, NULL);
	emit_text(req->reply, "id", version.id.text);
	emit_text(req->reply, "type", "skill_version_deleted");
	emit_bool(req->reply, "deleted", true);
	emit_text(req->reply, "skill_version_id", version.id.text);
	emit_object_end(req->reply);
	return true;
}

static bool handle_files(struct request *req, struct error *err)
{
	struct skill_version version;

	return find_version(req, &version, err) &&
	       page_write(req->db, &skill_file_listing, version.pk, req->query, req->reply, err);
}

static bool open_bytes(const struct request *req, const struct skill_version *version, int *out,
		       struct error *err)
{
	struct blob blob;

	return blob_load(req->db, version->blob_pk, &blob, err) && blob_open(&blob, out, err);
}

static bool handle_read_file(struct request *req, struct error *err)
{
	const char *path = json_get_text(req->query, "path");
	auto_fd int blob_fd = -1;
	struct skill_version version;
	struct skill_file file;

	if (!path)
		return fail_field(err, "path", "is required.");
	if (!find_version(req, &version, err) ||
	    !skill_version_find_file(req->db, version.pk, path, &file, err))
		return false;
	if (file.size_bytes > SKILL_FILE_MAX_BYTES)
		return fail_field(err, "path", "has more than %d MiB. Download the version's zip.",
				  SKILL_FILE_MAX_BYTES >> 20);
	if (!open_bytes(req, &version, &blob_fd, err) ||
	    !blob_read_range(blob_fd, file.offset, file.size_bytes, req->reply, err))
		return false;
	download_describe(req, basename(path), "application/octet-stream");
	return true;
}

static bool handle_download(struct request *req, struct error *err)
{
	g_autoptr(GArray) files = NULL;
	auto_fd int blob_fd = -1;
	struct skill_version version;

	if (!req->intake)
		return fail(err, ERR_INTERNAL, "nginx asked the pool for a zip.");
	if (!find_version(req, &version, err) ||
	    !skill_version_load_files(req->db, version.pk, &files, err) ||
	    !open_bytes(req, &version, &blob_fd, err))
		return false;

	g_autofree char *filename = g_strconcat(version.name, ".zip", NULL);

	/* An open snapshot would hold up checkpoints for as long as the packing takes. */
	return db_commit(req->db, err) &&
	       download_temporary(req, filename, "application/zip", err) &&
	       req->intake->write_skill_zip(&version, files, blob_fd, req->reply_fd, err) &&
	       db_begin_read(req->db, err);
}

static bool handle_session_skills(struct request *req, struct error *err)
{
	return page_write(req->db, &skill_version_session_listing, req->thread.session_pk,
			  req->query, req->reply, err);
}

#define SKILL "/v1/skills/{skill_id}"
#define SKILL_VERSION SKILL "/versions/{version}"
#define CHANGE ACCESS_WRITE, .changes = "skill"
#define UPLOAD CHANGE, .parts = "files", .prepare = prepare_package

const struct route skill_routes[] = {
	{ "POST", "/v1/skills", handle_create, UPLOAD, .body = create_fields,
	  .input_size = sizeof(struct create_input), .reply = "Skill",
	  .summary = "Upload a skill, as one zip or as its files" },
	{ "GET", "/v1/skills", handle_list, ACCESS_READ, .query = list_query, .reply = "[Skill]",
	  .summary = "List skills" },
	{ "GET", SKILL, handle_get, ACCESS_READ, .reply = "Skill", .summary = "Get a skill" },
	{ "DELETE", SKILL, handle_delete, CHANGE, .reply = "Deleted",
	  .summary = "Delete a skill, except for the versions that are pinned" },
	{ "POST", SKILL "/disable", handle_disable, CHANGE, .reply = "Skill",
	  .summary = "Withhold a skill from sessions" },
	{ "POST", SKILL "/enable", handle_enable, CHANGE, .reply = "Skill",
	  .summary = "Give a disabled skill back to sessions" },
	{ "POST", SKILL "/versions", handle_add_version, UPLOAD, .body = no_fields,
	  .reply = "SkillVersion", .summary = "Upload a new version of a skill" },
	{ "GET", SKILL "/versions", handle_versions, ACCESS_READ, .query = page_query,
	  .reply = "[SkillVersion]", .summary = "List a skill's versions" },
	{ "GET", SKILL_VERSION, handle_get_version, ACCESS_READ, .reply = "SkillVersion",
	  .summary = "Get a version of a skill, or `latest`" },
	{ "DELETE", SKILL_VERSION, handle_delete_version, CHANGE, .reply = "Deleted",
	  .summary = "Delete a version of a skill" },
	{ "GET", SKILL_VERSION "/files", handle_files, ACCESS_READ, .query = page_query,
	  .reply = "[SkillFile]", .summary = "List the files of a version" },
	{ "GET", SKILL_VERSION "/files/content", handle_read_file, ACCESS_READ, .query = file_query,
	  .reply = "Bytes", .summary = "Read one file of a version, of up to 1 MiB" },
	{ "GET", SKILL_VERSION "/content", handle_download, ACCESS_READ, .reply = "Bytes",
	  .summary = "Download a version as a zip" },
	{ "GET", "/v1/sessions/{session_id}/skills", handle_session_skills, ACCESS_READ,
	  .in_session = true, .query = page_query, .reply = "[SkillVersion]",
	  .summary = "List the skill versions that a session resolved at its start" },
	{ 0 },
};
