import { Check, Pencil, Reply, X } from 'lucide-react';
import { useState } from 'react';
import { client } from '@/api/client';
import { useAction } from '@/api/queries';
import { useShortcut } from '@/lib/use-shortcut';
import { Button } from '@/ui/button';
import { type AnswerProps, DenyForm, EditForm, ResultForm } from './answer-forms';
import { Arguments } from './arguments';
import './calls.css';

const FORMS = { edit: EditForm, deny: DenyForm, result: ResultForm };
const FILE_LINES = 40;
/** More than a model can write, so that no padding pushes the end of a command out of sight. */
const ALL_LINES = 1_000_000;

interface DecisionProps extends AnswerProps {
  awaits: 'confirmation' | 'result';
  /** Whether single keys answer this call. */
  hasKeys?: boolean;
}

/** Goes under the title of a call that waits: its arguments, and the ways to answer it. */
export default function Decision({ awaits, hasKeys, onCancel, ...answer }: DecisionProps) {
  const { sessionId, call, onAnswering } = answer;
  const [mode, setMode] = useState<keyof typeof FORMS>();
  const approve = useAction(() => {
    onAnswering?.();
    return client.sessions.approveTool(sessionId, call.id);
  });
  const keyFor = (key: string, kind: typeof awaits) =>
    hasKeys && !mode && awaits === kind ? key : undefined;

  // A key that is held down must not approve one call after another.
  useShortcut(keyFor('a', 'confirmation'), ({ repeat }) => !repeat && approve.mutate());
  useShortcut(keyFor('e', 'confirmation'), () => setMode('edit'));
  useShortcut(keyFor('d', 'confirmation'), () => setMode('deny'));
  useShortcut(keyFor('r', 'result'), () => setMode('result'));

  function cancel() {
    setMode(undefined);
    onCancel?.();
  }

  const isFileText = call.name === 'write' && !call.isCustom;
  const AnswerForm = mode && FORMS[mode];
  return (
    <div className="decision">
      {mode !== 'edit' && (
        <Arguments call={call} isUnderTitle lines={isFileText ? FILE_LINES : ALL_LINES} />
      )}
      {AnswerForm && <AnswerForm {...answer} onCancel={cancel} />}
      {!mode && awaits === 'confirmation' && (
        <div className="decision-buttons">
          <Button
            variant="primary"
            icon={Check}
            busy={approve.isPending}
            // The second click of a double one lands on the call that took this one's place.
            onClick={({ detail }) => detail < 2 && approve.mutate()}
          >
            Approve
          </Button>
          <Button icon={Pencil} onClick={() => setMode('edit')}>
            Edit
          </Button>
          <Button icon={X} onClick={() => setMode('deny')}>
            Deny
          </Button>
        </div>
      )}
      {!mode && awaits === 'result' && (
        <div className="decision-buttons">
          <Button icon={Reply} onClick={() => setMode('result')}>
            Answer
          </Button>
          <span className="muted">The program that owns this tool usually does.</span>
        </div>
      )}
    </div>
  );
}
