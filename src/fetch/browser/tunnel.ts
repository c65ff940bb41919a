// A SOCKS5 proxy (RFC 1928) for the browser. Frames, workers and web sockets all connect through it, so the guard on
// private addresses and the choice of the user's proxy hold for them as they do for plain HTTP.
import { once } from 'node:events';
import { createServer as createHttpServer } from 'node:http';
import { createServer, type AddressInfo, type Socket } from 'node:net';
import { WrapsmithError } from '../../syntax/problem.js';
import { addressesOf, assertAllowedHost, SYSTEM_NETWORK } from '../network.js';
import type { FetchOptions } from '../options.js';
import { Proxies, proxyError, type Proxy } from '../proxy.js';
import { MAX_HEADER_BYTES } from '../web/transport.js';
import { connectByHttp, connectBySocks, forward } from './upstream.js';

const NO_AUTHENTICATION = Buffer.from([5, 0]);
const CONNECT_BY_NAME = Buffer.from([5, 1, 0, 3]);
const CONNECTED = Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]);
const TLS_HANDSHAKE = 0x16;

/** A connection that the browser wants: its SOCKS request, and the first that it has to say to the site. */
interface Call {
  readonly client: Socket;
  readonly host: string;
  readonly port: number;
  readonly request: Buffer;
  readonly first: Buffer;
}

export class Tunnel {
  readonly proxies: Proxies;
  /** Why the last connection to each host failed. The browser hears only that it did. */
  readonly failures = new Map<string, unknown>();
  private readonly sockets = new Set<Socket>();
  private readonly server = createServer({ noDelay: true }, (client) => {
    this.join(this.owned(client)).catch(() => client.destroy());
  });

  constructor(private readonly options: Pick<FetchOptions, 'access' | 'network' | 'proxy'>) {
    this.proxies = new Proxies(options);
  }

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
    await once(client, 'data');
    client.write(NO_AUTHENTICATION);
    const [request] = (await once(client, 'data')) as [Buffer];
    if (!request.subarray(0, 4).equals(CONNECT_BY_NAME)) return void client.destroy();
    const end = 5 + request.readUInt8(4);
    const [host, port] = [request.toString('latin1', 5, end), request.readUInt16BE(end)];
    try {
      // Which proxy applies depends on the scheme, and only the browser's first words tell that.
      const first = this.proxies.isEmpty ? undefined : await firstWordsOf(client);
      const protocol = first?.[0] === TLS_HANDSHAKE ? 'https:' : 'http:';
      const proxy = this.proxies.for({ protocol, hostname: host, port: String(port) });
      const site = proxy
        ? await this.connectBy(proxy, { client, host, port, request, first: first! })
        : await this.connect(host, port);
      this.failures.delete(host);
      if (!site || client.destroyed) return void site?.destroy();
      if (!first) client.write(CONNECTED);
      client.on('close', () => site.destroy()).pipe(site);
      site.on('error', () => client.destroy()).pipe(client);
    } catch (error) {
      this.failures.set(host, error);
      client.destroy();
    }
  }

  private async connect(host: string, port: number): Promise<Socket> {
    const { access, network = SYSTEM_NETWORK } = this.options;
    const site = this.owned(network.connect(await assertAllowedHost(host, port, access, network), port));
    await once(site, 'connect');
    return site;
  }

  /** Gives nothing where the connection carries plain requests, which are passed on one by one. */
  private async connectBy(proxy: Proxy, { client, host, port, request, first }: Call): Promise<Socket | undefined> {
    const { access, network } = this.options;
    // The proxy may know a name that does not resolve here.
    if (access && (await addressesOf(host, network).catch(() => undefined)))
      await assertAllowedHost(host, port, access, network);
    const blamed = (error: NodeJS.ErrnoException): WrapsmithError =>
      error instanceof WrapsmithError ? error : proxyError(proxy, error.code ?? error.message);
    const fail = (error: Error): never => {
      throw blamed(error);
    };
    const authority = `${host.includes(':') ? `[${host}]` : host}:${port}`;
    if (proxy.url.protocol === 'socks5:')
      return connectBySocks(proxy, request, (socket) => this.owned(socket)).catch(fail);
    if (first[0] === TLS_HANDSHAKE || /^upgrade:/im.test(first.toString('latin1')))
      return this.owned(await connectByHttp(proxy, authority).catch(fail));
    const server = createHttpServer({ maxHeaderSize: MAX_HEADER_BYTES }, (asked, answer) => {
      forward(proxy, authority, asked, answer).catch((error: Error) => {
        this.failures.set(host, blamed(error));
        client.destroy();
      });
    });
    server.emit('connection', client);
    client.resume();
    return undefined;
  }

  private owned(socket: Socket): Socket {
    this.sockets.add(socket);
    return socket.on('error', () => socket.destroy()).on('close', () => this.sockets.delete(socket));
  }
}

/** Tells the browser that it is connected, and looks at what it sends without taking it. */
function firstWordsOf(client: Socket): Promise<Buffer> {
  client.write(CONNECTED);
  return new Promise((resolve) => {
    client.once('data', (first: Buffer) => {
      client.pause().unshift(first);
      resolve(first);
    });
  });
}
