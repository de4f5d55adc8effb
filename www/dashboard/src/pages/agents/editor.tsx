// Two views of one definition.
import { CircleAlert, CircleCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { lazy } from '@/app/lazy';
import { useSearchParam } from '@/lib/use-search-param';
import { Button } from '@/ui/button';
import { Form, FormActions, FormState } from '@/ui/form';
import { Section } from '@/ui/page';
import { Segmented } from '@/ui/tabs';
import type { Definition } from './definition';
import { DefinitionForm } from './definition-form';
import { Policies } from './policies';
import { useValidation } from './use-validation';
import './agents.css';

const YamlEditor = lazy(() => import('./yaml-editor'));

export interface Writing {
  /** The last one that could be read. */
  definition: Definition;
  /** The YAML as it was typed, unless the form has been used since, and why it cannot be read. */
  yaml?: string;
  problem?: string;
}

interface EditorProps {
  writing: Writing;
  onChange: (writing: Writing) => void;
  onDiscard?: () => void;
  submit: string;
  isUnchanged?: boolean;
  /** Why it cannot be saved, however valid it is. */
  obstacle?: string;
  onSubmit: () => Promise<unknown>;
  /** Shown above the fields. */
  children?: ReactNode;
}

const MODES = [
  { value: 'form', label: 'Form' },
  { value: 'yaml', label: 'YAML' },
];

function Verdict({ problems }: { problems?: string[] }) {
  const isValid = !problems?.length;
  return (
    <p className="agent-verdict" role="status" data-tone={isValid ? 'success' : 'danger'}>
      {problems && (isValid ? <CircleCheck aria-hidden /> : <CircleAlert aria-hidden />)}
      {problems && (problems.join(' ') || 'Valid')}
    </p>
  );
}

export function Editor(props: EditorProps) {
  const { writing, onChange, onDiscard, submit, isUnchanged, obstacle, onSubmit, children } = props;
  const { definition, problem } = writing;
  const [wantedMode, setMode] = useSearchParam('as', 'form');
  const validation = useValidation(definition);
  // The form would show an older definition than the text, and an edit there would lose the text.
  const mode = problem ? 'yaml' : wantedMode;
  const problems = problem ? [problem] : validation?.errors.map(({ message }) => message);

  function changeYaml(typed: Writing) {
    if (wantedMode !== 'yaml') setMode('yaml');
    onChange(typed);
  }

  return (
    <Form onSubmit={onSubmit}>
      {children}
      <div className="row">
        <Segmented label="Editor" options={MODES} value={mode} onChange={setMode} />
        {problem && <span className="muted">The form needs YAML that can be read.</span>}
      </div>
      {mode === 'yaml' ? (
        <>
          <YamlEditor writing={writing} invalid={Boolean(problems?.length)} onChange={changeYaml} />
          {validation?.valid && (
            <Section title="Effective policies">
              <Policies tools={validation.tools} />
            </Section>
          )}
        </>
      ) : (
        <FormState value={{ issues: validation?.errors ?? [] }}>
          <DefinitionForm
            definition={definition}
            onChange={(next) => onChange({ definition: next })}
          />
        </FormState>
      )}
      <div className="agent-save">
        <Verdict problems={obstacle ? [obstacle] : problems} />
        <FormActions submit={submit} disabled={isUnchanged || Boolean(obstacle ?? problem)}>
          {onDiscard && <Button onClick={onDiscard}>Discard changes</Button>}
        </FormActions>
      </div>
    </Form>
  );
}
