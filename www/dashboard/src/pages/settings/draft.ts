// An unsaved edit of one section. It outlives the page, so that going elsewhere does not lose it.
import type { Settings, SettingsConfig } from 'managed-agents/sdk';
import { useState } from 'react';
import { client } from '@/api/client';
import { statusOf } from '@/api/errors';
import { queryClient } from '@/api/queries';
import { SETTINGS_KEY } from '@/api/resources';
import { parseObject } from '@/lib/parse';
import { createStore } from '@/lib/store';
import { changedPaths, rebase, valueAt, withValue, type Tree } from './document';

interface Edit {
  /** The saved section that the edit began from. */
  base: Tree;
  value: Tree;
  /** As it was typed in the JSON tab. While it is not JSON, `value` is the last that was. */
  text?: string;
}

const edits = createStore<Record<string, Edit | undefined>>({});

addEventListener('beforeunload', (event) => {
  const isChanged = (edit?: Edit) => edit && changedPaths(edit.base, edit.value).length > 0;
  if (Object.values(edits.get()).some(isChanged)) event.preventDefault();
});

export const sectionOf = (config: SettingsConfig, name: string) => valueAt(config, name) as Tree;

function parseOrKeep(text: string, kept: Tree) {
  try {
    return { value: parseObject('', text), isBroken: false };
  } catch {
    return { value: kept, isBroken: true };
  }
}

/** What others do to the other sections meanwhile is no conflict, and is kept. */
async function saveSection(name: string, base: Tree, value: Tree) {
  for (;;) {
    const latest = await client.settings.get();
    if (changedPaths(base, sectionOf(latest.saved_config, name)).length)
      return { isSaved: false, latest };
    try {
      const config = withValue(latest.saved_config, name, value) as SettingsConfig;
      return {
        isSaved: true,
        latest: { ...latest, ...(await client.settings.save(latest.revision, config)) },
      };
    } catch (error) {
      if (statusOf(error) !== 409) throw error;
    }
  }
}

export function useDraft(name: string, settings: Settings) {
  // The stream may tell of one's own save before its answer comes.
  const [isSaving, setSaving] = useState(false);
  const saved = sectionOf(settings.saved_config, name);
  const stored = edits.useValue()[name];
  const isBroken = stored?.text !== undefined && parseOrKeep(stored.text, saved).isBroken;
  const isDirty =
    stored !== undefined && (isBroken || changedPaths(stored.base, stored.value).length > 0);
  // An edit that changes nothing follows what others save.
  const edit =
    stored && (isDirty || !changedPaths(stored.base, saved).length)
      ? stored
      : { base: saved, value: saved };
  const put = (next?: Edit) => edits.set({ ...edits.get(), [name]: next });
  const checked = () => (edit.text === undefined ? edit.value : parseObject('json', edit.text));

  /** Resolves with false, having saved nothing, if someone else has changed the section. */
  async function save() {
    const value = checked();
    setSaving(true);
    const { isSaved, latest } = await saveSection(name, edit.base, value).finally(() =>
      setSaving(false),
    );
    if (isSaved) {
      // What was typed while it was being saved stays.
      const newest = edits.get()[name];
      const base = sectionOf(latest.saved_config, name);
      put(
        newest && newest !== stored
          ? { base, value: rebase(value, newest.value, base) }
          : undefined,
      );
    }
    queryClient.setQueryData(SETTINGS_KEY, latest);
    return isSaved;
  }

  return {
    name,
    saved,
    base: edit.base,
    value: edit.value,
    text: edit.text ?? JSON.stringify(edit.value, null, 2),
    isDirty,
    isBroken,
    /** The paths that someone else has changed since the edit began. */
    conflicts: isSaving ? [] : changedPaths(edit.base, saved),
    /** The value, or else an error for the field `json`. */
    checked,
    save,
    replace: (value: Tree) => put({ base: edit.base, value }),
    set: (path: string, value: unknown) =>
      put({ base: edit.base, value: withValue(edit.value, path, value) }),
    type: (text: string) =>
      put({ base: edit.base, value: parseOrKeep(text, edit.value).value, text }),
    rebase: () => put({ base: saved, value: rebase(edit.base, edit.value, saved) }),
    discard: () => put(undefined),
  };
}

export type Draft = ReturnType<typeof useDraft>;
