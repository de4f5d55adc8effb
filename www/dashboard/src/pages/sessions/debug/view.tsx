import type { Session } from 'managed-agents/sdk';
import { useLocation } from 'wouter';
import { Tabs } from '@/ui/tabs';
import type { LogState } from '../log/session-log';
import { Attempts } from './attempts';
import { Events } from './events';
import { Raw } from './raw';
import { Thinking } from './thinking';
import { Usage } from './usage';
import { Waterfall } from './waterfall';
import './debug.css';

export interface PanelProps {
  session: Session;
  log: LogState;
}

const PANELS = [
  { value: 'timing', label: 'Timing', Panel: Waterfall },
  { value: 'events', label: 'Events', Panel: Events },
  { value: 'attempts', label: 'Attempts', Panel: Attempts },
  { value: 'usage', label: 'Usage', Panel: Usage },
  { value: 'thinking', label: 'Thinking', Panel: Thinking },
  { value: 'json', label: 'JSON', Panel: Raw },
] as const;

export default function DebugView({ panel, ...props }: PanelProps & { panel?: string }) {
  const [, navigate] = useLocation();
  const { value, Panel } = PANELS.find((candidate) => candidate.value === panel) ?? PANELS[0];
  return (
    <>
      <div className="debug-tabs">
        <Tabs
          label="Debug view"
          options={PANELS}
          value={value}
          onChange={(next) => navigate(`/sessions/${props.session.id}/debug/${next}`)}
        />
      </div>
      <Panel {...props} />
    </>
  );
}
