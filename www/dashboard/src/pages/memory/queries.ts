import { client } from '@/api/client';
import { useLive } from '@/api/queries';

export const topicsOf = (storeId: string) => [`memory_store:${storeId}`];

export const useStore = (id: string) =>
  useLive({ key: ['memory', id], on: topicsOf(id), fetch: () => client.memoryStores.get(id) });

export const memoryHref = (storeId: string, id: string) => `/memory/${storeId}/memories/${id}`;
