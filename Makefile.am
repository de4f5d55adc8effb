AM_CPPFLAGS = -D_GNU_SOURCE -include config.h -I$(srcdir) -I$(srcdir)/src \
	-DSOURCE_ROOT='"$(srcdir)"' -DPKGLIBEXECDIR='"$(pkglibexecdir)"' \
	$(BASE_CFLAGS) $(ARCHIVE_CFLAGS) $(CURL_CFLAGS) $(EDIT_CFLAGS) $(FCGI_CFLAGS) $(UV_CFLAGS) $(SECCOMP_CFLAGS) $(PCRE2_CFLAGS)
WARNINGS = -std=gnu17 -Wall -Wextra -Wno-unused-parameter -Wshadow -Wformat=2 -Wvla \
	-Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings $(WERROR)
AM_CFLAGS = $(WARNINGS) $(SANITIZE) -pthread
AM_LDFLAGS = -Wl,--as-needed
LDADD = libcore.a $(BASE_LIBS) -lm

bin_PROGRAMS = managed-agents
noinst_PROGRAMS = print-openapi
pkglibexec_PROGRAMS = ma-pool ma-intake ma-relay ma-runner ma-sandbox-trial ma-toolserver
noinst_LIBRARIES = libcore.a libfront.a libjobs.a

