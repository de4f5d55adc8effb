// Edits an agent that exists, and that someone else may be editing too.
import type { Agent } from 'managed-agents/sdk';
import { client } from '@/api/client';
import { statusOf } from '@/api/errors';
import { queryClient } from '@/api/queries';
import { CodeBlock } from '@/content/code-block';
import { Diff } from '@/content/diff';
import { useDraft } from '@/lib/use-draft';
import { Button } from '@/ui/button';
import { Notice } from '@/ui/states';
import { toast } from '@/ui/toast';
import { clashes, type Definition, definitionOf, isSame, rebase, updateFor } from './definition';
import { Editor, type Writing } from './editor';
import { toYaml } from './yaml';

/** An edit, and the version from which it began. */
interface Draft extends Writing {
  base: Definition;
  version: number;
}

function untouched(agent: Agent): Draft {
  const definition = definitionOf(agent);
  return { definition, base: definition, version: agent.version };
}

interface ConflictProps {
  draft: Draft;
  latest: Draft;
  onResolve: (draft: Draft | undefined) => void;
}

function Conflict({ draft, latest, onResolve }: ConflictProps) {
  const sides = [draft.base, draft.definition, latest.definition] as const;
  const contested = clashes(...sides);
  return (
    <div className="stack">
      <Notice
        tone="warning"
        title={`Version ${latest.version} was saved while you were editing`}
        action={
          <>
            <Button onClick={() => onResolve(undefined)}>Discard mine</Button>
            <Button onClick={() => onResolve({ ...latest, definition: rebase(...sides) })}>
              Keep my changes
            </Button>
          </>
        }
      >
        {contested.length
          ? `Yours would replace its changes to ${contested.join(', ')}.`
          : 'It changed other fields than you did, so both can be kept.'}
      </Notice>
      <Diff before={toYaml(draft.base)} after={toYaml(latest.definition)} language="yaml" />
    </div>
  );
}

export function Revision({ agent }: { agent: Agent }) {
  const [draft, setDraft] = useDraft<Draft>(agent.id);
  const latest = untouched(agent);
  const shown = draft ?? latest;
  const { base, definition, version } = shown;
  const isChanged = !isSame(base, definition);
  const isBehind = version < agent.version;

  async function save() {
    const key = ['agents', agent.id];
    try {
      const saved = await client.agents.update(agent.id, {
        ...updateFor(base, definition),
        version,
      });
      queryClient.setQueryData(key, saved);
      setDraft(undefined);
      toast(saved.version === version ? 'Saved' : `Saved as version ${saved.version}`);
    } catch (error) {
      if (statusOf(error) !== 409) throw error;
      // Reading the agent again shows the conflict, or that it was archived.
      queryClient.setQueryData(key, await client.agents.get(agent.id));
    }
  }

  if (agent.archived_at)
    return <CodeBlock code={toYaml(latest.definition)} language="yaml" lines={1000} />;
  return (
    <Editor
      writing={shown}
      onChange={(writing) => setDraft({ base, version, ...writing })}
      onDiscard={draft && (() => setDraft(undefined))}
      submit="Save"
      isBlocked={!isChanged || isBehind}
      onSubmit={save}
    >
      {isBehind && <Conflict draft={shown} latest={latest} onResolve={setDraft} />}
    </Editor>
  );
}
