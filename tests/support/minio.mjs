// A real MinIO on loopback, whose path is in MINIO_SERVER. It calls nobody.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { scratchDirectory } from './paths.mjs';
import { freePort } from './port.mjs';
import { cleanEnvironment, execute } from './server.mjs';
import { until } from './wait.mjs';

export const withoutMinio = !process.env.MINIO_SERVER && 'MINIO_SERVER is not set';

export class Minio {
  key = { access_key_id: 'first-key', secret_access_key: 'first/secret+0123456789' };
  #home = scratchDirectory();
  #buckets = 0;

  /** Again after stop(), with the same objects, and with `key` as it then is. */
  async start() {
    this.port ??= await freePort();
    this.url = `http://127.0.0.1:${this.port}`;
    const args = `server --address 127.0.0.1:${this.port} --certs-dir certs --quiet data`;
    this.process = spawn(process.env.MINIO_SERVER, args.split(' '), {
      cwd: this.#home,
      stdio: 'ignore',
      env: {
        ...cleanEnvironment,
        HOME: this.#home,
        MINIO_ROOT_USER: this.key.access_key_id,
        MINIO_ROOT_PASSWORD: this.key.secret_access_key,
        MINIO_DOMAIN: 'localhost',
        MINIO_SITE_REGION: 'us-east-1',
        MINIO_UPDATE: 'off',
        MINIO_BROWSER: 'off',
        MINIO_CALLHOME_ENABLE: 'off',
      },
    });
    this.closed = once(this.process, 'close');
    await until(async () => !(await this.#curl('/')).code);
    return this;
  }

  async stop() {
    this.process.kill('SIGKILL');
    await this.closed;
  }

  #curl(path, ...args) {
    const user = `${this.key.access_key_id}:${this.key.secret_access_key}`;
    const signing = ['--aws-sigv4', 'aws:amz:us-east-1:s3', '--user', user];
    const unsigned = ['--header', 'x-amz-content-sha256: UNSIGNED-PAYLOAD'];
    return execute('curl', ['-fsS', ...signing, ...unsigned, ...args, this.url + path]);
  }

  async request(method, path, body) {
    const data = body === undefined ? [] : ['--data-binary', body];
    const { code, stdout, stderr } = await this.#curl(path, '--request', method, ...data);
    assert.equal(code, 0, stderr);
    return stdout;
  }

  /** Makes a bucket, and resolves with the body that adds a connection to it. */
  async connection(more) {
    const bucket = `bucket-${++this.#buckets}`;
    await this.request('PUT', `/${bucket}`);
    return { name: 'main', endpoint: this.url, bucket, ...this.key, ...more };
  }

  async keys(bucket) {
    const listing = await this.request('GET', `/${bucket}?list-type=2`);
    return [...listing.matchAll(/<Key>(.*?)<\/Key>/g)].map(([, key]) => key);
  }
}
