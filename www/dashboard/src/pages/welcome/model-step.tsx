import type { CheckReport, Settings } from 'managed-agents/sdk';
import { useState } from 'react';
import { client } from '@/api/client';
import { CheckResult } from '@/ui/check-result';
import { Form, FormActions } from '@/ui/form';
import { Notice } from '@/ui/states';
import { Conflict } from '../settings/conflict';
import { ConnectionFields } from '../settings/connection-fields';
import { useDraft } from '../settings/draft';

interface Props {
  settings: Settings;
  /** Whether config.yaml, the environment or an earlier visit has named a model. */
  isConfigured: boolean;
  onDone: () => void;
}

export function ModelStep({ settings, isConfigured, onDone }: Props) {
  const draft = useDraft('model', settings);
  const [failure, setFailure] = useState<CheckReport>();

  async function testAndSave() {
    setFailure(undefined);
    const report = await client.settings.test({ area: 'model', config: draft.checked() });
    if (!report.ok) setFailure(report);
    // What is unchanged is not saved, since config.yaml no longer counts after a save.
    else if (!draft.isDirty || (await draft.save())) onDone();
  }

  return (
    <Form onSubmit={testAndSave}>
      {isConfigured && !draft.isDirty && (
        <Notice tone="accent">The server already has this connection. Test it to go on.</Notice>
      )}
      <Conflict draft={draft} />
      <ConnectionFields draft={draft} settings={settings} />
      {failure && <CheckResult report={failure} />}
      <FormActions submit="Test and continue">
        <p className="field-hint">The test asks for a few tokens.</p>
      </FormActions>
    </Form>
  );
}
