import { Diff } from '@/content/diff';
import { Button } from '@/ui/button';
import { Notice } from '@/ui/states';
import { clashes, rebase } from './definition';
import type { Draft } from './revision';
import { toYaml } from './yaml';

interface ConflictProps {
  draft: Draft;
  latest: Draft;
  onResolve: (draft: Draft | undefined) => void;
}

/** What someone else has saved since the draft began, and what to do about it. */
export default function Conflict({ draft, latest, onResolve }: ConflictProps) {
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
