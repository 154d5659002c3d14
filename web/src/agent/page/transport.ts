// MCP over a `MessageChannel`, for the client and for the server of the official SDK.

/** A port does not tell when its other end is gone. */
const CLOSED = 'closed';

export class PortTransport {
  onmessage?: ((message: any) => void) | undefined;
  onclose?: (() => void) | undefined;
  onerror?: ((error: Error) => void) | undefined;

  readonly #port: MessagePort;
  readonly #open = new AbortController();

  constructor(port: MessagePort) {
    this.#port = port;
  }

  async start(): Promise<void> {
    const { signal } = this.#open;
    const receive = ({ data }: MessageEvent) => (data === CLOSED ? this.close() : this.onmessage?.(data));

    this.#port.addEventListener('message', receive, { signal });
    // A page that is only put aside for the back button comes back whole.
    globalThis.addEventListener('pagehide', ({ persisted }) => persisted || this.close(), { signal });
    this.#port.start();
  }

  async send(message: object): Promise<void> {
    // As on a wire, a member that is `undefined` does not arrive.
    this.#port.postMessage(JSON.parse(JSON.stringify(message)));
  }

  async close(): Promise<void> {
    if (this.#open.signal.aborted) return;
    this.#open.abort();
    this.#port.postMessage(CLOSED);
    this.#port.close();
    this.onclose?.();
  }
}
