import { RotateCw } from 'lucide-react';
import type { Settings } from 'managed-agents/sdk';
import { Redirect, useLocation, useParams } from 'wouter';
import { useSettings } from '@/api/resources';
import { lazy } from '@/app/lazy';
import { Button } from '@/ui/button';
import { Page, Section } from '@/ui/page';
import { Loaded, Notice } from '@/ui/states';
import { Tabs } from '@/ui/tabs';
import { confirmRestart } from '../runner/restart';
import { Comparison } from './comparison';
import { pathsOf } from './document';
import { sectionOf } from './draft';
import { Editor } from './editor';
import { SECTIONS } from './sections';

const StorageConnections = lazy(() => import('./storage-connections'));

const RestartRequired = () => (
  <Notice
    tone="warning"
    title="Restart required"
    action={
      <Button size="small" icon={RotateCw} onClick={confirmRestart}>
        Restart now
      </Button>
    }
  >
    Sessions use the effective values until the server restarts.
  </Notice>
);

function SavedAndEffective({ name, settings }: { name: string; settings: Settings }) {
  const { revision, effective_revision } = settings;
  const saved = sectionOf(settings.saved_config, name);
  const effective = sectionOf(settings.effective_config, name);
  const description =
    revision === effective_revision
      ? `Revision ${revision} is saved and in effect. A change applies from the next turn.`
      : `Revision ${revision} is saved, and revision ${effective_revision} is in effect.`;

  return (
    <Section title="Saved and effective" description={description}>
      <Comparison
        label="Saved and effective values"
        paths={pathsOf(saved, effective)}
        versions={{ Saved: saved, Effective: effective }}
      />
    </Section>
  );
}

export default function SettingsPage() {
  const [, navigate] = useLocation();
  const params = useParams<{ section?: string }>();
  const query = useSettings();
  const section = SECTIONS.find(({ value }) => value === params.section);
  if (!section) return <Redirect to="/settings/models" replace />;

  return (
    <Page
      title="Settings"
      layout="narrow"
      toolbar={
        <Tabs
          label="Sections"
          options={SECTIONS}
          value={section.value}
          onChange={(value) => navigate(`/settings/${value}`)}
        />
      }
    >
      <Loaded query={query}>
        {(settings) => (
          <>
            {settings.restart_required && <RestartRequired />}
            <Editor key={section.name} section={section} settings={settings} />
            {section.name === 'storage' && <StorageConnections />}
            <SavedAndEffective name={section.name} settings={settings} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
