// Reading and writing through the cache. Nothing is polled: a query names what it depends on, and
// is read again when the change stream reports that.
import {
  keepPreviousData,
  QueryCache,
  QueryClient,
  useInfiniteQuery,
  useMutation,
  useQuery,
  type QueryKey,
} from '@tanstack/react-query';
import type { Page } from 'managed-agents/sdk';
import { toast } from '@/ui/toast';
import { messageOf, statusOf } from './errors';

const PAGE_SIZE = 50;
const RETRIES = 2;

export const SIGN_IN_KEY = ['sign-in'];

/** A resource of the change stream, such as `session`, or one of its kind, as `session:ID`. */
export type Topic = string;

interface Read {
  key: QueryKey;
  on: Topic[];
  enabled?: boolean;
  /** Goes on showing the last result while a new key loads. For a list whose filter changes. */
  keepPrevious?: boolean;
}

export const queryClient: QueryClient = new QueryClient({
  queryCache: new QueryCache({ onError: (error) => statusOf(error) === 401 && recheckSignIn() }),
  defaultOptions: {
    queries: {
      // The browser's idea of being offline says nothing about a server on this machine.
      networkMode: 'always',
      refetchOnWindowFocus: false,
      retry: (failures, error) => failures < RETRIES && (statusOf(error) ?? 500) >= 500,
    },
    mutations: { networkMode: 'always' },
  },
});

export function recheckSignIn() {
  void queryClient.invalidateQueries({ queryKey: SIGN_IN_KEY }, { cancelRefetch: false });
}

/** After a write of one's own, which should show at once, stream or no stream. */
export function refreshAll() {
  void queryClient.invalidateQueries();
}

const optionsOf = ({ key, on, enabled, keepPrevious }: Read) => ({
  queryKey: key,
  meta: { on },
  enabled,
  placeholderData: keepPrevious ? keepPreviousData : undefined,
});

export function useLive<T>(read: Read & { fetch: () => PromiseLike<T> }) {
  return useQuery<T>({ ...optionsOf(read), queryFn: async () => read.fetch() });
}

type FetchPage<T> = (paging: { limit: number; page?: string }) => PromiseLike<Page<T>>;

/** A list that is read a page at a time. Its `data` is the rows so far. */
export function usePaged<T>(read: Read & { fetch: FetchPage<T> }) {
  return useInfiniteQuery({
    ...optionsOf(read),
    queryFn: async ({ pageParam }) => read.fetch({ limit: PAGE_SIZE, page: pageParam }),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page: Page<T>) => page.next_page ?? undefined,
    select: ({ pages }) => pages.flatMap((page) => page.data),
  });
}

export type PagedQuery<T> = ReturnType<typeof usePaged<T>>;

/** A write outside a form. A toast tells of its failure, and of its success if `done` is given. */
export function useAction<Input = void, Result = unknown>(
  run: (input: Input) => Promise<Result>,
  done?: string,
) {
  return useMutation({
    mutationFn: (input: Input) => run(input),
    onSuccess: () => done && toast(done),
    onError: (error) => toast(messageOf(error), 'danger'),
    onSettled: refreshAll,
  });
}
