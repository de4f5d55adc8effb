import { Field as Base } from '@base-ui/react/field';
import { Switch } from '@base-ui/react/switch';
import { use, type ReactNode } from 'react';
import { FormState } from './form';
import { Select, type SelectProps } from './select';
import './input.css';

export interface FieldProps {
  /** The path by which the server's errors name it. */
  name: string;
  label: string;
  hint?: ReactNode;
}

/** A label, a hint and an error around a control. */
export function Field({ name, label, hint, children }: FieldProps & { children: ReactNode }) {
  const issue = use(FormState).issues.find(({ path }) => path === name);
  return (
    <Base.Root className="field" name={name} data-field={name} invalid={Boolean(issue)}>
      <Base.Label className="field-label">{label}</Base.Label>
      {children}
      {issue && (
        <Base.Error className="field-error" role="alert" match>
          {issue.message.startsWith(`${name} `)
            ? label + issue.message.slice(name.length)
            : issue.message}
        </Base.Error>
      )}
      {hint && <Base.Description className="field-hint">{hint}</Base.Description>}
    </Base.Root>
  );
}

/** Fields side by side, where there is room. */
export const FieldRow = ({ children }: { children: ReactNode }) => (
  <div className="field-row">{children}</div>
);

interface TextFieldProps extends FieldProps {
  value: string;
  onChange: (value: string) => void;
  placeholder?: string;
  type?: 'text' | 'password' | 'url';
  inputMode?: 'numeric' | 'decimal';
  /** Makes it a text area. */
  rows?: number;
  /** The id of a datalist of suggestions. */
  list?: string;
  mono?: boolean;
  autoFocus?: boolean;
  disabled?: boolean;
}

export function TextField({ name, label, hint, onChange, rows, mono, ...input }: TextFieldProps) {
  return (
    <Field name={name} label={label} hint={hint}>
      <Base.Control
        {...input}
        className={mono ? 'input mono' : 'input'}
        render={rows ? <textarea rows={rows} /> : undefined}
        autoComplete="off"
        spellCheck={Boolean(rows) && !mono}
        onValueChange={(value) => onChange(value)}
      />
    </Field>
  );
}

export function SelectField<T extends string>({
  name,
  label,
  hint,
  ...select
}: FieldProps & SelectProps<T>) {
  return (
    <Field name={name} label={label} hint={hint}>
      <Select {...select} />
    </Field>
  );
}

interface SwitchFieldProps extends FieldProps {
  value: boolean;
  onChange: (value: boolean) => void;
  disabled?: boolean;
}

export function SwitchField({ value, onChange, disabled, ...field }: SwitchFieldProps) {
  return (
    <Field {...field}>
      <Switch.Root
        className="switch"
        checked={value}
        disabled={disabled}
        onCheckedChange={(checked) => onChange(checked)}
      >
        <Switch.Thumb />
      </Switch.Root>
    </Field>
  );
}
