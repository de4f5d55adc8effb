import type { Page, PagePromise } from '../page.js';
import { follow, type StreamOptions } from '../stream/follow.js';
import type { RequestOptions } from '../transport.js';
import type { Activity, ChangeEvent, LogLine, MetricsSummary } from '../types.js';
import type { PathFor, QueryOf } from '../wire.js';
import { Resource } from './resource.js';

export interface ChangesOptions extends StreamOptions {
  /** The `seq` of the change to start after. */
  lastEventId?: number | string | undefined;
}

export class Logs extends Resource {
  /** The latest lines, oldest first. */
  list(query?: QueryOf<'/v1/x/logs'>, options?: RequestOptions): Promise<Page<LogLine>> {
    return this.transport.get('/v1/x/logs', { ...options, query });
  }
}

export class Metrics extends Resource {
  prometheus(options?: RequestOptions): Promise<string> {
    return this.transport.get('/v1/x/metrics', options);
  }

  summary(options?: RequestOptions): Promise<MetricsSummary> {
    return this.transport.get('/v1/x/metrics/summary', options);
  }
}

export class Activities extends Resource {
  list(query?: QueryOf<'/v1/x/activity'>, options?: RequestOptions): PagePromise<Activity> {
    return this.transport.list('/v1/x/activity', { ...options, query });
  }
}

export class Changes extends Resource {
  /** Tells of each change, for as long as it is read. After a `resync`, read everything again. */
  stream(options: ChangesOptions = {}): AsyncGenerator<ChangeEvent, void> {
    let cursor = options.lastEventId;
    return follow<ChangeEvent, ChangeEvent>(
      this.transport,
      {
        method: 'get',
        path: '/v1/x/changes/stream' satisfies PathFor<'get'>,
        resume: () => (cursor === undefined ? {} : { headers: { 'last-event-id': `${cursor}` } }),
        read(event) {
          cursor = event.seq;
          return [event];
        },
        isOver: () => false,
      },
      options,
    );
  }
}
