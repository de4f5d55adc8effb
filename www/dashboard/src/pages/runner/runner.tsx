import { Pause, Play, RotateCw, SlidersHorizontal } from 'lucide-react';
import { useLocation } from 'wouter';
import { client } from '@/api/client';
import { useAction } from '@/api/queries';
import { useRunner } from '@/api/resources';
import { Button } from '@/ui/button';
import { ActionMenu } from '@/ui/menu';
import { Page } from '@/ui/page';
import { Loaded } from '@/ui/states';
import { confirmRestart } from './restart';
import { Runs } from './runs';
import { Sandboxes } from './sandboxes';
import { RunnerNotice, RunnerStats, RunnerStatus } from './status';

export default function RunnerPage() {
  const [, navigate] = useLocation();
  const query = useRunner();
  const isHeld = query.data?.status === 'draining' || query.data?.status === 'drained';
  const toggle = useAction(() => (isHeld ? client.runner.resume() : client.runner.drain()));

  return (
    <Page
      title="Runner"
      status={
        query.data && (
          <span className="muted">
            <RunnerStatus runner={query.data} />
          </span>
        )
      }
      actions={
        <>
          <Button
            variant={isHeld ? 'primary' : 'secondary'}
            icon={isHeld ? Play : Pause}
            disabled={!query.data}
            busy={toggle.isPending}
            onClick={() => toggle.mutate()}
          >
            {isHeld ? 'Resume' : 'Drain'}
          </Button>
          <ActionMenu
            label="More actions"
            actions={[
              {
                label: 'Change limits',
                icon: SlidersHorizontal,
                run: () => navigate('/settings/loop-engine'),
              },
              { label: 'Restart the server', icon: RotateCw, run: confirmRestart },
            ]}
          />
        </>
      }
    >
      <Loaded query={query}>
        {(runner) => (
          <>
            <RunnerNotice runner={runner} />
            <RunnerStats runner={runner} />
            <Runs />
            <Sandboxes />
          </>
        )}
      </Loaded>
    </Page>
  );
}