libcore_a_SOURCES = \
	src/base/address.c src/base/address.h \
	src/base/channel.c src/base/channel.h \
	src/base/cleanup.h \
	src/base/clock.h \
	src/base/document.c src/base/document.h \
	src/base/document_yaml.c \
	src/base/embed.h \
	src/base/emit.c src/base/emit.h \
	src/base/error.c src/base/error.h \
	src/base/field.c src/base/field.h \
	src/base/file.c src/base/file.h \
	src/base/id.c src/base/id.h \
	src/base/identity.c src/base/identity.h \
	src/base/json.c src/base/json.h \
	src/base/lock.h \
	src/base/log.c src/base/log.h \
	src/base/log_file.c src/base/log_file.h \
	src/base/media.h \
	src/base/mime.c src/base/mime.h \
	src/base/path.c src/base/path.h \
	src/base/schema.c src/base/schema.h \
	src/base/schema_check.c src/base/schema_check.h \
	src/base/seal.c src/base/seal.h \
	src/base/sse.c src/base/sse.h \
	src/base/text.c src/base/text.h \
	src/base/timestamp.c src/base/timestamp.h \
	src/base/words.c src/base/words.h \
	src/store/commit.c src/store/commit.h \
	src/store/db.c src/store/db.h \
	src/store/migrate.c src/store/migrate.h \
	src/store/query.c src/store/query.h \
	src/core/activity.c src/core/activity.h \
	src/core/agent.c src/core/agent.h \
	src/core/answer.c src/core/answer.h \
	src/core/api_key.c src/core/api_key.h \
	src/core/attachment.c src/core/attachment.h \
	src/core/backend.c src/core/backend.h \
	src/core/blob.c src/core/blob.h \
	src/core/blob_cache.c src/core/blob_cache.h \
	src/core/bucket.c src/core/bucket.h \
	src/core/budget.c src/core/budget.h \
	src/core/builtin.c src/core/builtin.h \
	src/core/change.c src/core/change.h \
	src/core/charge.c src/core/charge.h \
	src/core/check.c src/core/check.h \
	src/core/config.c src/core/config.h \
	src/core/connection.c src/core/connection.h \
	src/core/content.c src/core/content.h \
	src/core/context.c src/core/context.h \
	src/core/definition.c src/core/definition.h \
	src/core/environment.c src/core/environment.h \
	src/core/environment_config.c src/core/environment_config.h \
	src/core/event.c src/core/event.h \
	src/core/file.c src/core/file.h \
	src/core/fork.c src/core/fork.h \
	src/core/idempotency.c src/core/idempotency.h \
	src/core/import.c src/core/import.h \
	src/core/input.c src/core/input.h \
	src/core/keyring.c src/core/keyring.h \
	src/core/memory.c src/core/memory.h \
	src/core/memory_erase.c src/core/memory_erase.h \
	src/core/memory_mount.c src/core/memory_mount.h \
	src/core/memory_path.c src/core/memory_path.h \
	src/core/memory_store.c src/core/memory_store.h \
	src/core/memory_version.c src/core/memory_version.h \
	src/core/memory_view.c src/core/memory_view.h \
	src/core/metadata.c src/core/metadata.h \
	src/core/metrics.c src/core/metrics.h \
	src/core/money.c src/core/money.h \
	src/core/notice.c src/core/notice.h \
	src/core/page.c src/core/page.h \
	src/core/preset.c src/core/preset.h \
	src/core/price.c src/core/price.h \
	src/core/project_event.c src/core/project_event.h \
	src/core/provider.c src/core/provider.h \
	src/core/report.c src/core/report.h \
	src/core/resource.c src/core/resource.h \
	src/core/run.c src/core/run.h \
	src/core/run_control.c src/core/run_control.h \
	src/core/run_record.c src/core/run_record.h \
	src/core/search.c src/core/search.h \
	src/core/search_index.c src/core/search_index.h \
	src/core/search_terms.c src/core/search_terms.h \
	src/core/secret.c src/core/secret.h \
	src/core/seed.c src/core/seed.h \
	src/core/session.c src/core/session.h \
	src/core/session_budget.c src/core/session_budget.h \
	src/core/settings.c src/core/settings.h \
	src/core/settings_check.c src/core/settings_check.h \
	src/core/sign_in.c src/core/sign_in.h \
	src/core/skill.c src/core/skill.h \
	src/core/skill_choice.c src/core/skill_choice.h \
	src/core/skill_folder.c src/core/skill_folder.h \
	src/core/skill_header.c src/core/skill_header.h \
	src/core/skill_package.c src/core/skill_package.h \
	src/core/skill_seed.c src/core/skill_seed.h \
	src/core/skill_version.c src/core/skill_version.h \
	src/core/snapshot.c src/core/snapshot.h \
	src/core/snapshot_entry.c src/core/snapshot_entry.h \
	src/core/stack.c src/core/stack.h \
	src/core/status.c src/core/status.h \
	src/core/storage.c src/core/storage.h \
	src/core/target.c src/core/target.h \
	src/core/template.c src/core/template.h \
	src/core/thinking.c src/core/thinking.h \
	src/core/thread.c src/core/thread.h \
	src/core/tool_call.c src/core/tool_call.h \
	src/core/toolset.c src/core/toolset.h \
	src/core/transcript.c src/core/transcript.h \
	src/core/usage.c src/core/usage.h \
	src/core/vendor.c src/core/vendor.h \
	src/core/worker_key.c src/core/worker_key.h \
	src/core/workspace.c src/core/workspace.h

