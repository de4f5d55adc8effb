import { useMutation } from '@tanstack/react-query';
import { ArrowUp, CircleStop } from 'lucide-react';
import { type SubmitEvent, useRef } from 'react';
import { client } from '@/api/client';
import { messageOf } from '@/api/errors';
import { useAction } from '@/api/queries';
import { useDraft } from '@/lib/use-draft';
import { useShortcut } from '@/lib/use-shortcut';
import { Button, IconButton } from '@/ui/button';
import { Notice } from '@/ui/states';
import type { Activity } from '../log/fold';
import { submitOnEnter } from './submit-on-enter';
import './composer.css';

interface ComposerProps {
  sessionId: string;
  agentName: string;
  activity: Activity;
  onSent: () => void;
}

const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join('-');

export function Composer({ sessionId, agentName, activity, onSent }: ComposerProps) {
  const [draft = '', setDraft, readDraft] = useDraft<string>(sessionId);
  const textarea = useRef<HTMLTextAreaElement>(null);
  const interrupt = useAction(() => client.sessions.interrupt(sessionId));
  const send = useMutation({
    mutationFn: ({ text, idempotencyKey }: { text: string; idempotencyKey: string }) =>
      client.sessions.sendMessage(sessionId, text, { idempotencyKey }),
    // The text stays until the server has it. What was typed meanwhile stays longer.
    onSuccess(_, { text }) {
      const now = readDraft();
      if (now?.startsWith(text)) setDraft(now.slice(text.length));
      onSent();
    },
  });
  const isInTurn = activity !== 'idle';
  useShortcut('r', () => textarea.current?.focus());

  function submit(event: SubmitEvent) {
    event.preventDefault();
    if (!draft.trim() || send.isPending) return;
    // It may be only the answer that was lost, so a repeat carries the same key.
    const isRepeat = send.isError && send.variables.text === draft;
    send.mutate(isRepeat ? send.variables : { text: draft, idempotencyKey: newKey() });
  }

  return (
    <>
      {send.isError && (
        <Notice tone="danger" title="The message was not sent">
          {messageOf(send.error)}
        </Notice>
      )}
      <form className="input composer" onSubmit={submit}>
        <textarea
          ref={textarea}
          aria-label="Message"
          placeholder={isInTurn ? 'Queue a message for the next step…' : `Message ${agentName}…`}
          rows={2}
          autoFocus={matchMedia('(hover: hover)').matches}
          value={draft}
          onChange={(event) => setDraft(event.target.value)}
          onKeyDown={submitOnEnter}
        />
        <div className="row">
          <span className="composer-hint wide-only">
            <kbd>Enter</kbd> sends <kbd>Shift</kbd>
            <kbd>Enter</kbd> makes a new line
          </span>
          {isInTurn && (
            <Button
              size="small"
              icon={CircleStop}
              busy={interrupt.isPending}
              onClick={() => interrupt.mutate()}
            >
              Interrupt
            </Button>
          )}
          <IconButton
            type="submit"
            label="Send"
            variant="primary"
            size="small"
            icon={ArrowUp}
            busy={send.isPending}
            disabled={!draft.trim()}
          />
        </div>
      </form>
    </>
  );
}
