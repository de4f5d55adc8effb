import { ApiKeys, SignIns } from './resources/access.js';
import { Agents, Templates } from './resources/agents.js';
import { Environments } from './resources/environments.js';
import { Files } from './resources/files.js';
import { MemoryStores } from './resources/memory.js';
import { Models, Presets, Providers } from './resources/models.js';
import { Activities, Changes, Logs, Metrics } from './resources/monitoring.js';
import { JobRunner, PendingCalls, Runs } from './resources/runs.js';
import { RuntimeControl } from './resources/runtime.js';
import { Sessions } from './resources/sessions.js';
import { RuntimeSettings } from './resources/settings.js';
import { Skills } from './resources/skills.js';
import { Snapshots } from './resources/snapshots.js';
import { Budgets, Prices, Usage } from './resources/spending.js';
import { StorageConnections } from './resources/storage.js';
import { Transport, type Call, type ClientOptions } from './transport.js';
import type { Method } from './wire.js';

export class ManagedAgentsClient {
  readonly activity: Activities;
  readonly agents: Agents;
  readonly apiKeys: ApiKeys;
  readonly budgets: Budgets;
  readonly changes: Changes;
  readonly environments: Environments;
  readonly files: Files;
  readonly logs: Logs;
  readonly memoryStores: MemoryStores;
  readonly metrics: Metrics;
  readonly models: Models;
  readonly pending: PendingCalls;
  readonly presets: Presets;
  readonly prices: Prices;
  readonly providers: Providers;
  readonly runner: JobRunner;
  readonly runs: Runs;
  readonly runtime: RuntimeControl;
  readonly sessions: Sessions;
  readonly settings: RuntimeSettings;
  readonly signIn: SignIns;
  readonly snapshots: Snapshots;
  readonly storageConnections: StorageConnections;
  readonly skills: Skills;
  readonly templates: Templates;
  readonly usage: Usage;
  readonly #transport: Transport;

  constructor(options: ClientOptions) {
    const transport = new Transport(options);
    this.#transport = transport;
    this.activity = new Activities(transport);
    this.agents = new Agents(transport);
    this.apiKeys = new ApiKeys(transport);
    this.budgets = new Budgets(transport);
    this.changes = new Changes(transport);
    this.environments = new Environments(transport);
    this.files = new Files(transport);
    this.logs = new Logs(transport);
    this.memoryStores = new MemoryStores(transport);
    this.metrics = new Metrics(transport);
    this.models = new Models(transport);
    this.pending = new PendingCalls(transport);
    this.presets = new Presets(transport);
    this.prices = new Prices(transport);
    this.providers = new Providers(transport);
    this.runner = new JobRunner(transport);
    this.runs = new Runs(transport);
    this.runtime = new RuntimeControl(transport);
    this.sessions = new Sessions(transport);
    this.settings = new RuntimeSettings(transport);
    this.signIn = new SignIns(transport);
    this.snapshots = new Snapshots(transport);
    this.storageConnections = new StorageConnections(transport);
    this.skills = new Skills(transport);
    this.templates = new Templates(transport);
    this.usage = new Usage(transport);
  }

  /** Reaches any route, with the client's key, retries and errors. */
  request<T = unknown>(method: Method | Uppercase<Method>, path: string, call?: Call): Promise<T> {
    return this.#transport.request(method.toLowerCase() as Method, path, call);
  }
}
