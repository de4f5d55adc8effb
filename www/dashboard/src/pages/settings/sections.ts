export const SECTIONS = [
  {
    value: 'models',
    label: 'Models',
    name: 'model',
    areas: ['model'],
    description: 'The connection that agents use when their model is “default”.',
  },
  {
    value: 'loop-engine',
    label: 'Loop engine',
    name: 'loop_engine',
    areas: ['loop_engine'],
    description: 'What runs a turn, and its limits.',
  },
  {
    value: 'storage',
    label: 'Storage',
    name: 'storage',
    areas: ['storage.metadata', 'storage.artifacts'],
    description: 'Where sessions, events and files are kept.',
  },
  {
    value: 'memory',
    label: 'Memory',
    name: 'memory',
    areas: ['memory'],
    description: 'What agents remember from one session to the next.',
  },
  {
    value: 'sandbox',
    label: 'Sandbox',
    name: 'sandbox',
    areas: ['sandbox'],
    description: 'Where tools run, unless an environment says otherwise.',
  },
] as const;

export type SettingsSection = (typeof SECTIONS)[number];
