import { Download, SearchX } from 'lucide-react';
import type { OpenApiDocument } from 'managed-agents/sdk';
import { useParams } from 'wouter';
import { client } from '@/api/client';
import { useLive } from '@/api/queries';
import { useSearchParam } from '@/lib/use-search-param';
import { Button, LinkButton } from '@/ui/button';
import { Card, Page, Section } from '@/ui/page';
import { Prose } from '@/ui/prose';
import { SearchInput } from '@/ui/search-input';
import { Empty, Loaded } from '@/ui/states';
import { Table, type Column } from '@/ui/table';
import { operationsOf, type Operation } from './openapi';
import { Method, OperationDetail } from './operation';
import './reference.css';

const LIST = { title: 'API reference', href: '/reference' };

const COLUMNS: Column<Operation>[] = [
  {
    header: 'Route',
    cell: ({ method, path }) => (
      <>
        <Method name={method} /> <code>{path}</code>
      </>
    ),
  },
  { header: 'What it does', wideOnly: true, cell: ({ summary }) => <Prose text={summary} /> },
];

function download(content: OpenApiDocument) {
  const file = new Blob([JSON.stringify(content, null, 2)], { type: 'application/json' });
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement('a'), { href, download: 'openapi.json' }).click();
  URL.revokeObjectURL(href);
}

const useDocument = () =>
  useLive({ key: ['openapi'], on: [], fetch: () => client.runtime.openapi() });

function Routes({ document, search }: { document: OpenApiDocument; search: string }) {
  const words = search.toLowerCase().split(/\s+/);
  const found = operationsOf(document).filter(({ method, path, summary }) =>
    words.every((word) => `${method} ${path} ${summary}`.toLowerCase().includes(word)),
  );
  if (!found.length) return <Empty icon={SearchX} title="No route matches" />;

  return document.tags.map(({ name, description }) => {
    const rows = found.filter(({ tags }) => tags.includes(name));
    return (
      rows.length > 0 && (
        <Section key={name} title={name} description={description}>
          <Card>
            <Table
              label={name}
              columns={COLUMNS}
              rows={rows}
              rowKey={(row) => row.operationId}
              href={(row) => `${LIST.href}/${row.operationId}`}
            />
          </Card>
        </Section>
      )
    );
  });
}

function Index() {
  const [search, setSearch] = useSearchParam('q', '');
  const query = useDocument();

  return (
    <Page
      title={LIST.title}
      toolbar={<SearchInput label="Search routes" value={search} onChange={setSearch} />}
      actions={
        <Button
          icon={Download}
          disabled={!query.data}
          onClick={() => query.data && download(query.data)}
        >
          openapi.json
        </Button>
      }
    >
      <Loaded query={query}>{(document) => <Routes document={document} search={search} />}</Loaded>
    </Page>
  );
}

function Detail({ id }: { id: string }) {
  const query = useDocument();
  const operation =
    query.data && operationsOf(query.data).find(({ operationId }) => operationId === id);

  return (
    <Page
      title={operation ? `${operation.method} ${operation.path}` : id}
      parent={LIST}
      layout="narrow"
    >
      <Loaded query={query}>
        {(document) =>
          operation ? (
            <OperationDetail document={document} operation={operation} />
          ) : (
            <Empty
              icon={SearchX}
              title="There is no such route"
              action={<LinkButton href={LIST.href}>See all routes</LinkButton>}
            />
          )
        }
      </Loaded>
    </Page>
  );
}

export default function Reference() {
  const { operation } = useParams<{ operation?: string }>();
  return operation ? <Detail id={operation} /> : <Index />;
}
