import { createContext, useRef, useState, type ReactNode, type SubmitEvent } from 'react';
import { issuesOf, messageOf, type Issue } from '@/api/errors';
import { refreshAll } from '@/api/queries';
import { Button } from './button';
import { Notice } from './states';
import './form.css';

/** The values of a form. `field(name)` gives the properties that tie a field to one of them. */
export function useForm<T extends object>(initial: T) {
  const [values, setValues] = useState(initial);
  const set = (change: Partial<T>) => setValues((before) => ({ ...before, ...change }));

  const field = <K extends keyof T & string>(name: K) => ({
    name,
    value: values[name],
    onChange: (value: T[K]) => setValues((before) => ({ ...before, [name]: value })),
  });

  return { values, set, field };
}

/** Whether the form is being sent, and the faults that its fields show. */
export const FormState = createContext({ busy: false, issues: [] as Issue[] });

interface FormProps {
  /** If it throws, each issue is shown at the field that its path names, and the rest at the top. */
  onSubmit: () => Promise<unknown>;
  children: ReactNode;
}

export function Form({ onSubmit, children }: FormProps) {
  const form = useRef<HTMLFormElement>(null);
  const [busy, setBusy] = useState(false);
  const [issues, setIssues] = useState<Issue[]>([]);
  const [problem, setProblem] = useState('');

  const fieldOf = ({ path }: Issue) =>
    form.current?.querySelector(`[data-field="${CSS.escape(path)}"]`);

  function show(error: unknown) {
    const all = issuesOf(error);
    const homeless = all.filter((issue) => !fieldOf(issue)).map(({ message }) => message);
    setIssues(all);
    setProblem(all.length ? homeless.join(' ') : messageOf(error));
    all.map(fieldOf).find(Boolean)?.querySelector<HTMLElement>('.input')?.focus();
  }

  async function submit(event: SubmitEvent) {
    event.preventDefault();
    event.stopPropagation(); // to a form around the dialog that this one is in
    if (busy) return;
    setBusy(true);
    setIssues([]);
    setProblem('');
    try {
      await onSubmit();
      refreshAll();
    } catch (error) {
      show(error);
    }
    setBusy(false);
  }

  return (
    <form ref={form} className="stack" onSubmit={(event) => void submit(event)} noValidate>
      {problem && <Notice tone="danger">{problem}</Notice>}
      <FormState value={{ busy, issues }}>{children}</FormState>
    </form>
  );
}

interface FormActionsProps {
  submit: string;
  danger?: boolean;
  disabled?: boolean;
  /** Other buttons, before the one that submits. */
  children?: ReactNode;
}

export function FormActions({ submit, danger, disabled, children }: FormActionsProps) {
  return (
    <div className="form-actions">
      {children}
      <FormState.Consumer>
        {({ busy }) => (
          <Button
            type="submit"
            variant={danger ? 'danger' : 'primary'}
            busy={busy}
            disabled={disabled}
          >
            {submit}
          </Button>
        )}
      </FormState.Consumer>
    </div>
  );
}
