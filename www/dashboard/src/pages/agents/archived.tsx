import type { Agent } from 'managed-agents/sdk';
import { CodeBlock } from '@/content/code-block';
import { Notice } from '@/ui/states';
import { definitionOf } from './definition';
import { toYaml } from './yaml';

export default function Archived({ agent }: { agent: Agent }) {
  return (
    <div className="stack">
      <Notice>This agent is archived, so it cannot be changed or start a session.</Notice>
      <CodeBlock code={toYaml(definitionOf(agent))} language="yaml" lines={1000} />
    </div>
  );
}