libfront_a_SOURCES = \
	fcgi/account.c fcgi/account.h \
	fcgi/auth.c fcgi/auth.h \
	fcgi/cookie.c fcgi/cookie.h \
	fcgi/dispatch.c fcgi/dispatch.h \
	fcgi/download.c fcgi/download.h \
	fcgi/form.c fcgi/form.h \
	fcgi/guide.c fcgi/guide.h \
	fcgi/guide_environment.c \
	fcgi/intake.h \
	fcgi/multipart.c fcgi/multipart.h \
	fcgi/peer.c fcgi/peer.h \
	fcgi/probe.c fcgi/probe.h \
	fcgi/prometheus.c fcgi/prometheus.h \
	fcgi/query_string.c fcgi/query_string.h \
	fcgi/replay.c fcgi/replay.h \
	fcgi/request.c fcgi/request.h \
	fcgi/response.c fcgi/response.h \
	fcgi/route.c fcgi/route.h \
	fcgi/serve.c fcgi/serve.h \
	fcgi/openapi/openapi.c fcgi/openapi/openapi.h \
	fcgi/openapi/operation.c fcgi/openapi/operation.h \
	fcgi/openapi/shorthand.c fcgi/openapi/shorthand.h \
	fcgi/openapi/spelling.c fcgi/openapi/spelling.h \
	fcgi/relay/batch.c fcgi/relay/batch.h \
	fcgi/relay/errand.c fcgi/relay/errand.h \
	fcgi/relay/frame.h \
	fcgi/relay/outlet.c fcgi/relay/outlet.h \
	fcgi/relay/output.c fcgi/relay/output.h \
	fcgi/relay/preview.c fcgi/relay/preview.h \
	fcgi/relay/topic.c fcgi/relay/topic.h \
	fcgi/routes/about.c \
	fcgi/routes/agent_checks.c \
	fcgi/routes/agents.c \
	fcgi/routes/api_keys.c \
	fcgi/routes/changes.c \
	fcgi/routes/environments.c \
	fcgi/routes/events.c fcgi/routes/events.h \
	fcgi/routes/files.c \
	fcgi/routes/logs.c \
	fcgi/routes/memories.c \
	fcgi/routes/memory_stores.c \
	fcgi/routes/metrics.c \
	fcgi/routes/openapi.c \
	fcgi/routes/presets.c \
	fcgi/routes/providers.c \
	fcgi/routes/resources.c \
	fcgi/routes/runner.c \
	fcgi/routes/runs.c \
	fcgi/routes/runtime.c \
	fcgi/routes/search.c \
	fcgi/routes/sessions.c \
	fcgi/routes/settings.c \
	fcgi/routes/sign_in.c \
	fcgi/routes/skills.c \
	fcgi/routes/snapshots.c \
	fcgi/routes/spending.c \
	fcgi/routes/storage.c \
	fcgi/routes/templates.c \
	fcgi/routes/threads.c \
	fcgi/routes/upkeep.c \
	fcgi/routes/worker_keys.c

