import {
  createContext,
  use,
  useEffect,
  useRef,
  useState,
  type ReactNode,
  type SubmitEvent,
} from 'react';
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

type Task = () => Promise<unknown>;

interface State {
  /** What it is doing: `submit`, or the title of a FormButton. */
  busy?: string;
  issues: Issue[];
  attempt?: (name: string, task: Task) => Promise<void>;
}

export const FormState = createContext<State>({ issues: [] });

interface FormProps {
  /** If it throws, each issue is shown at the field that its path names, and the rest at the top. */
  onSubmit: Task;
  children: ReactNode;
}

export function Form({ onSubmit, children }: FormProps) {
  const form = useRef<HTMLFormElement>(null);
  const [busy, setBusy] = useState<string>();
  const [issues, setIssues] = useState<Issue[]>([]);
  const [problem, setProblem] = useState('');

  // The button may be far below the top of a long form.
  useEffect(() => {
    if (problem) form.current?.firstElementChild?.scrollIntoView({ block: 'nearest' });
  }, [problem]);

  const fieldOf = ({ path }: Issue) =>
    form.current?.querySelector(`[data-field="${CSS.escape(path)}"]`);

  function show(error: unknown) {
    const all = issuesOf(error);
    const homeless = all.filter((issue) => !fieldOf(issue)).map(({ message }) => message);
    setIssues(all);
    setProblem(all.length ? homeless.join(' ') : messageOf(error));
    all.map(fieldOf).find(Boolean)?.querySelector<HTMLElement>('.input')?.focus();
  }

  async function attempt(name: string, task: Task) {
    if (busy) return;
    setBusy(name);
    setIssues([]);
    setProblem('');
    try {
      await task();
    } catch (error) {
      show(error);
    }
    setBusy(undefined);
  }

  function submit(event: SubmitEvent) {
    event.preventDefault();
    event.stopPropagation(); // to a form around the dialog that this one is in
    void attempt('submit', () => onSubmit().then(refreshAll));
  }

  return (
    <form ref={form} className="stack" onSubmit={submit} noValidate>
      {problem && <Notice tone="danger">{problem}</Notice>}
      <FormState value={{ busy, issues, attempt }}>{children}</FormState>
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
  const { busy } = use(FormState);
  return (
    <div className="form-actions">
      {children}
      <Button
        type="submit"
        variant={danger ? 'danger' : 'primary'}
        busy={busy === 'submit'}
        disabled={disabled}
      >
        {submit}
      </Button>
    </div>
  );
}

/** A second thing to do with a form's values. Its errors are shown as those of submitting are. */
export function FormButton({ run, children }: { run: Task; children: string }) {
  const { busy, attempt } = use(FormState);
  return (
    <Button busy={busy === children} onClick={() => void attempt?.(children, run)}>
      {children}
    </Button>
  );
}
