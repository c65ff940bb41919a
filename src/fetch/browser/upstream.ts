// Passes the browser's connections on to the user's proxy.
import { once } from 'node:events';
import { request as httpRequest, type ClientRequest, type IncomingMessage, type ServerResponse } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { connect, type Socket } from 'node:net';
import { authorizationOf, proxyError, type Proxy } from '../proxy.js';
import { MAX_HEADER_BYTES } from '../web/transport.js';

/** A connection to `authority`, which is `host:port`, through an HTTP proxy. */
export async function connectByHttp(proxy: Proxy, authority: string): Promise<Socket> {
  const request = requestTo(proxy, 'CONNECT', authority, ['host', authority]).end();
  const [{ statusCode }, socket, early] = (await once(request, 'connect')) as [IncomingMessage, Socket, Buffer];
  if (early.length > 0) socket.unshift(early);
  if (statusCode === 200) return socket;
  socket.destroy();
  throw proxyError(proxy, `it answered ${statusCode}`);
}

/** A connection through a SOCKS5 proxy, which gets the browser's own `request`. Logins are those of RFC 1929. */
export async function connectBySocks(proxy: Proxy, request: Buffer, own: (socket: Socket) => Socket): Promise<Socket> {
  const socket = own(connect(Number(proxy.url.port), proxy.url.hostname.replace(/^\[|\]$/g, '')));
  const read = async (length: number): Promise<Buffer> => {
    for (;;) {
      const bytes = socket.read(length) as Buffer | null;
      if (bytes?.length === length) return bytes;
      if (bytes || socket.readableEnded || socket.destroyed) throw proxyError(proxy, 'it closed the connection');
      await Promise.race([once(socket, 'readable'), once(socket, 'close')]);
    }
  };
  const counted = (text: string): Buffer => Buffer.concat([Buffer.of(Buffer.byteLength(text)), Buffer.from(text)]);
  try {
    socket.write(proxy.username ? Buffer.of(5, 2, 0, 2) : Buffer.of(5, 1, 0));
    const method = (await read(2))[1];
    if (method === 2) socket.write(Buffer.concat([Buffer.of(1), counted(proxy.username), counted(proxy.password)]));
    if (method === 2 ? (await read(2))[1] !== 0 : method !== 0) throw proxyError(proxy, 'authentication failed');
    socket.write(request);
    const [, failure, , addressType, nameLength] = await read(5);
    if (failure !== 0) throw proxyError(proxy, `SOCKS error ${failure}`);
    // The rest of the proxy's own address, and its port.
    await read((addressType === 1 ? 3 : addressType === 4 ? 15 : nameLength!) + 2);
    return socket;
  } catch (error) {
    socket.destroy();
    throw error;
  }
}

/** Sends a plain request on with its whole address, since many proxies allow CONNECT only for HTTPS. */
export async function forward(
  proxy: Proxy,
  authority: string,
  asked: IncomingMessage,
  answer: ServerResponse,
): Promise<void> {
  const request = requestTo(
    proxy,
    asked.method!,
    `http://${authority.replace(/:80$/, '')}${asked.url}`,
    asked.rawHeaders,
  );
  answer.on('close', () => request.destroy());
  asked.pipe(request.on('error', () => undefined));
  const [reply] = (await once(request, 'response')) as [IncomingMessage];
  if (reply.statusCode === 407) throw proxyError(proxy, 'it answered 407');
  reply.on('error', () => answer.destroy()).pipe(answer.writeHead(reply.statusCode!, reply.rawHeaders));
}

function requestTo(proxy: Proxy, method: string, path: string, headers: readonly string[]): ClientRequest {
  const authorization = authorizationOf(proxy);
  return (proxy.url.protocol === 'https:' ? httpsRequest : httpRequest)(proxy.url, {
    method,
    path,
    headers: authorization ? [...headers, 'proxy-authorization', authorization] : headers,
    agent: false,
    maxHeaderSize: MAX_HEADER_BYTES,
  });
}
