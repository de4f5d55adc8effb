import { useMutation } from '@tanstack/react-query';
import { ArrowUp, CircleStop, Paperclip } from 'lucide-react';
import { type SubmitEvent, useRef } from 'react';
import { client } from '@/api/client';
import { messageOf } from '@/api/errors';
import { useAction } from '@/api/queries';
import { useDraft } from '@/lib/use-draft';
import { useShortcut } from '@/lib/use-shortcut';
import { Button, IconButton } from '@/ui/button';
import { PickButton } from '@/ui/drop-zone';
import { Notice } from '@/ui/states';
import { AttachmentList, contentOf, useAttachments, type Ready } from '../../files/attachments';
import type { Activity } from '../log/fold';
import { submitOnEnter } from './submit-on-enter';
import './composer.css';

interface ComposerProps {
  sessionId: string;
  agentName: string;
  activity: Activity;
  onSent: () => void;
}

interface Message {
  text: string;
  files: Ready[];
  idempotencyKey: string;
}

const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join('-');

const isSame = (one: Message, other: Omit<Message, 'idempotencyKey'>) =>
  JSON.stringify([one.text, one.files]) === JSON.stringify([other.text, other.files]);

export function Composer({ sessionId, agentName, activity, onSent }: ComposerProps) {
  const [draft = '', setDraft, readDraft] = useDraft<string>(sessionId);
  const textarea = useRef<HTMLTextAreaElement>(null);
  const attachments = useAttachments(sessionId);
  const interrupt = useAction(() => client.sessions.interrupt(sessionId));
  const send = useMutation({
    mutationFn: ({ text, files, idempotencyKey }: Message) =>
      client.sessions.sendMessage(sessionId, contentOf(text, files), { idempotencyKey }),
    // The text stays until the server has it. What was typed meanwhile stays longer.
    onSuccess(_, { text, files }) {
      attachments.remove(files);
      const now = readDraft();
      if (now?.startsWith(text)) setDraft(now.slice(text.length));
      onSent();
    },
  });
  const isInTurn = activity !== 'idle';
  const files = attachments.ready;
  const canSend = (draft.trim() !== '' || files.length > 0) && !attachments.isUploading;
  useShortcut('r', () => textarea.current?.focus());

  function submit(event: SubmitEvent) {
    event.preventDefault();
    if (!canSend || send.isPending) return;
    // It may be only the answer that was lost, so a repeat carries the same key.
    const isRepeat = send.isError && isSame(send.variables, { text: draft, files });
    send.mutate(isRepeat ? send.variables : { text: draft, files, idempotencyKey: newKey() });
  }

  return (
    <>
      {send.isError && (
        <Notice tone="danger" title="The message was not sent">
          {messageOf(send.error)}
        </Notice>
      )}
      <form className="input composer" onSubmit={submit}>
        <AttachmentList attachments={attachments} />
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
          <PickButton
            className="composer-attach"
            variant="ghost"
            size="small"
            icon={Paperclip}
            aria-label="Attach files"
            title="Attach files"
            data-square
            onFiles={attachments.add}
          />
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
            disabled={!canSend}
          />
        </div>
      </form>
    </>
  );
}
