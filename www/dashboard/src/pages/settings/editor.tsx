import type { CheckReport, Settings, SettingsConfig } from 'managed-agents/sdk';
import { useState } from 'react';
import { client } from '@/api/client';
import { CodeEditor } from '@/content/code-editor';
import { useSearchParam } from '@/lib/use-search-param';
import { Badge } from '@/ui/badge';
import { Button } from '@/ui/button';
import { CheckResult } from '@/ui/check-result';
import { Form, FormActions, FormButton } from '@/ui/form';
import { Card, Section } from '@/ui/page';
import { Tabs } from '@/ui/tabs';
import { toast } from '@/ui/toast';
import { Conflict } from './conflict';
import { withValue } from './document';
import { useDraft } from './draft';
import { SectionFields } from './section-fields';
import type { SettingsSection } from './sections';

const VIEWS = [
  { value: 'form', label: 'Form' },
  { value: 'json', label: 'JSON' },
] as const;

export function Editor({ section, settings }: { section: SettingsSection; settings: Settings }) {
  const draft = useDraft(section.name, settings);
  const [chosenView, setView] = useSearchParam<'form' | 'json'>('view', 'form');
  const [checked, setChecked] = useState<{ text: string; reports: CheckReport[] }>();
  // The form could only show an older value, and to edit that would lose what was typed.
  const view = draft.isBroken ? 'json' : chosenView;

  function changeView(next: typeof view) {
    if (draft.isBroken) toast('Correct the JSON first, or discard your changes.', 'danger');
    else setView(next);
  }

  async function check() {
    setChecked(undefined);
    const full_config = withValue(
      settings.saved_config,
      section.name,
      draft.checked(),
    ) as SettingsConfig;
    const reports = await Promise.all(
      section.areas.map((area) => client.settings.test({ area, full_config })),
    );
    setChecked({ text: draft.text, reports });
  }

  async function save() {
    if (await draft.save()) toast('Settings saved');
  }

  return (
    <Section
      title={section.label}
      description={section.description}
      actions={<Tabs label="View" options={VIEWS} value={view} onChange={changeView} />}
    >
      <Conflict draft={draft} />
      <Card padded>
        <Form onSubmit={save}>
          {view === 'json' ? (
            <CodeEditor
              label={`${section.label} as JSON`}
              language="json"
              rows={14}
              value={draft.text}
              onChange={draft.type}
              invalid={draft.isBroken}
            />
          ) : (
            <SectionFields draft={draft} settings={settings} />
          )}
          {checked?.text === draft.text &&
            checked.reports.map((report) => <CheckResult key={report.area} report={report} />)}
          <FormActions
            submit="Save settings"
            disabled={!draft.isDirty || draft.conflicts.length > 0}
          >
            <FormButton run={check}>Check configuration</FormButton>
            <span className="push">{draft.isDirty && <Badge tone="warning">Unsaved</Badge>}</span>
            {draft.isDirty && (
              <Button variant="ghost" onClick={draft.discard}>
                Discard
              </Button>
            )}
          </FormActions>
        </Form>
      </Card>
    </Section>
  );
}
