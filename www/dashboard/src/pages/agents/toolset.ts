// Reads and changes the `tools` of a definition, for the form.
import {
  type Definition,
  itemsOf,
  type Members,
  membersOf,
  textOf,
  withMembers,
} from './definition';

const TOOLSET = 'agent_toolset_20260401';

export const BUILT_IN_TOOLS: Record<string, string> = {
  bash: 'Run shell commands',
  read: 'Read files and images',
  write: 'Create or replace files',
  edit: 'Change part of a file',
  glob: 'Find files by name',
  grep: 'Search within files',
};

/** A permission policy, or `off` for a tool that is not enabled. */
export type Access = string;

export const ACCESS_LABELS: Record<Access, string> = {
  always_allow: 'Runs without asking',
  always_ask: 'Asks first',
  auto: 'Asks first (auto)',
  never_allow: 'Never allowed',
  off: 'Off',
};

export const toolsOf = (definition: Definition): Members[] =>
  itemsOf(definition.tools).map(membersOf);

export const policyOf = (config: Members): Access =>
  textOf(membersOf(config.permission_policy).type) || 'always_allow';

export function accessOf(definition: Definition, name: string): Access {
  const toolset = toolsOf(definition).find((tool) => tool.type === TOOLSET);
  const own = itemsOf(toolset?.configs).find((config) => membersOf(config).name === name);
  const setting = { ...membersOf(toolset?.default_config), ...membersOf(own) };
  return !toolset || setting.enabled === false ? 'off' : policyOf(setting);
}

/** `items` with the one that matches changed; `absent` is changed and added if none does. */
function upsert(items: unknown, key: string, absent: Members, change: (item: Members) => Members) {
  const list = itemsOf(items);
  const index = list.findIndex((item) => membersOf(item)[key] === absent[key]);
  return index < 0 ? [...list, change(absent)] : list.with(index, change(membersOf(list[index])));
}

export function withAccess(definition: Definition, name: string, access: Access): Definition {
  const setting =
    access === 'off' ? { enabled: false } : { enabled: true, permission_policy: { type: access } };
  const noTools = { type: TOOLSET, default_config: { enabled: false } };
  const tools = upsert(definition.tools, 'type', noTools, (toolset) => ({
    ...toolset,
    configs: upsert(toolset.configs, 'name', { name }, (config) => withMembers(config, setting)),
  }));
  return { ...definition, tools };
}
