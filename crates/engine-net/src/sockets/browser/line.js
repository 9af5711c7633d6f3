// @ts-check
// A connection to a server, known to the game by a number. Packets wait here until it asks.

/** The most packets that wait, as in a hidden tab. The oldest make way. */
const MAX_WAITING = 512;
/** With more bytes than this unsent, a packet would be stale by the time that it went. */
const MAX_UNSENT = 16384;
/** The milliseconds that WebTransport has before WebSocket is tried, and that a goodbye has to leave. */
const [PATIENCE, LINGER] = [3000, 150];

/**
 * @typedef {{ send(packet: Uint8Array): void, close(): void }} Socket
 * @typedef {{ socket?: Socket, waiting: Uint8Array[], failure?: string }} Line
 */

/** @type {Map<number, Line>} */
const lines = new Map();
let count = 0;
/** Whether the first connection to an address needed WebSocket. If so, later ones do not wait for WebTransport. */
const fallenBack = new Map();

/** @type {(line: Line, packet: Uint8Array) => void} */
function keep(line, packet) {
  if (line.waiting.push(packet) > MAX_WAITING) line.waiting.shift();
}

/** @type {(error: unknown) => string} */
const describe = (error) => (error instanceof Error ? error.message : `${error}`);

/** @type {(line: Line, url: string, pin: Uint8Array | undefined, isLast: boolean) => Promise<Socket>} */
async function openWebTransport(line, url, pin, isLast) {
  /** @type {any} TypeScript's declarations lack it. */
  const { WebTransport } = globalThis;
  if (!WebTransport) throw new Error("this browser has no WebTransport");
  const session = new WebTransport(url, pin && { serverCertificateHashes: [{ algorithm: "sha-256", value: pin }] });
  const closed = session.closed.then(() => "the connection was closed", describe);
  const timer = isLast ? undefined : setTimeout(() => session.close(), PATIENCE);
  await session.ready.finally(() => clearTimeout(timer));

  const { datagrams } = session;
  datagrams.outgoingMaxAge = 200;
  // Its default is one, and a tick can bring more at once.
  datagrams.incomingHighWaterMark = 64;
  const writer = (datagrams.writable ?? datagrams.createWritable()).getWriter();
  const reader = datagrams.readable.getReader();
  (async () => {
    for (let part; !(part = await reader.read()).done; ) keep(line, part.value);
  })().catch(() => {}).then(() => closed).then((cause) => (line.failure = cause));
  return {
    send: (packet) => void (writer.desiredSize > -16 && writer.write(packet).catch(() => {})),
    close: () => session.close(),
  };
}

/** @type {(line: Line, url: string) => Promise<Socket>} */
function openWebSocket(line, url) {
  return new Promise((resolve, reject) => {
    const socket = new WebSocket(url);
    socket.binaryType = "arraybuffer";
    socket.onmessage = ({ data }) => data instanceof ArrayBuffer && keep(line, new Uint8Array(data));
    socket.onclose = () => reject(new Error("no WebSocket could be opened"));
    socket.onopen = () => {
      socket.onclose = () => (line.failure = "the connection was closed");
      const isReady = () => socket.readyState === socket.OPEN && socket.bufferedAmount < MAX_UNSENT;
      resolve({ send: (packet) => void (isReady() && socket.send(packet)), close: () => socket.close() });
    };
  });
}

/** @type {(webTransport?: string, pin?: Uint8Array, webSocket?: string) => number} */
export function dial(webTransport, pin, webSocket) {
  /** @type {Line} */
  const line = { waiting: [] };
  const number = ++count;
  lines.set(number, line);
  const open = async () => {
    try {
      if (webTransport && !fallenBack.get(webSocket)) {
        const socket = await openWebTransport(line, webTransport, pin, !webSocket);
        fallenBack.set(webSocket, false);
        return socket;
      }
    } catch (error) {
      if (!webSocket) throw error;
    }
    const socket = await openWebSocket(line, webSocket ?? "");
    if (!fallenBack.has(webSocket)) fallenBack.set(webSocket, true);
    return socket;
  };
  open().then(
    (socket) => (lines.has(number) ? (line.socket = socket) : socket.close()),
    (error) => (line.failure = describe(error)),
  );
  return number;
}

/** @type {(number: number) => boolean} */
export const isOpen = (number) => !!lines.get(number)?.socket;

/** @type {(number: number) => Uint8Array | undefined} */
export const receive = (number) => (isOpen(number) ? lines.get(number)?.waiting.shift() : undefined);

/** @type {(number: number) => string | undefined} */
export const failure = (number) => lines.get(number)?.failure;

/** @type {(number: number, packet: Uint8Array) => void} The packet is a view of the game's memory. */
export const send = (number, packet) => lines.get(number)?.socket?.send(packet.slice());

/** @type {(number: number) => void} */
export function close(number) {
  const socket = lines.get(number)?.socket;
  lines.delete(number);
  setTimeout(() => socket?.close(), LINGER);
}

/** @type {() => number} */
export const randomWord = () => crypto.getRandomValues(new Uint32Array(1))[0];