libjobs_a_SOURCES = \
	jobs/blobs.c jobs/blobs.h \
	jobs/chore.c jobs/chore.h \
	jobs/errand.c jobs/errand.h \
	jobs/fair_queue.c jobs/fair_queue.h \
	jobs/job.h \
	jobs/ledger.c jobs/ledger.h \
	jobs/wakeup.c jobs/wakeup.h \
	jobs/worker.c jobs/worker.h \
	jobs/loop/ask.c jobs/loop/ask.h \
	jobs/loop/bill.c jobs/loop/bill.h \
	jobs/loop/briefing.c jobs/loop/briefing.h \
	jobs/loop/chain.c jobs/loop/chain.h \
	jobs/loop/compaction.c jobs/loop/compaction.h \
	jobs/loop/format.c jobs/loop/format.h \
	jobs/loop/history.c jobs/loop/history.h \
	jobs/loop/live.c jobs/loop/live.h \
	jobs/loop/plan.c jobs/loop/plan.h \
	jobs/loop/profile.c jobs/loop/profile.h \
	jobs/loop/record.c jobs/loop/record.h \
	jobs/loop/remedy.c jobs/loop/remedy.h \
	jobs/loop/step.c jobs/loop/step.h \
	jobs/loop/turn.c jobs/loop/turn.h \
	jobs/loop/verdict.c jobs/loop/verdict.h \
	jobs/memory/merge.c jobs/memory/merge.h \
	jobs/memory/mounts.c jobs/memory/mounts.h \
	jobs/memory/pull.c jobs/memory/pull.h \
	jobs/memory/push.c jobs/memory/push.h \
	jobs/memory/replica.c jobs/memory/replica.h \
	jobs/model/anthropic.c \
	jobs/model/catalogue.c jobs/model/catalogue.h \
	jobs/model/chat_completions.c \
	jobs/model/endpoint.c jobs/model/endpoint.h \
	jobs/model/model.c jobs/model/model.h \
	jobs/model/openrouter.c jobs/model/openrouter.h \
	jobs/model/probe.c jobs/model/probe.h \
	jobs/model/reply.c jobs/model/reply.h \
	jobs/model/responses.c \
	jobs/model/wire.c jobs/model/wire.h \
	jobs/net/http.c jobs/net/http.h \
	jobs/net/s3.c jobs/net/s3.h \
	jobs/net/turnstile.c jobs/net/turnstile.h \
	jobs/sandbox/bubblewrap.c jobs/sandbox/bubblewrap.h \
	jobs/sandbox/fleet.c jobs/sandbox/fleet.h \
	jobs/sandbox/frames.c jobs/sandbox/frames.h \
	jobs/sandbox/launcher.c jobs/sandbox/launcher.h \
	jobs/sandbox/sandbox.c jobs/sandbox/sandbox.h \
	jobs/sandbox/seccomp_filter.c jobs/sandbox/seccomp_filter.h \
	jobs/sandbox/shelf.c jobs/sandbox/shelf.h \
	jobs/sandbox/transfer.c jobs/sandbox/transfer.h \
	jobs/snapshots/capture.c jobs/snapshots/capture.h \
	jobs/snapshots/changes.c jobs/snapshots/changes.h \
	jobs/snapshots/curator.c jobs/snapshots/curator.h \
	jobs/snapshots/manifest.c jobs/snapshots/manifest.h \
	jobs/snapshots/pack.c jobs/snapshots/pack.h \
	jobs/snapshots/restore.c jobs/snapshots/restore.h \
	jobs/snapshots/take.c jobs/snapshots/take.h \
	jobs/snapshots/work.c jobs/snapshots/work.h \
	jobs/storage/evictor.c jobs/storage/evictor.h \
	jobs/storage/mirror.c jobs/storage/mirror.h \
	jobs/storage/remote.c jobs/storage/remote.h \
	jobs/storage/trial.c jobs/storage/trial.h \
	jobs/tasks/eraser.c jobs/tasks/eraser.h \
	jobs/tasks/forking.c jobs/tasks/forking.h \
	jobs/tasks/indexer.c jobs/tasks/indexer.h \
	jobs/tasks/sweeper.c jobs/tasks/sweeper.h \
	jobs/tasks/teardown.c jobs/tasks/teardown.h \
	jobs/tools/furnish.c jobs/tools/furnish.h \
	jobs/tools/outputs.c jobs/tools/outputs.h \
	jobs/tools/skills.c jobs/tools/skills.h \
	jobs/tools/uploads.c jobs/tools/uploads.h \
	jobs/tools/workbench.c jobs/tools/workbench.h

