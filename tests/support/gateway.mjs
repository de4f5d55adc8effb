// A provider on loopback that has a catalogue and checks keys. The scripted model answers the rest.
import { once } from 'node:events';
import http from 'node:http';

const CATALOGUE = [
  { id: 'small', name: 'Small One', context_length: 64000 },
  { id: 'large', name: 'Large One', context_length: 256000 },
];

function sendJson(response, status, body) {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}

export class Gateway {
  /** The key of each request that came. */
  seen = [];
  /** Awaited before each answer. */
  delay = () => {};
  #server = http.createServer((request, response) => this.#answer(request, response));

  /** Accepts only `key`, and stops when the test `t` ends. */
  static async start(t, model, key) {
    const gateway = Object.assign(new Gateway(), { model, key });
    await once(gateway.#server.listen(0, '127.0.0.1'), 'listening');
    gateway.url = `http://127.0.0.1:${gateway.#server.address().port}/v1`;
    gateway.#server.unref(); // a hook that fails skips those after it
    t.after(() => gateway.stop());
    return gateway;
  }

  stop() {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  /** The body that adds it as a provider. */
  provider(name, more) {
    return { name, vendor: 'openai_compatible', base_url: this.url, api_key: this.key, ...more };
  }

  async #answer(request, response) {
    const { method, headers } = request;
    const key = headers['x-api-key'] ?? headers.authorization?.replace('Bearer ', '');
    const url = new URL(request.url, this.model.url);
    this.seen.push(key);
    await this.delay();
    // Some real providers quote the key that they refuse.
    if (key !== this.key) return sendJson(response, 401, { error: { message: `Bad key ${key}.` } });
    if (url.pathname === '/v1/models') return sendJson(response, 200, { data: CATALOGUE });
    request.pipe(
      http.request(url, { method, headers }, (reply) =>
        reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
      ),
    );
  }
}
