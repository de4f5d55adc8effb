import type { Session } from 'managed-agents/sdk';

export const titleOf = (session: Session) => session.title || `Session ${session.id.slice(-6)}`;
