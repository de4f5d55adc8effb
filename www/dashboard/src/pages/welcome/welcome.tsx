import { Check } from 'lucide-react';
import type { Agent } from 'managed-agents/sdk';
import { useState, type ReactNode } from 'react';
import { useLocation } from 'wouter';
import { useRuntime, useSettings } from '@/api/resources';
import { Button } from '@/ui/button';
import { Page } from '@/ui/page';
import { Loaded, Notice } from '@/ui/states';
import { AgentStep } from './agent-step';
import { MessageStep } from './message-step';
import { ModelStep } from './model-step';
import { skipSetup } from './skip';
import './welcome.css';

interface StepProps {
  title: string;
  /** What was chosen, once the step is done. */
  outcome?: string;
  onReopen?: () => void;
  /** Given while it is the current step. */
  children: ReactNode;
}

function Step({ title, outcome, onReopen, children }: StepProps) {
  return (
    <li className="step" aria-current={children ? 'step' : undefined}>
      <header className="row">
        <span className="step-mark" data-done={Boolean(outcome) || undefined}>
          {outcome && <Check aria-label="Done" />}
        </span>
        <h3>{title}</h3>
        <span className="muted truncate">{outcome}</span>
        {outcome && (
          <Button className="push" variant="ghost" size="small" onClick={onReopen}>
            Change
          </Button>
        )}
      </header>
      {children}
    </li>
  );
}

export default function Welcome() {
  const [, navigate] = useLocation();
  const settings = useSettings();
  const runtime = useRuntime().data;
  const [isTested, setTested] = useState(false);
  const [agent, setAgent] = useState<Agent>();

  function skip() {
    skipSetup();
    navigate('/');
  }

  return (
    <Page
      title="Get started"
      layout="narrow"
      actions={
        <Button variant="ghost" onClick={skip}>
          Skip setup
        </Button>
      }
    >
      <div className="welcome">
        <h2>Welcome to Managed Agents</h2>
        <p className="muted">
          Three steps lead to your first reply. All of it can be changed later.
        </p>
      </div>
      {runtime?.sandbox_problem && (
        <Notice tone="warning" title="Agents can chat, but cannot run tools">
          {runtime.sandbox_problem}
        </Notice>
      )}
      <ol className="steps">
        <Step
          title="Connect a model"
          outcome={isTested ? `${runtime?.model.name ?? 'It'} answered` : undefined}
          onReopen={() => setTested(false)}
        >
          {!isTested && (
            <Loaded query={settings}>
              {(loaded) => (
                <ModelStep
                  settings={loaded}
                  isConfigured={runtime?.model.problem === null}
                  onDone={() => setTested(true)}
                />
              )}
            </Loaded>
          )}
        </Step>
        <Step title="Choose an agent" outcome={agent?.name} onReopen={() => setAgent(undefined)}>
          {isTested && !agent && <AgentStep onDone={setAgent} />}
        </Step>
        <Step title="Send a message">{isTested && agent && <MessageStep agent={agent} />}</Step>
      </ol>
    </Page>
  );
}
