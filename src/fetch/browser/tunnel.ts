// A SOCKS5 proxy (RFC 1928) for the browser. Frames, workers and web sockets all connect through it, so the guard on
// private addresses holds for them as it does for plain HTTP.
import { once } from 'node:events';
import { createServer, type AddressInfo, type Socket } from 'node:net';
import { assertAllowedHost, SYSTEM_NETWORK } from '../network.js';
import type { FetchOptions } from '../options.js';

const NO_AUTHENTICATION = Buffer.from([5, 0]);
const CONNECT_BY_NAME = Buffer.from([5, 1, 0, 3]);
const CONNECTED = Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]);

export class Tunnel {
  /** Why the last connection to each host failed. The browser hears only that it did. */
  readonly failures = new Map<string, unknown>();
  private readonly sockets = new Set<Socket>();
  private readonly server = createServer({ noDelay: true }, (client) => {
    this.join(this.owned(client)).catch(() => client.destroy());
  });

  constructor(private readonly options: Pick<FetchOptions, 'access' | 'network'>) {}

  /** Gives the proxy's address. */
  async listen(): Promise<string> {
    await once(this.server.listen(0, '127.0.0.1').unref(), 'listening');
    return `socks5://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  close(): void {
    this.server.close();
    for (const socket of this.sockets) socket.destroy();
  }

  /** Chromium sends each message whole, waits for the answer, and always gives the host as a name. */
  private async join(client: Socket): Promise<void> {
    const { access, network = SYSTEM_NETWORK } = this.options;
    await once(client, 'data');
    client.write(NO_AUTHENTICATION);
    const [request] = (await once(client, 'data')) as [Buffer];
    if (!request.subarray(0, 4).equals(CONNECT_BY_NAME)) return void client.destroy();
    const end = 5 + request.readUInt8(4);
    const [host, port] = [request.toString('latin1', 5, end), request.readUInt16BE(end)];
    try {
      const site = this.owned(network.connect(await assertAllowedHost(host, port, access, network), port));
      await once(site, 'connect');
      this.failures.delete(host);
      if (client.destroyed) return void site.destroy();
      client.write(CONNECTED);
      client.on('close', () => site.destroy()).pipe(site);
      site.on('error', () => client.destroy()).pipe(client);
    } catch (error) {
      this.failures.set(host, error);
      client.destroy();
    }
  }

  private owned(socket: Socket): Socket {
    this.sockets.add(socket);
    return socket.on('error', () => socket.destroy()).on('close', () => this.sockets.delete(socket));
  }
}
