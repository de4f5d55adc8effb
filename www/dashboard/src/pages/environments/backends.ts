import type { Environment } from 'managed-agents/sdk';

export const BACKENDS = {
  default: 'As in the settings',
  local: 'Local sandbox',
  docker: 'Docker',
  kubernetes: 'Kubernetes',
  self_hosted: 'Self-hosted workers',
};

export type Backend = keyof typeof BACKENDS;

export const backendOf = (environment: Environment): Backend =>
  environment.sandbox_provider ?? 'default';

export const imageOf = ({ config }: Environment) =>
  config.type === 'cloud' ? config.image : undefined;
