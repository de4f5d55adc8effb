import type { Session } from 'managed-agents/sdk';

export const titleOf = ({ id, title }: Pick<Session, 'id' | 'title'>) =>
  title || `Session ${id.slice(-6)}`;
