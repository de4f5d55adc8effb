import type { Transport } from '../transport.js';

/** A group of the client's methods. */
export abstract class Resource {
  constructor(protected readonly transport: Transport) {}
}