managed_agents_SOURCES = \
	src/cli/bundle.c src/cli/bundle.h \
	src/cli/call.c src/cli/call.h \
	src/cli/client.c src/cli/client.h \
	src/cli/command.c src/cli/command.h \
	src/cli/download.c src/cli/download.h \
	src/cli/exit_status.c src/cli/exit_status.h \
	src/cli/format.c src/cli/format.h \
	src/cli/help.c src/cli/help.h \
	src/cli/input.c src/cli/input.h \
	src/cli/interrupt.c src/cli/interrupt.h \
	src/cli/key_input.c src/cli/key_input.h \
	src/cli/main.c \
	src/cli/manual.c src/cli/manual.h \
	src/cli/progress.c src/cli/progress.h \
	src/cli/registry.c src/cli/registry.h \
	src/cli/server_address.c src/cli/server_address.h \
	src/cli/stream.c src/cli/stream.h \
	src/cli/suggest.c src/cli/suggest.h \
	src/cli/template_folder.c src/cli/template_folder.h \
	src/cli/terminal.c src/cli/terminal.h \
	src/cli/transfer.c src/cli/transfer.h \
	src/cli/view.c src/cli/view.h \
	src/cli/chat/approval.c src/cli/chat/approval.h \
	src/cli/chat/feed.c src/cli/chat/feed.h \
	src/cli/chat/narrator.c src/cli/chat/narrator.h \
	src/cli/chat/prompt.c src/cli/chat/prompt.h \
	src/cli/chat/requests.c src/cli/chat/requests.h \
	src/cli/chat/staging.c src/cli/chat/staging.h \
	src/cli/chat/turn.c src/cli/chat/turn.h \
	src/cli/commands/api.c \
	src/cli/commands/api_keys.c \
	src/cli/commands/budgets.c \
	src/cli/commands/chat.c \
	src/cli/commands/commands.h \
	src/cli/commands/completion.c \
	src/cli/commands/doctor.c \
	src/cli/commands/environments.c \
	src/cli/commands/files.c \
	src/cli/commands/init.c src/cli/commands/init.h \
	src/cli/commands/list.c \
	src/cli/commands/logs.c \
	src/cli/commands/memory.c src/cli/commands/memory.h \
	src/cli/commands/memory_contents.c \
	src/cli/commands/presets.c \
	src/cli/commands/providers.c \
	src/cli/commands/reload.c src/cli/commands/reload.h \
	src/cli/commands/root.c \
	src/cli/commands/runner.c \
	src/cli/commands/runs.c \
	src/cli/commands/search.c \
	src/cli/commands/secrets.c \
	src/cli/commands/session.c src/cli/commands/session.h \
	src/cli/commands/session_calls.c \
	src/cli/commands/session_events.c \
	src/cli/commands/session_fork.c \
	src/cli/commands/settings.c \
	src/cli/commands/skills.c \
	src/cli/commands/snapshots.c \
	src/cli/commands/start.c \
	src/cli/commands/storage.c \
	src/cli/commands/template.c \
	src/cli/commands/usage.c \
	src/cli/commands/workspace.c \
	src/cli/doctor/checks.h \
	src/cli/doctor/machine.c \
	src/cli/doctor/provider.c \
	src/cli/doctor/server.c \
	src/cli/doctor/state.c \
	src/cli/doctor/storage.c \
	src/cli/server/child.c src/cli/server/child.h \
	src/cli/server/cors.c src/cli/server/cors.h \
	src/cli/server/janitor.c src/cli/server/janitor.h \
	src/cli/server/lineup.c src/cli/server/lineup.h \
	src/cli/server/listener.c src/cli/server/listener.h \
	src/cli/server/nginx.c src/cli/server/nginx.h \
	src/cli/server/supervisor.c src/cli/server/supervisor.h \
	src/cli/server/workspace_lock.c src/cli/server/workspace_lock.h
managed_agents_LDADD = $(LDADD) $(CURL_LIBS) $(EDIT_LIBS)

ma_pool_SOURCES = fcgi/pool.c
ma_pool_LDADD = libfront.a $(LDADD) $(FCGI_LIBS)

ma_intake_SOURCES = \
	fcgi/intake/main.c \
	fcgi/intake/skill_zip.c fcgi/intake/skill_zip.h
ma_intake_LDADD = libfront.a $(LDADD) $(FCGI_LIBS) $(ARCHIVE_LIBS)

ma_relay_SOURCES = fcgi/relay/relay.c
ma_relay_LDADD = libfront.a $(LDADD) $(UV_LIBS)

print_openapi_SOURCES = fcgi/print_openapi.c
print_openapi_LDADD = libfront.a $(LDADD)

ma_runner_SOURCES = jobs/runner.c
ma_runner_LDADD = libjobs.a $(LDADD) $(CURL_LIBS) $(UV_LIBS) $(SECCOMP_LIBS)

ma_sandbox_trial_SOURCES = jobs/trial/trial.c
ma_sandbox_trial_LDADD = libjobs.a $(LDADD) $(SECCOMP_LIBS)

