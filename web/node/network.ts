// `fetch` and `WebSocket`, held to the origins that were allowed.

const MOST_REDIRECTS = 20;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);

/** For each global, a function that makes it. `parseJson` makes objects of the tool's realm. */
export function networkGlobals(origins: string[], parseJson: (json: string) => unknown): Record<string, () => unknown> {
  const isAllowed = (address: string | URL) => origins.includes(new URL(address).origin);

  async function guardedFetch(resource: RequestInfo | URL, options?: RequestInit): Promise<Response> {
    // This spares a tool without a network the loading of Node's client.
    if (origins.length === 0) throw refusal();

    let request = new Request(resource, options);
    for (let redirects = 0; redirects <= MOST_REDIRECTS && isAllowed(request.url); redirects++) {
      const follows = request.redirect === 'follow';
      const response = await fetch(request.clone(), follows ? { redirect: 'manual' } : {});

      const location = response.headers.get('location');
      if (!follows || !REDIRECTS.has(response.status) || location === null) {
        Object.defineProperty(response, 'redirected', { value: redirects > 0 });
        return Object.assign(response, { json: async () => parseJson(await response.text()) });
      }
      request = await redirected(request, response.status, new URL(location, request.url));
    }
    throw refusal();
  }

  // A subclass would give Node's own class away, as its prototype.
  function GuardedWebSocket(address: string | URL, protocols?: string | string[]): WebSocket {
    const url = new URL(address);
    if (!isAllowed(url)) throw new DOMException(`The connection to ${url.origin} is not allowed.`, 'SecurityError');
    return new WebSocket(url, protocols);
  }

  return {
    fetch: () => guardedFetch,
    WebSocket: () => Object.assign(GuardedWebSocket, { CONNECTING: 0, OPEN: 1, CLOSING: 2, CLOSED: 3 }),
  };
}

/** In Chromium's words. */
function refusal(): TypeError {
  return new TypeError('Failed to fetch');
}

async function redirected(request: Request, status: number, url: URL): Promise<Request> {
  const headers = new Headers(request.headers);
  if (url.origin !== new URL(request.url).origin) headers.delete('authorization');
  const { method, signal } = request;

  if (status === 303 || (status < 303 && method === 'POST')) {
    headers.delete('content-type');
    return new Request(url, { method: method === 'HEAD' ? 'HEAD' : 'GET', headers, signal });
  }
  return new Request(url, { method, headers, signal, body: request.body && (await request.arrayBuffer()) });
}
