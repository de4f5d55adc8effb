// The SDK's client, as a signed-in browser uses it. The key itself is never kept: it is exchanged
// for an HttpOnly cookie and a proof, and a request needs both.
import { ManagedAgentsClient } from 'managed-agents/sdk';
import { forgetDrafts } from '@/lib/use-draft';

const PROOF_STORAGE_KEY = 'sign-in-proof';
const options = { baseUrl: location.origin, maxRetries: 0 };

/** Settles when the credentials have stopped changing. */
let exchange: Promise<unknown> = Promise.resolve();

function proofHeader(): Record<string, string> {
  const proof = localStorage.getItem(PROOF_STORAGE_KEY);
  return proof ? { 'x-sign-in-proof': proof } : {};
}

function fetchWithProof(input: RequestInfo | URL, init?: RequestInit) {
  const headers = { ...Object.fromEntries(new Headers(init?.headers)), ...proofHeader() };
  return fetch(input, { ...init, headers });
}

export const client = new ManagedAgentsClient({
  ...options,
  headers: proofHeader, // for an upload, which does not go through fetch
  fetch: (input, init) => exchange.then(() => fetchWithProof(input, init)),
});

const exchanger = new ManagedAgentsClient({ ...options, fetch: fetchWithProof });

export async function signIn(apiKey: string) {
  const { proof } = await exchanger.signIn.create(apiKey);
  if (proof) localStorage.setItem(PROOF_STORAGE_KEY, proof);
}

/** Reloads, so that no stream stays open and nothing that was read stays in memory. */
export async function signOut() {
  // If the server cannot be told, the cookie is still of no use without its proof.
  await client.signIn.delete().catch(() => {});
  localStorage.removeItem(PROOF_STORAGE_KEY);
  forgetDrafts();
  location.reload();
}

// Signing out in one tab does so in all.
addEventListener('storage', ({ key, newValue }) => {
  if (key === PROOF_STORAGE_KEY && newValue === null) location.reload();
});

/** The first key locks the server, so this signs in with it while other requests wait. */
export function createFirstKey(name: string) {
  const created = exchanger.apiKeys.create({ name });
  // If signing in fails, the key must still be shown, since it is the only way back in.
  exchange = created.then(({ secret_key }) => signIn(secret_key ?? '')).catch(() => {});
  return created;
}
