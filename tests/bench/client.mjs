// The few API calls the yardstick needs, over plain HTTP with keep-alive.
import http from 'node:http';

export class Client {
  constructor(url, key) {
    this.url = url;
    this.headers = {
      'content-type': 'application/json',
      ...(key && { authorization: `Bearer ${key}` }),
    };
    this.agent = new http.Agent({ keepAlive: true, timeout: 4000 });
  }

  /** Sends a request and resolves with the unread response once it is known to be a 2xx. */
  open(method, path, body) {
    return new Promise((resolve, reject) => {
      const req = http.request(
        this.url + path,
        { method, headers: this.headers, agent: this.agent },
        (res) =>
          res.statusCode < 300
            ? resolve(res)
            : reject(new Error(`${method} ${path}: HTTP ${res.statusCode}`)),
      );
      req.on('error', reject).end(body && JSON.stringify(body));
    });
  }

  async json(method, path, body) {
    return JSON.parse(Buffer.concat(await (await this.open(method, path, body)).toArray()));
  }

  async session(agent) {
    return (await this.json('POST', '/v1/sessions', { agent, environment_id: 'env_default' })).id;
  }

  /** Runs one streamed turn, and throws unless the streamed text satisfies `isRight`. */
  async turn(session, script, isRight) {
    const start = performance.now();
    const res = await this.open('POST', `/v1/sessions/${session}/messages`, {
      content: script,
      stream: true,
    });
    let firstTokenMs,
      rest = '',
      text = '';
    for await (const part of res.setEncoding('utf8')) {
      const lines = (rest + part).split('\n');
      rest = lines.pop();
      for (const line of lines) {
        if (!line.startsWith('data:') || !line.includes('"agent.message_chunk"')) continue;
        firstTokenMs ??= performance.now() - start;
        text += JSON.parse(line.slice(5)).delta;
      }
    }
    if (!isRight(text))
      throw new Error(`wrong reply to "${script}": ${JSON.stringify(text.slice(0, 120))}`);
    return { firstTokenMs, totalMs: performance.now() - start };
  }

  say(session, words, gapMs = 0) {
    return this.turn(session, `say ${words} ${gapMs}`, (text) => text === 'word '.repeat(words));
  }

  /** The shell must compute the expected text, so a reply cannot be right without a real tool run. */
  bash(session, times) {
    const n = Math.floor(Math.random() * 1e6);
    return this.turn(session, `bash ${times} /bin/echo $((${n}*7))`, (text) =>
      text.includes(String(n * 7)),
    );
  }
}
