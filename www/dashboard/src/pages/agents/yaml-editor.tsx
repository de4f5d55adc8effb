import { CodeEditor } from '@/content/code-editor';
import type { Writing } from './editor';
import { fromYaml, toYaml } from './yaml';

interface YamlEditorProps {
  writing: Writing;
  invalid: boolean;
  onChange: (writing: Writing) => void;
}

export default function YamlEditor({
  writing: { definition, yaml },
  invalid,
  onChange,
}: YamlEditorProps) {
  return (
    <CodeEditor
      label="Definition in YAML"
      language="yaml"
      rows={12}
      invalid={invalid}
      value={yaml ?? toYaml(definition)}
      onChange={(text) => onChange({ definition, yaml: text, ...fromYaml(text) })}
    />
  );
}
