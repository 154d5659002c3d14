// Tells every tab of the origin that a skill was installed or removed.

const CHANNEL = 'skill-lint:changes';

export function announce(name: string): void {
  const channel = new BroadcastChannel(CHANNEL);
  channel.postMessage(name);
  channel.close();
}

/** Calls `listener` with the name of each skill that this tab or another changes. Gives a function that stops that. */
export function onChange(listener: (name: string) => unknown): () => void {
  const channel = new BroadcastChannel(CHANNEL);
  channel.addEventListener('message', ({ data }) => listener(String(data)));
  return () => channel.close();
}
