-- `pk` is a row's private key and `id` its public name. Times are Unix milliseconds.
-- A row belongs to a project directly, or through the agent or thread that it refers to.

CREATE TABLE project (
	id INTEGER PRIMARY KEY,
	name TEXT NOT NULL
) STRICT;

CREATE TABLE api_key (
	pk INTEGER PRIMARY KEY AUTOINCREMENT, -- open streams remember it, so it is never reused
	project_id INTEGER NOT NULL REFERENCES project,
	id TEXT NOT NULL UNIQUE,
	name TEXT NOT NULL,
	source TEXT NOT NULL CHECK (source = 'managed' OR source = 'config_env'),
	secret_sha256 TEXT NOT NULL UNIQUE,
	key_prefix TEXT NOT NULL,
	created_at INTEGER NOT NULL
) STRICT;

CREATE TABLE sign_in (
	secret_sha256 TEXT PRIMARY KEY,
	api_key_pk INTEGER NOT NULL REFERENCES api_key ON DELETE CASCADE,
	expires_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE agent (
	pk INTEGER PRIMARY KEY,
	project_id INTEGER NOT NULL REFERENCES project,
	id TEXT NOT NULL,
	version INTEGER NOT NULL,
	seed_version INTEGER, -- the last version that matched its file in agents/
	created_at INTEGER NOT NULL,
	archived_at INTEGER,
	UNIQUE (project_id, id)
) STRICT;
CREATE INDEX agent_by_project ON agent (project_id);

CREATE TABLE agent_version (
	pk INTEGER PRIMARY KEY,
	agent_pk INTEGER NOT NULL REFERENCES agent,
	version INTEGER NOT NULL,
	name TEXT NOT NULL,
	created_at INTEGER NOT NULL,
	metadata TEXT NOT NULL CHECK (json_valid(metadata)),
	snapshot TEXT NOT NULL CHECK (json_valid(snapshot)), -- as a session shows its agent
	UNIQUE (agent_pk, version)
) STRICT;

CREATE TABLE environment (
	pk INTEGER PRIMARY KEY,
	project_id INTEGER NOT NULL REFERENCES project,
	id TEXT NOT NULL,
	name TEXT NOT NULL,
	description TEXT,
	config TEXT NOT NULL CHECK (json_valid(config)),
	follows_file INTEGER NOT NULL DEFAULT FALSE, -- config.yaml, until the API changes it
	metadata TEXT NOT NULL CHECK (json_valid(metadata)),
	created_at INTEGER NOT NULL,
	updated_at INTEGER NOT NULL,
	archived_at INTEGER,
	UNIQUE (project_id, id)
) STRICT;
CREATE INDEX environment_by_project ON environment (project_id);

CREATE TABLE worker_key (
	pk INTEGER PRIMARY KEY,
	environment_pk INTEGER NOT NULL REFERENCES environment ON DELETE CASCADE,
	id TEXT NOT NULL UNIQUE,
	name TEXT NOT NULL,
	secret_sha256 TEXT NOT NULL UNIQUE,
	key_prefix TEXT NOT NULL,
	metadata TEXT NOT NULL CHECK (json_valid(metadata)),
	created_at INTEGER NOT NULL,
	expires_at INTEGER,
	revoked_at INTEGER
) STRICT;
CREATE INDEX worker_key_by_environment ON worker_key (environment_pk);

-- A deleted session and its threads stay as empty rows, so that no cache or stream that
-- remembers their keys can ever meet another session under them.
CREATE TABLE session (
	pk INTEGER PRIMARY KEY,
	project_id INTEGER NOT NULL REFERENCES project,
	id TEXT NOT NULL UNIQUE,
	agent_pk INTEGER NOT NULL REFERENCES agent,
	agent_version_pk INTEGER NOT NULL REFERENCES agent_version,
	environment_pk INTEGER REFERENCES environment,
	title TEXT,
	metadata TEXT NOT NULL,
	status TEXT NOT NULL DEFAULT 'idle',
	input_tokens INTEGER NOT NULL DEFAULT 0,
	output_tokens INTEGER NOT NULL DEFAULT 0,
	cache_read_tokens INTEGER NOT NULL DEFAULT 0,
	cache_write_tokens INTEGER NOT NULL DEFAULT 0,
	active_ms INTEGER NOT NULL DEFAULT 0,
	nano_usd INTEGER NOT NULL DEFAULT 0,
	unpriced INTEGER NOT NULL DEFAULT 0,
	created_at INTEGER NOT NULL,
	updated_at INTEGER NOT NULL,
	archived_at INTEGER,
	deleted_at INTEGER, -- 0 for a fork that is not yet whole
	forked_from TEXT,
	budget_cents INTEGER NOT NULL DEFAULT 0, -- 0 for none
	resource_version INTEGER NOT NULL DEFAULT 0,
	resources TEXT NOT NULL DEFAULT '[]', -- a copy of the bodies in `resource`
	agent_override TEXT -- takes the place of the version's snapshot
) STRICT;
CREATE INDEX session_by_project ON session (project_id) WHERE deleted_at IS NULL;
CREATE INDEX session_by_agent ON session (agent_pk) WHERE deleted_at IS NULL;

CREATE TABLE thread (
	pk INTEGER PRIMARY KEY,
	session_pk INTEGER NOT NULL REFERENCES session,
	parent_pk INTEGER REFERENCES thread, -- NULL for a session's primary thread
	id TEXT NOT NULL,
	agent_name TEXT NOT NULL,
	status TEXT NOT NULL DEFAULT 'idle',
	input_tokens INTEGER NOT NULL DEFAULT 0,
	output_tokens INTEGER NOT NULL DEFAULT 0,
	cache_read_tokens INTEGER NOT NULL DEFAULT 0,
	cache_write_tokens INTEGER NOT NULL DEFAULT 0,
	active_ms INTEGER NOT NULL DEFAULT 0,
	nano_usd INTEGER NOT NULL DEFAULT 0,
	unpriced INTEGER NOT NULL DEFAULT 0,
	created_at INTEGER NOT NULL,
	updated_at INTEGER NOT NULL, -- when its status last changed
	archived_at INTEGER
) STRICT;
CREATE INDEX thread_by_session ON thread (session_pk);

-- What clients see. Streams carry every row, in order. A message that had to wait has two rows
-- under one id: the first, unprocessed, is superseded by the second and leaves the listing.
CREATE TABLE event (
	pk INTEGER PRIMARY KEY,
	session_pk INTEGER NOT NULL REFERENCES session,
	seq INTEGER NOT NULL,
	thread_pk INTEGER NOT NULL REFERENCES thread,
	id TEXT NOT NULL,
	type TEXT NOT NULL,
	processed_at INTEGER,
	superseded INTEGER NOT NULL DEFAULT FALSE,
	body TEXT NOT NULL, -- exactly as it is sent
	UNIQUE (session_pk, seq)
) STRICT;
CREATE INDEX event_queued ON event (thread_pk) WHERE processed_at IS NULL AND NOT superseded;

-- What the model sees, in a form that belongs to no provider: see src/core/transcript.h.
CREATE TABLE transcript (
	pk INTEGER PRIMARY KEY,
	thread_pk INTEGER NOT NULL REFERENCES thread,
	seq INTEGER NOT NULL, -- of the session's last event then, here and below: a fork cuts by it
	entry TEXT NOT NULL
) STRICT;
CREATE INDEX transcript_by_thread ON transcript (thread_pk);

CREATE TABLE thinking (
	pk INTEGER PRIMARY KEY,
	session_pk INTEGER NOT NULL REFERENCES session,
	seq INTEGER NOT NULL,
	id TEXT NOT NULL, -- of its agent.thinking
	body TEXT NOT NULL
) STRICT;
CREATE INDEX thinking_by_session ON thinking (session_pk);

-- How much of a transcript the model is still shown: see src/core/context.h. The last row holds.
CREATE TABLE context (
	pk INTEGER PRIMARY KEY,
	thread_pk INTEGER NOT NULL REFERENCES thread,
	seq INTEGER NOT NULL,
	summarised_pk INTEGER NOT NULL,
	no_media_pk INTEGER NOT NULL,
	no_opaque_pk INTEGER NOT NULL,
	summary TEXT,
	system TEXT
) STRICT;
CREATE INDEX context_by_thread ON context (thread_pk);

CREATE TABLE tool_call (
	pk INTEGER PRIMARY KEY,
	thread_pk INTEGER NOT NULL REFERENCES thread,
	seq INTEGER NOT NULL,
	event_id TEXT NOT NULL, -- how clients name the call
	call_id TEXT NOT NULL,  -- how the model names it
	name TEXT NOT NULL,
	custom INTEGER NOT NULL,
	state TEXT NOT NULL,
	edited INTEGER NOT NULL DEFAULT FALSE, -- an approver has changed the input
	created_at INTEGER NOT NULL,
	refusal TEXT,
	input TEXT, -- dropped once the call is done
	UNIQUE (thread_pk, call_id)
) STRICT;
CREATE INDEX tool_call_by_thread ON tool_call (thread_pk);
CREATE INDEX tool_call_open ON tool_call (thread_pk) WHERE state != 'done';
CREATE INDEX tool_call_waiting ON tool_call (pk) WHERE state = 'asking' OR state = 'awaiting';

-- Work for the runner. A thread's runs execute one at a time, oldest first.
CREATE TABLE runs (
	pk INTEGER PRIMARY KEY,
	thread_pk INTEGER NOT NULL REFERENCES thread,
	id TEXT NOT NULL UNIQUE,
	kind TEXT NOT NULL,
	state TEXT NOT NULL,
	span_id TEXT,      -- the span.model_request_start that has no end yet
	interrupt_id TEXT, -- the user.interrupt that was accepted and is yet to be applied
	holds_input INTEGER NOT NULL DEFAULT FALSE, -- queued messages start no turn after it
	used_sandbox INTEGER NOT NULL DEFAULT FALSE, -- since its outputs were last gathered
	api_key_pk INTEGER NOT NULL, -- 0 on a server without keys
	resume_at INTEGER,           -- set while a budget has it paused
	error TEXT,
	attempts INTEGER NOT NULL DEFAULT 0,
	stalls INTEGER NOT NULL DEFAULT 0, -- attempts since a step was last finished
	steps INTEGER NOT NULL DEFAULT 0,
	retry_at INTEGER NOT NULL DEFAULT 0, -- the end of the wait after a failed request
	failed_steps INTEGER NOT NULL DEFAULT 0,
	uncounted_steps INTEGER NOT NULL DEFAULT 0, -- towards the limit
	-- Hashes of the calls and results of the latest reply, and of the one before.
	round INTEGER,
	last_round INTEGER,
	repeats INTEGER NOT NULL DEFAULT 0,
	-- The time in each state up to updated_at, and two parts of the active time.
	queued_ms INTEGER NOT NULL DEFAULT 0,
	active_ms INTEGER NOT NULL DEFAULT 0,
	waiting_ms INTEGER NOT NULL DEFAULT 0,
	model_ms INTEGER NOT NULL DEFAULT 0,
	tool_ms INTEGER NOT NULL DEFAULT 0,
	input_tokens INTEGER NOT NULL DEFAULT 0, -- cached ones too
	output_tokens INTEGER NOT NULL DEFAULT 0,
	nano_usd INTEGER NOT NULL DEFAULT 0,
	created_at INTEGER NOT NULL,
	updated_at INTEGER NOT NULL,
	started_at INTEGER,
	finished_at INTEGER,
	end_seq INTEGER -- of the session's last event then
) STRICT;
CREATE INDEX runs_by_thread ON runs (thread_pk);
CREATE INDEX runs_open ON runs (thread_pk) WHERE finished_at IS NULL;

-- The turns that ended in the hour from `start`, added up.
CREATE TABLE activity (
	project_id INTEGER NOT NULL,
	start INTEGER NOT NULL,
	turns INTEGER NOT NULL,
	failed_turns INTEGER NOT NULL,
	model_requests INTEGER NOT NULL,
	failed_model_requests INTEGER NOT NULL,
	input_tokens INTEGER NOT NULL,
	output_tokens INTEGER NOT NULL,
	cost_nano_usd INTEGER NOT NULL,
	queued_ms INTEGER NOT NULL,
	running_ms INTEGER NOT NULL,
	model_ms INTEGER NOT NULL,
	tool_ms INTEGER NOT NULL,
	PRIMARY KEY (project_id, start)
) STRICT, WITHOUT ROWID;

-- See src/core/change.h. It is never empty, so no seq is used twice.
CREATE TABLE change (
	seq INTEGER PRIMARY KEY,
	project_id INTEGER NOT NULL,
	resource TEXT NOT NULL,
	id TEXT,
	status TEXT,
	created_at INTEGER NOT NULL
) STRICT;

-- See src/core/blob.h.
CREATE TABLE blob (
	pk INTEGER PRIMARY KEY AUTOINCREMENT, -- the runner remembers it between transactions
	name TEXT NOT NULL UNIQUE,
	size INTEGER NOT NULL,
	sha256 TEXT NOT NULL,
	refs INTEGER NOT NULL DEFAULT 0 CHECK (refs >= 0),
	-- local, both, remote, or stranded if it cannot be copied. A remote copy has been checked,
	-- but the connection is set as soon as an upload starts.
	place TEXT NOT NULL DEFAULT 'local',
	connection_pk INTEGER REFERENCES storage_connection ON DELETE SET NULL,
	used_at INTEGER -- or later: see src/core/blob_cache.h
) STRICT;
CREATE INDEX blob_unused ON blob (pk) WHERE refs = 0;
CREATE INDEX blob_local ON blob (pk) WHERE place = 'local';
CREATE INDEX blob_cached ON blob (used_at) WHERE place = 'both';

CREATE TABLE storage_connection (
	pk INTEGER PRIMARY KEY AUTOINCREMENT, -- as for a blob
	id TEXT NOT NULL UNIQUE,
	name TEXT NOT NULL UNIQUE,
	endpoint TEXT NOT NULL,
	region TEXT NOT NULL,
	bucket TEXT NOT NULL,
	prefix TEXT NOT NULL,
	path_style INTEGER NOT NULL,
	access_key_id TEXT,
	key_shown TEXT, -- as for a provider
	key_fingerprint TEXT,
	key_version INTEGER NOT NULL DEFAULT 0,
	problem TEXT,
	failing_since INTEGER,
	blobs INTEGER NOT NULL DEFAULT 0,
	bytes INTEGER NOT NULL DEFAULT 0,
	cached_bytes INTEGER NOT NULL DEFAULT 0,
	created_at INTEGER NOT NULL,
	updated_at INTEGER NOT NULL
) STRICT;

-- Objects that are yet to be deleted.
CREATE TABLE storage_waste (
	pk INTEGER PRIMARY KEY,
	connection_pk INTEGER NOT NULL REFERENCES storage_connection ON DELETE CASCADE,
	name TEXT NOT NULL
) STRICT;
CREATE INDEX storage_waste_by_connection ON storage_waste (connection_pk);

CREATE TRIGGER blob_moved AFTER UPDATE OF place ON blob WHEN new.place != 'stranded' BEGIN
	UPDATE storage_connection SET blobs = blobs + (old.place = 'local'),
		bytes = bytes + new.size * (old.place = 'local'),
		cached_bytes = cached_bytes + new.size * ((new.place = 'both') - (old.place = 'both'))
	WHERE pk = new.connection_pk;
END;
CREATE TRIGGER blob_deleted AFTER DELETE ON blob WHEN old.connection_pk BEGIN
	INSERT INTO storage_waste (connection_pk, name) VALUES (old.connection_pk, old.name);
	UPDATE storage_connection SET blobs = blobs - 1, bytes = bytes - old.size,
		cached_bytes = cached_bytes - old.size * (old.place = 'both')
	WHERE pk = old.connection_pk AND old.place IN ('both', 'remote');
END;

-- An upload has no session, an output has a path, and any other is a copy that is mounted.
CREATE TABLE file (
	pk INTEGER PRIMARY KEY,
	project_id INTEGER NOT NULL REFERENCES project,
	session_pk INTEGER REFERENCES session,
	id TEXT NOT NULL UNIQUE,
	name TEXT NOT NULL,
	mime_type TEXT NOT NULL,
	blob_pk INTEGER, -- NULL once it has expired, or for an output that is deleted or was not kept
	path TEXT,
	stamp INTEGER, -- of what was last seen at that path, as is the hash
	output_sha256 TEXT,
	created_at INTEGER NOT NULL,
	expires_at INTEGER
) STRICT;
CREATE INDEX file_uploads ON file (project_id) WHERE session_pk IS NULL;
CREATE UNIQUE INDEX file_by_session ON file (session_pk, path) WHERE session_pk IS NOT NULL;
CREATE INDEX file_expiring ON file (expires_at) WHERE expires_at IS NOT NULL AND blob_pk IS NOT NULL;
CREATE TRIGGER file_inserted AFTER INSERT ON file BEGIN
	UPDATE blob SET refs = refs + 1 WHERE pk = new.blob_pk;
END;
CREATE TRIGGER file_updated AFTER UPDATE OF blob_pk ON file BEGIN
	UPDATE blob SET refs = refs + 1 WHERE pk = new.blob_pk;
	UPDATE blob SET refs = refs - 1 WHERE pk = old.blob_pk;
END;
CREATE TRIGGER file_deleted AFTER DELETE ON file BEGIN
	UPDATE blob SET refs = refs - 1 WHERE pk = old.blob_pk;
END;

CREATE TABLE resource (
	pk INTEGER PRIMARY KEY,
	session_pk INTEGER NOT NULL REFERENCES session,
	id TEXT,
	seq INTEGER NOT NULL DEFAULT 0, -- of the session's last event when it was added
	file_pk INTEGER REFERENCES file,
	memory_store_pk INTEGER REFERENCES memory_store,
	path TEXT NOT NULL, -- below the directory of uploads, or that of memory stores
	body TEXT NOT NULL  -- exactly as it is sent
) STRICT;
CREATE INDEX resource_by_session ON resource (session_pk);
CREATE INDEX resource_by_store ON resource (memory_store_pk, session_pk)
	WHERE memory_store_pk IS NOT NULL;
CREATE INDEX resource_by_file ON resource (file_pk) WHERE file_pk IS NOT NULL;

-- One generation of a session's /workspace: see src/core/snapshot.h.
CREATE TABLE snapshot (
	pk INTEGER PRIMARY KEY AUTOINCREMENT, -- the runner remembers it between transactions
	session_pk INTEGER NOT NULL REFERENCES session,
	generation INTEGER NOT NULL,
	id TEXT NOT NULL,
	seq INTEGER NOT NULL, -- it stands for the workspace from this event on
	run_id TEXT,
	cause TEXT NOT NULL,
	status TEXT NOT NULL,
	source INTEGER, -- the generation that is put back first
	allows_loss INTEGER NOT NULL DEFAULT FALSE,
	is_torn INTEGER NOT NULL DEFAULT FALSE,
	entries INTEGER NOT NULL DEFAULT 0,
	size INTEGER NOT NULL DEFAULT 0,
	new_size INTEGER NOT NULL DEFAULT 0,
	problem TEXT,
	created_at INTEGER NOT NULL,
	finished_at INTEGER,
	UNIQUE (session_pk, generation)
) STRICT;
CREATE INDEX snapshot_pending ON snapshot (session_pk) WHERE status = 'pending';

-- A file, directory or link, as it was in the generations from `born` and before `died`.
CREATE TABLE snapshot_entry (
	pk INTEGER PRIMARY KEY,
	session_pk INTEGER NOT NULL REFERENCES session,
	directory TEXT NOT NULL, -- empty, or with a slash at its end
	name TEXT NOT NULL,
	born INTEGER NOT NULL,
	died INTEGER,
	mode INTEGER NOT NULL,
	size INTEGER NOT NULL,
	mtime INTEGER NOT NULL,
	stamp INTEGER NOT NULL,
	is_unreadable INTEGER NOT NULL,
	target TEXT,
	content_pk INTEGER REFERENCES snapshot_content,
	CHECK (content_pk IS NOT NULL OR size = 0 OR is_unreadable)
) STRICT;
CREATE INDEX snapshot_entry_by_session ON snapshot_entry (session_pk);
CREATE INDEX snapshot_entry_by_directory ON snapshot_entry (session_pk, directory);
CREATE INDEX snapshot_entry_by_content ON snapshot_entry (content_pk) WHERE content_pk IS NOT NULL;
CREATE INDEX snapshot_entry_dead ON snapshot_entry (session_pk, died) WHERE died IS NOT NULL;
CREATE TRIGGER snapshot_entry_deleted AFTER DELETE ON snapshot_entry BEGIN
	DELETE FROM snapshot_content WHERE pk = old.content_pk
	AND NOT EXISTS (SELECT 1 FROM snapshot_entry WHERE content_pk = old.content_pk);
END;

-- The bytes of a file, which a project stores once.
CREATE TABLE snapshot_content (
	pk INTEGER PRIMARY KEY AUTOINCREMENT, -- the runner remembers it between transactions
	project_id INTEGER NOT NULL REFERENCES project,
	sha256 TEXT NOT NULL,
	size INTEGER NOT NULL,
	blob_pk INTEGER NOT NULL,
	start INTEGER NOT NULL,
	is_damaged INTEGER NOT NULL DEFAULT FALSE, -- so the next file with this hash is stored anew
	UNIQUE (project_id, sha256)
) STRICT;
CREATE INDEX snapshot_content_by_blob ON snapshot_content (blob_pk);
CREATE TRIGGER snapshot_content_inserted AFTER INSERT ON snapshot_content BEGIN
	UPDATE snapshot_pack SET live_size = live_size + new.size WHERE pk = new.blob_pk;
END;
CREATE TRIGGER snapshot_content_moved AFTER UPDATE OF blob_pk ON snapshot_content BEGIN
	UPDATE snapshot_pack SET live_size = live_size + new.size WHERE pk = new.blob_pk;
	UPDATE snapshot_pack SET live_size = live_size - old.size WHERE pk = old.blob_pk;
END;
CREATE TRIGGER snapshot_content_deleted AFTER DELETE ON snapshot_content BEGIN
	UPDATE snapshot_pack SET live_size = live_size - old.size WHERE pk = old.blob_pk;
END;

-- A blob of contents, under the blob's key. It counts as one reference while any of them lives.
CREATE TABLE snapshot_pack (
	pk INTEGER PRIMARY KEY REFERENCES blob ON DELETE CASCADE,
	session_pk INTEGER REFERENCES session, -- that wrote it; NULL once that is deleted
	size INTEGER NOT NULL,
	live_size INTEGER NOT NULL DEFAULT 0,
	is_set_aside INTEGER NOT NULL DEFAULT FALSE -- it was missing when it was to be rewritten
) STRICT;
CREATE INDEX snapshot_pack_by_session ON snapshot_pack (session_pk);
CREATE INDEX snapshot_pack_wasteful ON snapshot_pack (pk)
WHERE live_size > 0 AND live_size < iif(session_pk IS NULL, size, size / 2) AND NOT is_set_aside;
CREATE TRIGGER snapshot_pack_updated AFTER UPDATE OF live_size ON snapshot_pack
WHEN (new.live_size > 0) != (old.live_size > 0) BEGIN
	UPDATE blob SET refs = refs + iif(new.live_size > 0, 1, -1) WHERE pk = new.pk;
END;

-- A session whose past is still being copied: see src/core/fork.h.
CREATE TABLE fork (
	pk INTEGER PRIMARY KEY REFERENCES session,
	thread_pk INTEGER NOT NULL,
	source_pk INTEGER NOT NULL REFERENCES session,
	source_thread_pk INTEGER NOT NULL,
	seq INTEGER NOT NULL, -- of the last event that it gets
	has_workspace INTEGER NOT NULL,
	generation INTEGER NOT NULL DEFAULT 0, -- of the source, whose entries it gets
	stage INTEGER NOT NULL DEFAULT 0,
	cursor INTEGER NOT NULL DEFAULT 0
) STRICT;

-- See src/core/search_index.h. An entry is a message, or with seq 0 a title, as folded words.
CREATE TABLE search_entry (
	pk INTEGER PRIMARY KEY AUTOINCREMENT,
	session_pk INTEGER NOT NULL,
	seq INTEGER NOT NULL,
	words TEXT NOT NULL
) STRICT;
CREATE INDEX search_entry_by_session ON search_entry (session_pk, seq);
CREATE VIRTUAL TABLE search_word USING fts5 (
	words, content = search_entry, content_rowid = pk, columnsize = 0,
	tokenize = "ascii tokenchars '#'"
);

-- One row, with the last key of each table that the index has taken in.
CREATE TABLE search_progress (
	session_pk INTEGER NOT NULL DEFAULT 0,
	event_pk INTEGER NOT NULL DEFAULT 0,
	entry_pk INTEGER NOT NULL DEFAULT 0,
	has_remains INTEGER NOT NULL DEFAULT FALSE, -- of a deleted session, since the last scrub began
	is_scrubbing INTEGER NOT NULL DEFAULT FALSE,
	scrubs INTEGER NOT NULL DEFAULT 0
) STRICT;
INSERT INTO search_progress DEFAULT VALUES;

CREATE TABLE idempotency (
	pk INTEGER PRIMARY KEY,
	project_id INTEGER NOT NULL REFERENCES project,
	api_key_pk INTEGER NOT NULL, -- 0 on a server without keys
	key TEXT NOT NULL,
	request_sha256 TEXT NOT NULL,
	session_pk INTEGER REFERENCES session,
	created_at INTEGER NOT NULL,
	answer TEXT, -- NULL once its session is deleted
	UNIQUE (project_id, api_key_pk, key)
) STRICT;
CREATE INDEX idempotency_by_session ON idempotency (session_pk) WHERE session_pk IS NOT NULL;

-- A deleted store stays as an empty row, for the sessions that had it.
CREATE TABLE memory_store (
	pk INTEGER PRIMARY KEY,
	project_id INTEGER NOT NULL REFERENCES project,
	id TEXT NOT NULL UNIQUE,
	name TEXT NOT NULL,
	description TEXT NOT NULL,
	metadata TEXT NOT NULL CHECK (json_valid(metadata)),
	memory_count INTEGER NOT NULL DEFAULT 0,
	created_at INTEGER NOT NULL,
	updated_at INTEGER NOT NULL,
	archived_at INTEGER,
	is_deleted INTEGER NOT NULL DEFAULT FALSE
) STRICT;
CREATE INDEX memory_store_by_project ON memory_store (project_id) WHERE NOT is_deleted;

CREATE TABLE memory_version (
	pk INTEGER PRIMARY KEY AUTOINCREMENT, -- sessions remember it, so it is never reused
	store_pk INTEGER NOT NULL REFERENCES memory_store,
	id TEXT NOT NULL UNIQUE,
	memory_id TEXT NOT NULL,
	operation TEXT NOT NULL,
	session_id TEXT, -- of its author, or else
	api_key_id TEXT,
	created_at INTEGER NOT NULL,
	redacted_at INTEGER,
	redacted_by TEXT, -- the id of an API key
	path TEXT,
	sha256 TEXT,
	size INTEGER,
	content BLOB -- last, so that reading the others skips its pages
) STRICT;
CREATE INDEX memory_version_by_store ON memory_version (store_pk);
CREATE INDEX memory_version_by_path ON memory_version (store_pk, path);
CREATE INDEX memory_version_by_memory ON memory_version (memory_id);

CREATE TABLE memory (
	pk INTEGER PRIMARY KEY,
	store_pk INTEGER NOT NULL REFERENCES memory_store,
	id TEXT NOT NULL UNIQUE,
	path TEXT NOT NULL,
	version_pk INTEGER NOT NULL UNIQUE REFERENCES memory_version,
	created_at INTEGER NOT NULL,
	UNIQUE (store_pk, path)
) STRICT;
CREATE TRIGGER memory_added AFTER INSERT ON memory BEGIN
	UPDATE memory_store SET memory_count = memory_count + 1 WHERE pk = new.store_pk;
END;
CREATE TRIGGER memory_removed AFTER DELETE ON memory BEGIN
	UPDATE memory_store SET memory_count = memory_count - 1 WHERE pk = old.store_pk;
END;

-- What a session's writable directory held when it last agreed with the store.
CREATE TABLE memory_copy (
	resource_pk INTEGER NOT NULL REFERENCES resource ON DELETE CASCADE,
	path TEXT NOT NULL,
	memory_id TEXT NOT NULL,
	sha256 TEXT NOT NULL,
	stamp INTEGER NOT NULL,
	PRIMARY KEY (resource_pk, path)
) STRICT, WITHOUT ROWID;

-- See src/core/memory_erase.h.
CREATE TABLE memory_erasure (
	pk INTEGER PRIMARY KEY
) STRICT;

-- These three have one row each.
CREATE TABLE runner (
	is_drained INTEGER NOT NULL
) STRICT;

CREATE TABLE settings (
	revision INTEGER NOT NULL,
	was_edited INTEGER NOT NULL, -- through the API, so config.yaml no longer counts
	created_at INTEGER NOT NULL,
	document TEXT NOT NULL CHECK (json_valid(document))
) STRICT;

CREATE TABLE keyring (
	key_id TEXT -- of the key that every secret is sealed with
) STRICT;

CREATE TABLE secret (
	owner TEXT PRIMARY KEY,
	sealed TEXT NOT NULL
) STRICT;

-- Providers, prices and the names of models are shared by all projects.
CREATE TABLE provider (
	pk INTEGER PRIMARY KEY,
	id TEXT NOT NULL UNIQUE,
	name TEXT NOT NULL,
	vendor TEXT NOT NULL,
	base_url TEXT,
	api TEXT NOT NULL,
	key_shown TEXT, -- a reference to a variable, or the mask for a key in `secret`
	key_fingerprint TEXT,
	key_version INTEGER NOT NULL DEFAULT 0,
	created_at INTEGER NOT NULL,
	updated_at INTEGER NOT NULL,
	removed_at INTEGER
) STRICT;
CREATE UNIQUE INDEX provider_by_name ON provider (name) WHERE removed_at IS NULL;

CREATE TABLE preset (
	pk INTEGER PRIMARY KEY,
	project_id INTEGER NOT NULL REFERENCES project,
	name TEXT NOT NULL,
	display_name TEXT NOT NULL,
	provider_pk INTEGER NOT NULL REFERENCES provider,
	model TEXT NOT NULL,
	request TEXT NOT NULL, -- a hash of what asked for it, so that asking again is harmless
	created_at INTEGER NOT NULL,
	archived_at INTEGER,
	settings TEXT NOT NULL CHECK (json_valid(settings)),
	UNIQUE (project_id, name)
) STRICT;

CREATE TABLE price (
	pk INTEGER PRIMARY KEY,
	id TEXT NOT NULL,
	provider TEXT NOT NULL,
	model TEXT NOT NULL,
	is_own INTEGER NOT NULL, -- the operator's, rather than from conf/prices.yaml
	rates TEXT NOT NULL CHECK (json_valid(rates)),
	UNIQUE (provider, model, is_own)
) STRICT;

CREATE TABLE model (
	pk INTEGER PRIMARY KEY,
	label TEXT NOT NULL UNIQUE
) STRICT;

-- One model request. A source is 0 for unavailable, 1 for estimated and 2 for reported.
CREATE TABLE charge (
	pk INTEGER PRIMARY KEY,
	project_id INTEGER NOT NULL REFERENCES project,
	session_pk INTEGER NOT NULL REFERENCES session,
	model_pk INTEGER NOT NULL REFERENCES model,
	span_id TEXT NOT NULL,
	created_at INTEGER NOT NULL,
	usage_source INTEGER NOT NULL,
	cost_source INTEGER NOT NULL,
	input_tokens INTEGER NOT NULL,
	output_tokens INTEGER NOT NULL,
	cache_read_tokens INTEGER NOT NULL,
	cache_write_tokens INTEGER NOT NULL,
	nano_usd INTEGER NOT NULL
) STRICT;
CREATE INDEX charge_by_session ON charge (session_pk);

-- The charges of one UTC day, added up. `account` says what `subject` is the key of: 0 for the
-- project itself, then 1 to 4 for an agent, an API key, a model and a session.
CREATE TABLE total (
	project_id INTEGER NOT NULL,
	account INTEGER NOT NULL,
	subject INTEGER NOT NULL,
	day INTEGER NOT NULL,
	requests INTEGER NOT NULL,
	usage_reported INTEGER NOT NULL,
	usage_unavailable INTEGER NOT NULL,
	cost_reported INTEGER NOT NULL,
	cost_unavailable INTEGER NOT NULL,
	input_tokens INTEGER NOT NULL,
	output_tokens INTEGER NOT NULL,
	cache_read_tokens INTEGER NOT NULL,
	cache_write_tokens INTEGER NOT NULL,
	nano_usd INTEGER NOT NULL,
	PRIMARY KEY (project_id, account, subject, day)
) STRICT, WITHOUT ROWID;

CREATE TABLE budget (
	pk INTEGER PRIMARY KEY,
	project_id INTEGER NOT NULL REFERENCES project,
	id TEXT NOT NULL UNIQUE,
	account INTEGER NOT NULL, -- as in `total`
	subject INTEGER NOT NULL,
	subject_id TEXT,
	period TEXT NOT NULL,
	limit_cents INTEGER NOT NULL,
	alert_percent INTEGER NOT NULL,
	-- The first day of the period in which each was last announced.
	alerted_day INTEGER NOT NULL DEFAULT 0,
	reached_day INTEGER NOT NULL DEFAULT 0,
	created_at INTEGER NOT NULL
) STRICT;
CREATE INDEX budget_by_subject ON budget (project_id, account, subject);

CREATE TABLE project_event (
	pk INTEGER PRIMARY KEY,
	project_id INTEGER NOT NULL REFERENCES project,
	id TEXT NOT NULL UNIQUE,
	body TEXT NOT NULL
) STRICT;

CREATE TABLE skill (
	pk INTEGER PRIMARY KEY,
	project_id INTEGER NOT NULL REFERENCES project,
	id TEXT NOT NULL,
	name TEXT NOT NULL,
	display_name TEXT NOT NULL,
	seed_digest TEXT, -- of its folder in skills/, when that was last imported
	created_at INTEGER NOT NULL,
	updated_at INTEGER NOT NULL,
	disabled_at INTEGER,
	UNIQUE (project_id, id)
) STRICT;
CREATE INDEX skill_by_project ON skill (project_id);

CREATE TABLE skill_version (
	pk INTEGER PRIMARY KEY,
	skill_pk INTEGER NOT NULL REFERENCES skill,
	id TEXT NOT NULL UNIQUE,
	description TEXT NOT NULL,
	blob_pk INTEGER NOT NULL REFERENCES blob, -- its files, end to end
	file_count INTEGER NOT NULL,
	size INTEGER NOT NULL,
	created_at INTEGER NOT NULL,
	is_deleted INTEGER NOT NULL DEFAULT FALSE, -- the row goes once nothing pins it
	pins INTEGER NOT NULL DEFAULT 0            -- rows of agent_skill and session_skill
) STRICT;
CREATE INDEX skill_version_by_skill ON skill_version (skill_pk, is_deleted);
CREATE INDEX skill_version_by_blob ON skill_version (blob_pk);

CREATE TABLE skill_file (
	pk INTEGER PRIMARY KEY,
	version_pk INTEGER NOT NULL REFERENCES skill_version ON DELETE CASCADE,
	path TEXT NOT NULL,
	is_executable INTEGER NOT NULL,
	start INTEGER NOT NULL,
	size INTEGER NOT NULL
) STRICT;
CREATE INDEX skill_file_by_version ON skill_file (version_pk);

-- The versions that agents name by id, and that sessions resolved: see src/core/skill_choice.h.
CREATE TABLE agent_skill (
	agent_pk INTEGER NOT NULL REFERENCES agent,
	version_pk INTEGER NOT NULL,
	PRIMARY KEY (agent_pk, version_pk)
) STRICT, WITHOUT ROWID;

CREATE TABLE session_skill (
	session_pk INTEGER NOT NULL REFERENCES session,
	version_pk INTEGER NOT NULL,
	PRIMARY KEY (session_pk, version_pk)
) STRICT, WITHOUT ROWID;

CREATE TRIGGER agent_skill_added AFTER INSERT ON agent_skill
BEGIN UPDATE skill_version SET pins = pins + 1 WHERE pk = new.version_pk; END;
CREATE TRIGGER agent_skill_removed AFTER DELETE ON agent_skill
BEGIN UPDATE skill_version SET pins = pins - 1 WHERE pk = old.version_pk; END;
CREATE TRIGGER session_skill_added AFTER INSERT ON session_skill
BEGIN UPDATE skill_version SET pins = pins + 1 WHERE pk = new.version_pk; END;
CREATE TRIGGER session_skill_removed AFTER DELETE ON session_skill
BEGIN UPDATE skill_version SET pins = pins - 1 WHERE pk = old.version_pk; END;
CREATE TRIGGER agent_unpins_skills AFTER UPDATE OF archived_at ON agent
BEGIN DELETE FROM agent_skill WHERE agent_pk = new.pk; END;
CREATE TRIGGER session_unpins_skills AFTER UPDATE OF deleted_at ON session WHEN new.deleted_at > 0
BEGIN DELETE FROM session_skill WHERE session_pk = new.pk; END;
CREATE TRIGGER skill_version_unused AFTER UPDATE ON skill_version
WHEN new.is_deleted AND new.pins = 0
BEGIN DELETE FROM skill_version WHERE pk = new.pk; END;
CREATE TRIGGER skill_version_added AFTER INSERT ON skill_version
BEGIN UPDATE blob SET refs = refs + 1 WHERE pk = new.blob_pk; END;
CREATE TRIGGER skill_version_removed AFTER DELETE ON skill_version
BEGIN UPDATE blob SET refs = refs - 1 WHERE pk = old.blob_pk; END;

INSERT INTO settings VALUES (0, FALSE, unixepoch() * 1000, '{}');
INSERT INTO runner VALUES (FALSE);
INSERT INTO keyring VALUES (NULL);
INSERT INTO project (id, name) VALUES (1, 'default');
INSERT INTO environment (project_id, id, name, follows_file, config, metadata, created_at, updated_at)
VALUES (1, 'env_default', 'default', TRUE,
	'{"type":"cloud","networking":{"type":"unrestricted"},"packages":{"type":"packages",' ||
	'"apt":[],"cargo":[],"gem":[],"go":[],"npm":[],"pip":[]}}',
	'{}', unixepoch() * 1000, unixepoch() * 1000);
INSERT INTO change VALUES (1, 1, 'environment', 'env_default', NULL, unixepoch() * 1000);
