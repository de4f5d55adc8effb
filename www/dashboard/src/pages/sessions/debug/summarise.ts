import type { SessionEvent } from 'managed-agents/sdk';
import type { Block } from '@/content/blocks';
import { cleanOutput } from '@/content/text';
import { formatCount } from '@/lib/format';
import { describeCall } from '../calls/describe';

const textOf = (content?: readonly Block[] | null) =>
  (content ?? [])
    .map((block) => (block.type === 'text' ? block.text : `[${block.type}]`))
    .join(' ');

/** The one thing worth knowing about an event beside its type. It may be long. */
export function gistOf(event: SessionEvent): string {
  switch (event.type) {
    case 'agent.tool_use':
    case 'agent.custom_tool_use': {
      const { verb, subject } = describeCall(event);
      return `${verb} ${subject}`;
    }
    case 'user.tool_confirmation':
      return [event.result, event.deny_message].filter(Boolean).join(': ');
    case 'span.model_request_start':
      return event.model;
    case 'span.model_request_end': {
      const { input_tokens, output_tokens } = event.model_usage;
      if (event.is_error) return 'Failed';
      return event.usage_unavailable
        ? ''
        : `${formatCount(input_tokens)} in, ${formatCount(output_tokens)} out`;
    }
    case 'session.error':
      return event.error.message;
    case 'session.status_idle':
    case 'session.thread_status_idle':
      return event.stop_reason.type;
    default:
      return 'content' in event ? textOf(event.content) : '';
  }
}

export const oneLine = (text: string) => cleanOutput(text.slice(0, 300));

export const isFault = (event: SessionEvent) =>
  event.type === 'session.error' || ('is_error' in event && Boolean(event.is_error));
