import type { Environment } from 'managed-agents/sdk';
import { client } from '@/api/client';
import { usePaged } from '@/api/queries';
import { CreateButton } from '@/ui/create-button';
import { Page } from '@/ui/page';
import { PagedTable, type Column } from '@/ui/table';
import { Time } from '@/ui/time';
import { backendOf, BACKENDS } from './backends';
import { EnvironmentDialog } from './environment-dialog';

const COLUMNS: Column<Environment>[] = [
  { header: 'Name', cell: ({ name }) => name },
  { header: 'Description', wideOnly: true, cell: ({ description }) => description },
  { header: 'Backend', width: 140, cell: (environment) => BACKENDS[backendOf(environment)] },
  {
    header: 'Updated',
    width: 96,
    align: 'end',
    wideOnly: true,
    cell: ({ updated_at }) => <Time value={updated_at} />,
  },
];

export default function Environments() {
  const environments = usePaged({
    key: ['environments', 'list'],
    on: ['environment'],
    fetch: (paging) => client.environments.list(paging),
  });

  return (
    <Page
      title="Environments"
      layout="flush"
      actions={<CreateButton dialog={EnvironmentDialog}>New environment</CreateButton>}
    >
      <PagedTable
        label="Environments"
        query={environments}
        columns={COLUMNS}
        href={({ id }) => `/environments/${id}`}
      />
    </Page>
  );
}
