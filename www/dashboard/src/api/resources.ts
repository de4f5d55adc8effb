// Queries that several pages share.
import { client } from './client';
import { SIGN_IN_KEY, useLive } from './queries';

export const useSignIn = () =>
  useLive({ key: SIGN_IN_KEY, on: ['api_key'], fetch: () => client.signIn.get() });

export const useRuntime = () =>
  useLive({
    key: ['runtime'],
    on: ['settings', 'provider', 'model_preset', 'agent', 'api_key', 'runner'],
    fetch: () => client.runtime.get(),
  });

export const useRunner = () =>
  useLive({
    key: ['runner'],
    on: ['runner', 'session', 'settings'],
    fetch: () => client.runner.get(),
  });

export const useAgents = () =>
  useLive({
    key: ['agents', 'all'],
    on: ['agent'],
    fetch: () => client.agents.list({ limit: 1000 }).all(),
  });

/** The oldest calls that wait for a person or a client. */
export const usePendingCalls = () =>
  useLive({
    key: ['pending', 'first'],
    on: ['session'],
    fetch: () => client.pending.list({ limit: 20 }),
  });

export const SETTINGS_KEY = ['settings'];

export const useSettings = () =>
  useLive({ key: SETTINGS_KEY, on: ['settings'], fetch: () => client.settings.get() });

export const useProviders = () =>
  useLive({
    key: ['providers'],
    on: ['provider'],
    fetch: () => client.providers.list({ limit: 1000 }).all(),
  });

export const useApiKeys = () =>
  useLive({
    key: ['api-keys'],
    on: ['api_key'],
    fetch: () => client.apiKeys.list({ limit: 1000 }).all(),
  });

export const useStorageConnections = () =>
  useLive({
    key: ['storage-connections'],
    on: ['storage_connection', 'settings'],
    fetch: () => client.storageConnections.list({ limit: 1000 }).all(),
  });
