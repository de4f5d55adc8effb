import { Plus } from 'lucide-react';
import { Redirect } from 'wouter';
import { client } from '@/api/client';
import { useLive } from '@/api/queries';
import { LinkButton } from '@/ui/button';
import { Page } from '@/ui/page';
import { Loaded } from '@/ui/states';
import { wasSetupSkipped } from '../welcome/skip';
import { Activity } from './activity';
import { Running, Waiting } from './in-progress';
import { Problems, RuntimeFacts, RuntimeStats } from './runtime';
import './overview.css';

export default function Overview() {
  const latest = useLive({
    key: ['sessions', 'latest'],
    on: ['session'],
    fetch: () => client.sessions.list({ limit: 1, include_archived: true }),
  });

  if (latest.data?.data.length === 0 && !latest.isFetching && !wasSetupSkipped())
    return <Redirect to="/welcome" replace />;
  return (
    <Page
      title="Overview"
      actions={
        <LinkButton href="/sessions/new" variant="primary" icon={Plus} shortcut="c">
          New session
        </LinkButton>
      }
    >
      <Loaded query={latest}>
        {() => (
          <>
            <Problems />
            <RuntimeStats />
            <div className="overview-pair">
              <Waiting />
              <Running />
            </div>
            <Activity />
            <RuntimeFacts />
          </>
        )}
      </Loaded>
    </Page>
  );
}
