// An unsaved edit of one section. It outlives the page, so that going elsewhere does not lose it.
import type { Settings, SettingsConfig } from 'managed-agents/sdk';
import { client } from '@/api/client';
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

export const sectionOf = (config: SettingsConfig, name: string) => valueAt(config, name) as Tree;

function parseOrKeep(text: string, kept: Tree) {
  try {
    return { value: parseObject('', text), isBroken: false };
  } catch {
    return { value: kept, isBroken: true };
  }
}

export function useDraft(name: string, settings: Settings) {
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
    const latest = await client.settings.get();
    const isStale = changedPaths(edit.base, sectionOf(latest.saved_config, name)).length > 0;
    const config = withValue(latest.saved_config, name, value) as SettingsConfig;
    const result = isStale ? latest : await client.settings.save(latest.revision, config);
    // In this order, or the edit would for a moment seem to conflict with itself.
    if (!isStale) put(undefined);
    queryClient.setQueryData(SETTINGS_KEY, { ...latest, ...result });
    return !isStale;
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
    conflicts: changedPaths(edit.base, saved),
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
