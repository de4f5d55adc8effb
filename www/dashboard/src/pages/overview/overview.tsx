import { useRuntime } from '@/api/resources';
import { Page, Properties } from '@/ui/page';
import { Loaded } from '@/ui/states';

export default function Overview() {
  return (
    <Page title="Overview">
      <Loaded query={useRuntime()}>
        {({ version }) => <Properties items={{ Version: version }} />}
      </Loaded>
    </Page>
  );
}
