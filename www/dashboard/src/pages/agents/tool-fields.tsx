import { Plus, Trash2 } from 'lucide-react';
import { useState } from 'react';
import { CodeEditor } from '@/content/code-editor';
import { Button } from '@/ui/button';
import { FieldRow, SelectField, TextField } from '@/ui/fields';
import { Card, Section } from '@/ui/page';
import { Select } from '@/ui/select';
import { isSame, itemsOf, type Members, textOf } from './definition';
import type { DefinitionProps } from './definition-form';
import { ACCESS_LABELS, accessOf, BUILT_IN_TOOLS, policyOf, toolsOf, withAccess } from './toolset';

const ACCESSES = Object.entries(ACCESS_LABELS).map(([value, label]) => ({ value, label }));
const POLICIES = ACCESSES.filter(({ value }) => value !== 'off');
const NEW_TOOL = {
  type: 'custom',
  name: '',
  description: '',
  input_schema: { type: 'object', properties: {} },
};

export function BuiltInTools({ definition, onChange }: DefinitionProps) {
  return (
    <Section title="Built-in tools" description="They run in the session’s sandbox.">
      <Card>
        {Object.entries(BUILT_IN_TOOLS).map(([name, purpose]) => (
          <div key={name} className="agent-tool">
            <code>{name}</code>
            <span className="muted truncate wide-only">{purpose}</span>
            <Select
              label={`Policy of ${name}`}
              options={ACCESSES}
              value={accessOf(definition, name)}
              onChange={(access) => onChange(withAccess(definition, name, access))}
            />
          </div>
        ))}
      </Card>
    </Section>
  );
}

/** What is not JSON yet stays text, for the server to refuse. */
function jsonOrText(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

function SchemaEditor({
  schema,
  onChange,
}: {
  schema: unknown;
  onChange: (schema: unknown) => void;
}) {
  const [typed, setTyped] = useState<string>();
  const isText = typeof schema === 'string';
  const printed = isText ? schema : JSON.stringify(schema ?? {}, null, 2);

  function change(text: string) {
    setTyped(text);
    onChange(jsonOrText(text));
  }

  return (
    <div className="field">
      <span className="field-label">Input schema</span>
      <CodeEditor
        label="Input schema"
        language="json"
        invalid={isText}
        value={typed !== undefined && isSame(jsonOrText(typed), schema) ? typed : printed}
        onChange={change}
      />
    </div>
  );
}

interface CustomToolProps {
  tool: Members;
  path: string;
  onChange: (tool: Members) => void;
  onRemove: () => void;
}

function CustomTool({ tool, path, onChange, onRemove }: CustomToolProps) {
  const field = (name: string) => ({
    name: `${path}.${name}`,
    value: textOf(tool[name]),
    onChange: (text: string) => onChange({ ...tool, [name]: text }),
  });

  return (
    <Card padded>
      <FieldRow>
        <TextField label="Tool name" mono {...field('name')} />
        <SelectField
          name={`${path}.permission_policy`}
          label="Policy"
          options={POLICIES}
          value={policyOf(tool)}
          onChange={(type) => onChange({ ...tool, permission_policy: { type } })}
        />
      </FieldRow>
      <TextField label="What it does" rows={2} {...field('description')} />
      <SchemaEditor
        schema={tool.input_schema}
        onChange={(input_schema) => onChange({ ...tool, input_schema })}
      />
      <div>
        <Button size="small" icon={Trash2} onClick={onRemove}>
          Remove the tool
        </Button>
      </div>
    </Card>
  );
}

export function CustomTools({ definition, onChange }: DefinitionProps) {
  const items = itemsOf(definition.tools);
  const setTools = (tools: unknown[]) => onChange({ ...definition, tools });

  return (
    <Section
      title="Custom tools"
      description="Your own program runs them, and sends back the result."
      actions={
        <Button size="small" icon={Plus} onClick={() => setTools([...items, NEW_TOOL])}>
          Add a tool
        </Button>
      }
    >
      {toolsOf(definition).map(
        (tool, index) =>
          tool.type === 'custom' && (
            <CustomTool
              key={index}
              tool={tool}
              path={`tools.${index}`}
              onChange={(changed) => setTools(items.with(index, changed))}
              onRemove={() => setTools(items.toSpliced(index, 1))}
            />
          ),
      )}
    </Section>
  );
}
