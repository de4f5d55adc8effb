import { ChevronRight } from 'lucide-react';
import type { OpenApiDocument } from 'managed-agents/sdk';
import { useState, type ReactNode } from 'react';
import { Prose } from '@/ui/prose';
import { resolve, shapesOf, typeOf, type Schema } from './openapi';

interface Props {
  document: OpenApiDocument;
  schema: Schema;
}

/** Its content is rendered once it is opened, since schemas can nest without end. */
function Disclosure({ summary, children }: { summary: ReactNode; children: ReactNode }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <details className="member-more" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <ChevronRight aria-hidden />
        {summary}
      </summary>
      {isOpen && children}
    </details>
  );
}

export function Member({ document, schema, name, note }: Props & { name: string; note?: string }) {
  const resolved = resolve(document, schema);
  const shapes = shapesOf(document, schema).length;

  return (
    <li>
      <div className="member-name">
        <code>{name}</code>
        <code className="muted">{typeOf(shapes ? schema : resolved)}</code>
        {note && <span className="member-note">{note}</span>}
      </div>
      {resolved.description && (
        <p className="muted">
          <Prose text={resolved.description} />
        </p>
      )}
      {shapes > 0 && (
        <Disclosure summary={shapes > 1 ? `${shapes} variants` : 'Members'}>
          <Members document={document} schema={schema} />
        </Disclosure>
      )}
    </li>
  );
}

function Shape({ document, schema }: Props) {
  return (
    <ul className="members">
      {Object.entries(schema.properties ?? {}).map(([name, member]) => (
        <Member
          key={name}
          document={document}
          schema={member}
          name={name}
          note={schema.required?.includes(name) ? 'required' : undefined}
        />
      ))}
    </ul>
  );
}

export function Members({ document, schema }: Props) {
  const shapes = shapesOf(document, schema);
  const [first] = shapes;
  if (!first) return <code className="muted">{typeOf(resolve(document, schema))}</code>;
  if (shapes.length === 1) return <Shape document={document} schema={first} />;

  return shapes.map((shape, index) => (
    <Disclosure
      key={index}
      summary={<code>{shape.properties?.type ? typeOf(shape.properties.type) : 'object'}</code>}
    >
      <Shape document={document} schema={shape} />
    </Disclosure>
  ));
}
