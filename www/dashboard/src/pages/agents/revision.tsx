// Edits an agent that exists, and that someone else may be editing too.
import type { Agent } from 'managed-agents/sdk';
import { client } from '@/api/client';
import { statusOf } from '@/api/errors';
import { queryClient } from '@/api/queries';
import { lazy } from '@/app/lazy';
import { useDraft } from '@/lib/use-draft';
import { toast } from '@/ui/toast';
import { type Definition, definitionOf, isSame, updateFor } from './definition';
import { Editor, type Writing } from './editor';

const Conflict = lazy(() => import('./conflict'));

/** An edit, and the version from which it began. */
export interface Draft extends Writing {
  base: Definition;
  version: number;
}

function untouched(agent: Agent): Draft {
  const definition = definitionOf(agent);
  return { definition, base: definition, version: agent.version };
}

export function Revision({ agent }: { agent: Agent }) {
  const [draft, setDraft, newestDraft] = useDraft<Draft>(agent.id);
  const latest = untouched(agent);
  const shown = draft ?? latest;
  const { base, definition, version } = shown;
  const isBehind = version < agent.version;

  async function save() {
    const key = ['agents', agent.id];
    try {
      const saved = await client.agents.update(agent.id, {
        ...updateFor(base, definition),
        version,
      });
      queryClient.setQueryData(key, saved);
      // What was typed while it was being saved stays.
      const newest = newestDraft();
      setDraft(
        newest && newest !== draft
          ? { ...newest, base: definition, version: saved.version }
          : undefined,
      );
      toast(saved.version === version ? 'Saved' : `Saved as version ${saved.version}`);
    } catch (error) {
      if (statusOf(error) !== 409) throw error;
      // Reading the agent again shows the conflict, or that it was archived.
      queryClient.setQueryData(key, await client.agents.get(agent.id));
    }
  }

  return (
    <Editor
      writing={shown}
      onChange={(writing) => setDraft({ base, version, ...writing })}
      onDiscard={draft && (() => setDraft(undefined))}
      submit="Save"
      isUnchanged={isSame(base, definition)}
      obstacle={isBehind ? 'There is a newer version. Choose above what to keep.' : undefined}
      onSubmit={save}
    >
      {isBehind && <Conflict draft={shown} latest={latest} onResolve={setDraft} />}
    </Editor>
  );
}
