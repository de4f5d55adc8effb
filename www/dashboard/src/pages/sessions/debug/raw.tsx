import { Download } from 'lucide-react';
import { Json } from '@/content/code-block';
import { plural } from '@/lib/format';
import { Button } from '@/ui/button';
import { Section } from '@/ui/page';
import type { PanelProps } from './view';

function download(name: string, lines: string[]) {
  const href = URL.createObjectURL(new Blob(lines, { type: 'application/jsonl' }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

export function Raw({ session, log: { events, loaded } }: PanelProps) {
  const save = () =>
    download(
      `${session.id}.jsonl`,
      events.map((event) => `${JSON.stringify(event)}\n`),
    );
  return (
    <div className="debug-panel" data-padded tabIndex={0}>
      <Section
        title="The session, as the API returns it"
        actions={
          <Button icon={Download} busy={loaded !== 'all'} onClick={save}>
            {plural(events.length, 'event')}
          </Button>
        }
      >
        <Json value={session} lines={400} />
      </Section>
    </div>
  );
}
