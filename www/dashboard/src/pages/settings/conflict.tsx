import { Button } from '@/ui/button';
import { Notice } from '@/ui/states';
import { Comparison } from './comparison';
import type { Draft } from './draft';

/** Shown when someone else saves a section that is being edited here. */
export function Conflict({ draft }: { draft: Draft }) {
  if (!draft.conflicts.length) return null;
  return (
    <>
      <Notice
        tone="warning"
        title="Someone else changed these settings"
        action={
          <>
            <Button size="small" onClick={draft.discard}>
              Discard mine
            </Button>
            <Button size="small" variant="primary" disabled={draft.isBroken} onClick={draft.rebase}>
              Keep my changes
            </Button>
          </>
        }
      >
        Your edit is still here. If you keep it, what you changed goes on top of theirs.
      </Notice>
      <Comparison
        label="Their changes"
        paths={draft.conflicts}
        versions={{ Before: draft.base, Theirs: draft.saved, Yours: draft.value }}
      />
    </>
  );
}
