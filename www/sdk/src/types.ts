// Names for the API's shapes. Any other is Schemas['Name'], BodyOf or QueryOf.
import type { BodyOf, Schemas } from './wire.js';

export type Activity = Schemas['Activity'];
export type Agent = Schemas['Agent'];
export type AgentSnapshot = Schemas['AgentSnapshot'];
export type AgentTool = Schemas['AgentTool'];
export type AgentValidation = Schemas['AgentValidation'];
export type ApiKey = Schemas['ApiKey'];
export type Budget = Schemas['Budget'];
export type ChangeEvent = Schemas['ChangeEvent'];
export type CheckReport = Schemas['CheckReport'];
export type ContentBlock = Schemas['ContentBlock'];
export type Deleted = Schemas['Deleted'];
export type Environment = Schemas['Environment'];
export type FileMetadata = Schemas['File'];
export type Health = Schemas['Health'];
export type Issue = Schemas['Issue'];
export type LogLine = Schemas['LogLine'];
export type Memory = Schemas['Memory'];
export type MemoryListItem = Schemas['MemoryListItem'];
export type MemoryStore = Schemas['MemoryStore'];
export type MemoryVersion = Schemas['MemoryVersion'];
export type MetricsSummary = Schemas['MetricsSummary'];
export type Model = Schemas['Model'];
export type OpenApiDocument = Schemas['OpenApiDocument'];
export type PendingCall = Schemas['PendingCall'];
export type Preset = Schemas['Preset'];
export type Price = Schemas['Price'];
export type ProjectEvent = Schemas['ProjectEvent'];
export type Provider = Schemas['Provider'];
export type ProviderModel = Schemas['ProviderModel'];
export type Reload = Schemas['Reload'];
export type ResultBlock = Schemas['ResultBlock'];
export type Run = Schemas['Run'];
export type Runner = Schemas['Runner'];
export type Runtime = Schemas['Runtime'];
export type Sandbox = Schemas['Sandbox'];
export type SavedSettings = Schemas['SavedSettings'];
export type SearchResult = Schemas['SearchResult'];
export type SentEvents = Schemas['SentEvents'];
export type Session = Schemas['Session'];
export type SessionEvent = Schemas['SessionEvent'];
export type SessionResource = Schemas['Resource'];
export type SessionStatus = Schemas['SessionStatus'];
export type Settings = Schemas['Settings'];
export type SettingsConfig = Schemas['SettingsConfig'];
export type SettingsIssue = Schemas['SettingsIssue'];
export type SettingsValidation = Schemas['SettingsValidation'];
export type SignIn = Schemas['SignIn'];
export type StorageConnection = Schemas['StorageConnection'];
export type Skill = Schemas['Skill'];
export type SkillFile = Schemas['SkillFile'];
export type SkillVersion = Schemas['SkillVersion'];
export type Template = Schemas['Template'];
export type Snapshot = Schemas['Snapshot'];
export type SnapshotEntry = Schemas['SnapshotEntry'];
export type Thinking = Schemas['Thinking'];
export type Thread = Schemas['Thread'];
export type ToolPolicy = Schemas['ToolPolicy'];
export type UsageRequest = Schemas['UsageRequest'];
export type UsageTotal = Schemas['UsageTotal'];
export type WorkerKey = Schemas['WorkerKey'];
export type Workspace = Schemas['Workspace'];

/** What `chat`, `message` and `tail` yield: stored events, and frames that are only live. */
export type TurnEvent = Schemas['TurnEvent'] | Schemas['PreviewFrame.event_start'];
export type EventOf<Type extends TurnEvent['type']> = Extract<TurnEvent, { type: Type }>;
export type InputEvent = BodyOf<'post', '/v1/sessions/{session_id}/events'>['events'][number];
export type Content = string | ContentBlock[];

/** A key as its creation returns it, which is the only time that its secret is shown. */
export type WithSecret<Key> = Key & { secret_key: string };

/** Objects are merged, anything else replaces what is there, and null removes it. */
export type Patch<T> = T extends readonly unknown[]
  ? T
  : T extends object
    ? { [Name in keyof T]?: Patch<T[Name]> | null | undefined }
    : T;
export type SettingsPatch = Patch<SettingsConfig>;

export type AgentCreateParams = BodyOf<'post', '/v1/agents'>;
export type AgentUpdateParams = BodyOf<'post', '/v1/agents/{agent_id}'>;
export type BudgetCreateParams = BodyOf<'post', '/v1/x/budgets'>;
export type EnvironmentCreateParams = BodyOf<'post', '/v1/environments'>;
export type PresetCreateParams = BodyOf<'post', '/v1/x/model-presets'>;
export type PriceParams = BodyOf<'post', '/v1/x/prices'>;
export type ProviderCreateParams = BodyOf<'post', '/v1/x/providers'>;
export type SessionCreateParams = BodyOf<'post', '/v1/sessions'>;
