// Messages between `server.ts` and `tui.ts`. The terminal runs its server in a worker of the same process, so no
// message, not even a revealed secret, reaches a socket or another plugin's `event` hook.

export type ToTerminal =
  | { type: "footer"; sessionID: string; text: string }
  | { type: "show"; text: string; isSecret: boolean }
  | { type: "ask"; id: number; title: string; message: string; labels: string[] }
  | { type: "withdraw"; id: number };

export type ToServer = { type: "hello" } | { type: "answer"; id: number; label: string | undefined };

export interface Channel<Sent> {
  send(message: Sent): void;
  close(): void;
}

export function openChannel<Sent, Received>(receive: (message: Received) => void): Channel<Sent> {
  const channel = new BroadcastChannel("context-gateway");
  channel.onmessage = ({ data }) => receive(data);
  // It must not keep `opencode run` from ending.
  (channel as { unref?(): void }).unref?.();
  return { send: (message) => channel.postMessage(message), close: () => channel.close() };
}
