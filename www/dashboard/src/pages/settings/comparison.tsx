import { Card } from '@/ui/page';
import { Table } from '@/ui/table';
import { valueAt, type Tree } from './document';

interface ComparisonProps {
  label: string;
  paths: string[];
  /** By the heading of its column. */
  versions: Record<string, Tree>;
}

const breakable = (path: string) =>
  path.split(/(?<=[._])/).flatMap((part, index) => [part, <wbr key={index} />]);

function show(path: string, value: unknown) {
  if (value === undefined) return <span className="muted">Not set</span>;
  const isSecret = path.endsWith('api_key') && !JSON.stringify(value).startsWith('"${');
  const text = isSecret ? '********' : typeof value === 'string' ? value : JSON.stringify(value);
  return <code className="wrap">{text}</code>;
}

/** Versions of a section, side by side. */
export function Comparison({ label, paths, versions }: ComparisonProps) {
  return (
    <Card>
      <Table
        label={label}
        rows={paths}
        rowKey={(path) => path}
        columns={[
          {
            header: 'Setting',
            cell: (path) => <span className="wrap">{breakable(path.replace('options.', ''))}</span>,
          },
          ...Object.entries(versions).map(([header, tree]) => ({
            header,
            cell: (path: string) => show(path, valueAt(tree, path)),
          })),
        ]}
      />
    </Card>
  );
}
