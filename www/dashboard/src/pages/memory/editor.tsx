import { applyPatch, structuredPatch } from 'diff';
import type { MemoryVersion } from 'managed-agents/sdk';
import { useLocation } from 'wouter';
import { refreshAll } from '@/api/queries';
import { CodeEditor } from '@/content/code-editor';
import { Diff } from '@/content/diff';
import { useDraft } from '@/lib/use-draft';
import { Button } from '@/ui/button';
import { TextField } from '@/ui/fields';
import { Form, FormActions } from '@/ui/form';
import { Notice } from '@/ui/states';
import { toast } from '@/ui/toast';
import { memoryHref } from './queries';
import { languageOf, saveOver } from './save';

const MERGE_PATIENCE_MS = 200;

interface Draft {
  /** The content that the edit began from. */
  base: string;
  content: string;
  /** Set once it has been edited, so that someone else's rename is not undone. */
  path?: string;
}

/** Both edits in one text, unless they touch the same lines. */
function merged({ base, content }: Draft, theirs: string) {
  const mine = structuredPatch('', '', base, content, '', '', {
    context: 1,
    timeout: MERGE_PATIENCE_MS,
  });
  return mine ? applyPatch(theirs, mine) : false;
}

function Conflict({
  draft,
  theirs,
  onResolve,
}: {
  draft: Draft;
  theirs: string;
  onResolve: (draft?: Draft) => void;
}) {
  const both = merged(draft, theirs);
  const keep = (content: string) => onResolve({ ...draft, base: theirs, content });
  return (
    <>
      <Notice tone="warning" title="Someone else changed this memory">
        Your edit is still here. Below is what they changed.
      </Notice>
      <Diff before={draft.base} after={theirs} />
      <div className="row memory-choices">
        {both !== false && (
          <Button variant="primary" onClick={() => keep(both)}>
            Merge both
          </Button>
        )}
        <Button onClick={() => keep(draft.content)}>Keep mine</Button>
        <Button onClick={() => onResolve()}>Take theirs</Button>
      </div>
    </>
  );
}

/** `lastPath` stands in for that of a memory that is gone. */
export function Editor({ latest, lastPath }: { latest: MemoryVersion; lastPath: string }) {
  const [, navigate] = useLocation();
  const [draft, setDraft, newestDraft] = useDraft<Draft>(latest.memory_id);
  const stored = latest.content;
  const shown: Draft = draft ?? { base: stored ?? '', content: stored ?? '' };
  const path = shown.path ?? lastPath;
  const isStale = stored !== null && stored !== shown.base && stored !== shown.content;

  // A text area knows only one kind of line ending.
  const withOwnEndings = (text: string) =>
    shown.base.includes('\r\n') ? text.replaceAll('\n', '\r\n') : text;

  async function save() {
    const { id } = await saveOver(latest, path, shown.content).finally(refreshAll);
    const newest = newestDraft();
    // What was typed while it was being saved stays.
    setDraft(newest && newest !== shown ? { ...newest, base: shown.content } : undefined);
    toast('Saved');
    if (id !== latest.memory_id) navigate(memoryHref(latest.memory_store_id, id));
  }

  if (stored === null && !draft)
    return <Notice title="This memory was deleted">Its history can bring it back.</Notice>;
  return (
    <Form onSubmit={save}>
      {isStale && <Conflict draft={shown} theirs={stored} onResolve={setDraft} />}
      {stored === null && (
        <Notice tone="warning" title="Someone else deleted this memory">
          Saving creates it again.
        </Notice>
      )}
      <TextField
        name="path"
        label="Path"
        mono
        value={path}
        onChange={(value) => setDraft({ ...shown, path: value })}
      />
      <CodeEditor
        label="Content"
        rows={14}
        language={languageOf(path)}
        value={shown.content.replaceAll('\r\n', '\n')}
        onChange={(text) => setDraft({ ...shown, content: withOwnEndings(text) })}
      />
      <FormActions submit="Save" disabled={!draft || isStale}>
        {draft && <Button onClick={() => setDraft(undefined)}>Discard</Button>}
      </FormActions>
    </Form>
  );
}