# Static, so that it runs whatever a sandbox holds.
ma_toolserver_SOURCES = \
	jobs/toolserver/call.c jobs/toolserver/call.h \
	jobs/toolserver/capture.c jobs/toolserver/capture.h \
	jobs/toolserver/children.c jobs/toolserver/children.h \
	jobs/toolserver/feed.c jobs/toolserver/feed.h \
	jobs/toolserver/files.c jobs/toolserver/files.h \
	jobs/toolserver/protocol.h \
	jobs/toolserver/search.c jobs/toolserver/search.h \
	jobs/toolserver/shell.c jobs/toolserver/shell.h \
	jobs/toolserver/task.c jobs/toolserver/task.h \
	jobs/toolserver/toolserver.c \
	jobs/toolserver/transfer.c jobs/toolserver/transfer.h \
	jobs/toolserver/tree.c jobs/toolserver/tree.h
ma_toolserver_CFLAGS = $(WARNINGS) $(SANITIZE_STATIC)
ma_toolserver_LDFLAGS = -static
ma_toolserver_LDADD = $(PCRE2_LIBS)

# What EMBED() compiles in, which the compiler does not report as dependencies.
MIGRATIONS = sql/001_initial.sql
STARTER_FILES = conf/workspace/SKILL.md \
	conf/workspace/assistant.yaml conf/workspace/config.yaml conf/workspace/gitignore
OPENAPI_FILES = conf/openapi/agents.yaml conf/openapi/common.yaml conf/openapi/environments.yaml \
	conf/openapi/events.yaml conf/openapi/files.yaml conf/openapi/frame.yaml conf/openapi/runs.yaml \
	conf/openapi/memory.yaml \
	conf/openapi/server.yaml conf/openapi/sessions.yaml conf/openapi/settings.yaml \
	conf/openapi/snapshots.yaml \
	conf/openapi/skills.yaml conf/openapi/spellings.yaml conf/openapi/spending.yaml
fcgi/openapi/openapi.$(OBJEXT): $(OPENAPI_FILES)
TEMPLATE_FILES = \
	conf/templates/blank-agent/manifest.yaml \
	conf/templates/blank-agent/agents/blank-agent.yaml \
	conf/templates/code-reviewer/manifest.yaml \
	conf/templates/code-reviewer/agents/code-reviewer.yaml \
	conf/templates/coding-agent/manifest.yaml \
	conf/templates/coding-agent/agents/coding-agent.yaml \
	conf/templates/data-analyst/manifest.yaml \
	conf/templates/data-analyst/agents/data-analyst.yaml \
	conf/templates/structured-extractor/manifest.yaml \
	conf/templates/structured-extractor/agents/structured-extractor.yaml \
	conf/templates/support-agent/manifest.yaml \
	conf/templates/support-agent/agents/support-agent.yaml
src/core/template.$(OBJEXT): $(TEMPLATE_FILES)
src/store/migrate.$(OBJEXT): $(MIGRATIONS)
src/cli/commands/init.$(OBJEXT): $(STARTER_FILES)
src/cli/commands/completion.$(OBJEXT): conf/completion.bash
src/cli/server/nginx.$(OBJEXT): conf/nginx.conf.in conf/nginx-params.conf
src/core/price.$(OBJEXT): conf/prices.yaml

# Written by the program itself, from its table of commands.
completionsdir = $(datadir)/bash-completion/completions
nodist_man1_MANS = managed-agents.1
nodist_completions_DATA = completion/managed-agents
CLEANFILES = $(nodist_man1_MANS) $(nodist_completions_DATA)
managed-agents.1: managed-agents$(EXEEXT)
	$(AM_V_GEN)./managed-agents completion man >$@
completion/managed-agents: managed-agents$(EXEEXT)
	$(AM_V_GEN)$(MKDIR_P) completion && ./managed-agents completion bash >$@

