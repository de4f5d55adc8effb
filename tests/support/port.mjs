import { once } from 'node:events';
import net from 'node:net';

/** A port on loopback, for a program that cannot choose one and say which. */
export async function freePort() {
  const probe = net.createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  return port;
}
