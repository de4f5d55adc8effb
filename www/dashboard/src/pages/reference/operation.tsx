import type { OpenApiDocument } from 'managed-agents/sdk';
import { useSignIn } from '@/api/resources';
import { Snippet } from '@/ui/copy';
import { Card, Section } from '@/ui/page';
import { Prose } from '@/ui/prose';
import { Member, Members } from './members';
import { resolve, sampleOf, type Operation } from './openapi';

const TONES: Record<string, string | undefined> = { GET: 'success', DELETE: 'danger' };

export const Method = ({ name }: { name: string }) => (
  <code className="method" data-tone={TONES[name] ?? 'accent'}>
    {name}
  </code>
);

function curlOf({ method, path }: Operation, body: unknown, needsKey?: boolean) {
  const url = location.origin + path.replace(/\{(\w+)\}/g, (_, name: string) => name.toUpperCase());
  return [
    `curl ${method === 'GET' ? '' : `-X ${method} `}${url}`,
    needsKey && '-H "Authorization: Bearer $MANAGED_AGENTS_API_KEY"',
    body !== undefined && `-d '${JSON.stringify(body)}'`,
  ]
    .filter(Boolean)
    .join(' \\\n  ');
}

export function OperationDetail({
  document,
  operation,
}: {
  document: OpenApiDocument;
  operation: Operation;
}) {
  const needsKey = useSignIn().data?.required;
  const parameters = (operation.parameters ?? []).map((parameter) => resolve(document, parameter));
  const body = Object.values(operation.requestBody?.content ?? {})[0]?.schema;
  const replies = Object.entries(operation.responses)
    .filter(([status]) => status.startsWith('2'))
    .flatMap(([status, { content = {} }]) =>
      Object.entries(content).map(([type, { schema }]) => ({ status, type, schema })),
    );

  return (
    <>
      <div className="operation-heading">
        <h2>
          <Method name={operation.method} /> <code>{operation.path}</code>
        </h2>
        <p className="muted">
          <Prose text={operation.summary} />
        </p>
        <Snippet text={curlOf(operation, body && sampleOf(document, body), needsKey)} />
      </div>
      {parameters.length > 0 && (
        <Section title="Parameters">
          <Card padded>
            <ul className="members">
              {parameters.map(({ name, schema, description, ...parameter }) => (
                <Member
                  key={name}
                  document={document}
                  name={name}
                  schema={{ description, ...schema }}
                  note={parameter.required ? `${parameter.in}, required` : parameter.in}
                />
              ))}
            </ul>
          </Card>
        </Section>
      )}
      {body && (
        <Section title="Request body">
          <Card padded>
            <div>
              <Members document={document} schema={body} />
            </div>
          </Card>
        </Section>
      )}
      {replies.map(({ status, type, schema }) => (
        <Section
          key={status + type}
          title={`Response ${status}`}
          actions={<code className="muted">{type}</code>}
        >
          <Card padded>
            <div>
              <Members document={document} schema={schema} />
            </div>
          </Card>
        </Section>
      ))}
    </>
  );
}
