// The three answers to a call that need more than a click.
import { type ReactNode, useState } from 'react';
import { client } from '@/api/client';
import { CodeEditor } from '@/content/code-editor';
import { parseObject } from '@/lib/parse';
import { Button } from '@/ui/button';
import { SwitchField, TextField } from '@/ui/fields';
import { Form, FormActions, useForm } from '@/ui/form';
import { languageOf } from './arguments';
import type { CallRequest } from './describe';

export interface AnswerProps {
  sessionId: string;
  call: CallRequest & { id: string };
  /** Comes before the answer is sent, since the call may be gone before its reply. */
  onAnswering?: () => void;
  onCancel?: () => void;
}

interface AnswerFormProps extends Pick<AnswerProps, 'onAnswering' | 'onCancel'> {
  submit: string;
  danger?: boolean;
  send: () => Promise<unknown>;
  children: ReactNode;
}

/** Escape cancels it, and Ctrl or ⌘ with Enter sends it. */
function AnswerForm({ submit, danger, send, onAnswering, onCancel, children }: AnswerFormProps) {
  async function answer() {
    onAnswering?.();
    await send();
  }

  return (
    <div
      onKeyDown={({ key, ctrlKey, metaKey, currentTarget }) => {
        if (key === 'Escape') onCancel?.();
        if (key === 'Enter' && (ctrlKey || metaKey))
          currentTarget.querySelector('form')?.requestSubmit();
      }}
    >
      <Form onSubmit={answer}>
        {children}
        <FormActions submit={submit} danger={danger}>
          {onCancel && <Button onClick={onCancel}>Cancel</Button>}
        </FormActions>
      </Form>
    </div>
  );
}

export function DenyForm({ sessionId, call, ...form }: AnswerProps) {
  const { values, field } = useForm({ reason: '' });
  const send = () =>
    client.sessions.denyTool(sessionId, call.id, values.reason.trim() || undefined);
  return (
    <AnswerForm submit="Deny" danger send={send} {...form}>
      <TextField
        label="Reason"
        placeholder="Optional. The model reads it."
        autoFocus
        {...field('reason')}
      />
    </AnswerForm>
  );
}

/** A built-in tool's texts are edited as they are, and a custom tool's arguments as JSON. */
export function EditForm({ sessionId, call, ...form }: AnswerProps) {
  const [input, setInput] = useState(call.input);
  const [json, setJson] = useState(() => JSON.stringify(call.input, null, 2));
  const texts = Object.entries(input).filter(([, value]) => typeof value === 'string');
  const isJson = call.isCustom || !texts.length;

  function send() {
    const edited = isJson ? parseObject('arguments', json) : input;
    const isChanged = JSON.stringify(edited) !== JSON.stringify(call.input);
    return client.sessions.approveTool(sessionId, call.id, isChanged ? edited : undefined);
  }

  return (
    <AnswerForm submit="Approve with changes" send={send} {...form}>
      {isJson ? (
        <CodeEditor label="Arguments" language="json" autoFocus value={json} onChange={setJson} />
      ) : (
        texts.map(([name, value], index) => (
          <div key={name} className="field">
            <code className="muted">{name}</code>
            <CodeEditor
              label={name}
              language={languageOf(call, name)}
              rows={1}
              autoFocus={index === 0}
              value={value as string}
              onChange={(text) => setInput({ ...input, [name]: text })}
            />
          </div>
        ))
      )}
    </AnswerForm>
  );
}

export function ResultForm({ sessionId, call, ...form }: AnswerProps) {
  const { values, field } = useForm({ result: '', isError: false });
  const { result, isError } = values;
  const content = result ? [{ type: 'text', text: result } as const] : [];
  const send = () => client.sessions.customToolResult(sessionId, call.id, content, { isError });
  return (
    <AnswerForm submit="Send result" send={send} {...form}>
      <TextField label="Result" rows={3} mono autoFocus {...field('result')} />
      <SwitchField label="Report it as an error" {...field('isError')} />
    </AnswerForm>
  );
}