# Built among the sources, so that every build directory shares it. The SDK's generated types
# are no input.
DASHBOARD = $(srcdir)/www/dashboard
DASHBOARD_INPUTS = $(shell find $(DASHBOARD)/src $(srcdir)/www/sdk/src -type f \
	! -path '*/sdk/src/openapi.ts') $(DASHBOARD)/build.mjs $(DASHBOARD)/tsconfig.json
$(DASHBOARD)/node_modules/.installed: $(DASHBOARD)/package-lock.json
	$(AM_V_GEN)cd $(DASHBOARD) && npm ci --ignore-scripts --no-audit --no-fund --loglevel error >/dev/null
	$(AM_V_at)touch $@
$(DASHBOARD)/dist/index.html: $(DASHBOARD)/node_modules/.installed $(DASHBOARD_INPUTS)
	$(AM_V_GEN)node $(DASHBOARD)/build.mjs
all-local: $(DASHBOARD)/dist/index.html
	@test -L dashboard || ln -s $(DASHBOARD)/dist dashboard
clean-local:
	rm -f dashboard

# Beside the programs, where the server looks for it.
INSTALLED_DASHBOARD = $(DESTDIR)$(pkglibexecdir)/dashboard
install-data-local: all-local
	rm -rf '$(INSTALLED_DASHBOARD)/assets'
	$(INSTALL) -d -m 755 '$(INSTALLED_DASHBOARD)' '$(INSTALLED_DASHBOARD)/assets'
	$(INSTALL_DATA) dashboard/assets/* '$(INSTALLED_DASHBOARD)/assets'
	$(INSTALL_DATA) dashboard/index.html* '$(INSTALLED_DASHBOARD)'
uninstall-local:
	rm -rf '$(INSTALLED_DASHBOARD)'

check_PROGRAMS = unit-tests fragile-disk.so
unit_tests_SOURCES = \
	tests/unit/document_test.c \
	tests/unit/fair_queue_test.c \
	tests/unit/field_test.c \
	tests/unit/fixture.c tests/unit/fixture.h \
	tests/unit/json_test.c \
	tests/unit/log_file_test.c \
	tests/unit/memory_path_test.c \
	tests/unit/multipart_test.c \
	tests/unit/openapi_test.c \
	tests/unit/preview_test.c \
	tests/unit/schema_check_test.c \
	tests/unit/seal_test.c \
	tests/unit/search_test.c \
	tests/unit/skill_header_test.c \
	tests/unit/snapshot_entry_test.c \
	tests/unit/sse_test.c \
	tests/unit/store_test.c \
	tests/unit/turn_test.c \
	tests/unit/unit.c tests/unit/unit.h
unit_tests_LDADD = libfront.a libjobs.a $(LDADD)

# Preloaded into the server by tests/faults.
fragile_disk_so_SOURCES = tests/support/fragile_disk.c
fragile_disk_so_CFLAGS = $(WARNINGS) -fPIC
fragile_disk_so_LDFLAGS = -shared
fragile_disk_so_LDADD =

check-local: $(check_PROGRAMS)
	@BUILD_DIR='$(abs_builddir)' node $(srcdir)/tests/run.mjs

# For .ci/lint.
print-cppflags:
	@echo $(AM_CPPFLAGS)
.PHONY: print-cppflags

EXTRA_DIST = bootstrap CHANGELOG.md CONTRIBUTING.md docs conf/completion.bash conf/nginx.conf.in conf/nginx-params.conf \
	conf/prices.yaml $(MIGRATIONS) $(OPENAPI_FILES) $(STARTER_FILES) $(TEMPLATE_FILES) \
	www/dashboard/src www/dashboard/build.mjs www/dashboard/tsconfig.json \
	www/dashboard/package.json www/dashboard/package-lock.json \
	www/sdk/src www/sdk/package.json www/sdk/tsconfig.json \
	package.json package-lock.json tests/run.mjs tests/api tests/bench tests/browser tests/faults \
	tests/support
