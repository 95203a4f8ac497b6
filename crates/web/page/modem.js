// The line to the board: dialling, the lights, and calling again when it drops.

import { element } from "./dom.js";

/**
 * What the board says about the screen, beyond its characters.
 * @typedef {object} Hints
 * @property {"keys" | "text" | "secret"} typing
 * @property {boolean} hosted Whether a door that was made for 80x24 has the terminal.
 * @property {import("./buttons.js").Place[]} buttons
 */

/**
 * @typedef {object} Listener
 * @property {() => void} connected
 * @property {(hints: Hints) => void} hinted
 */

/** @type {Hints} */
const NO_HINTS = { typing: "keys", hosted: false, buttons: [] };
/** The close code of a call that the board ended on purpose. */
const GOODBYE = 1000;
/** The close code of a board that is shutting down, and will probably be back. */
const RESTART = 1012;
/** The code for a line that ended with no word from the board. */
const DROPPED = 1006;
/** The pauses before each redial, which outlast a slow restart. Then it is up to the caller. */
const REDIAL_SECONDS = [1, 2, 4, 8, 15, 30];
/** The board sends something every ten seconds, so a line that is silent for this long is dead. */
const SILENCE_MS = 25_000;
/** A call that lasted this long earns its redials back. */
const STEADY_MS = 30_000;
const BLINK_MS = 80;
/** The board takes no longer message, and nobody types one. */
const MAX_BYTES = 4096;

/**
 * Shows a modem's result code under the terminal.
 * @param {string} result
 * @param {string} advice
 */
export function announce(result, advice) {
  element("result").textContent = result;
  element("advice").textContent = advice;
  element("notice").hidden = false;
}

/** @param {string} id */
function blink(id) {
  const light = element(id).classList;
  if (!light.contains("lit")) {
    light.add("lit");
    setTimeout(() => light.remove("lit"), BLINK_MS);
  }
}

/**
 * Ctrl-W cannot be kept from the browser, but this makes it ask first.
 * @param {BeforeUnloadEvent} event
 */
function askBeforeLeaving(event) {
  event.preventDefault();
}

export class Modem {
  /** @type {WebSocket | undefined} */
  #socket;
  #terminal;
  #listener;
  #hints = NO_HINTS;
  #redials = 0;

  /**
   * @param {import("@xterm/xterm").Terminal} terminal
   * @param {Listener} listener
   */
  constructor(terminal, listener) {
    this.#terminal = terminal;
    this.#listener = listener;
    terminal.onData((text) => this.#send(text));
    terminal.onResize(() => this.#sendSize());
    element("redial").addEventListener("click", () => {
      this.#redials = 0;
      this.dial();
    });
  }

  dial() {
    element("redial").hidden = element("lobby").hidden = true;
    announce("DIALING", location.host);
    const address = new URL(`call${location.search}`, location.href);
    address.protocol = address.protocol.replace("http", "ws");
    const socket = new WebSocket(address, "doorsrv");
    socket.binaryType = "arraybuffer";
    const dialled = performance.now();

    const listening = new AbortController();
    const { signal } = listening;
    let silence = 0;
    // A dead line can take minutes to report its closing, and by then another call is up.
    const hangUp = (/** @type {number} */ code) => {
      listening.abort();
      clearTimeout(silence);
      socket.close();
      this.#lost(code, performance.now() - dialled);
    };
    const awaitMore = () => {
      clearTimeout(silence);
      silence = window.setTimeout(() => hangUp(DROPPED), SILENCE_MS);
    };
    const receive = (/** @type {MessageEvent<ArrayBuffer | string>} */ { data }) => {
      awaitMore();
      if (typeof data === "string") {
        this.#hint(JSON.parse(data));
      } else if (data.byteLength > 0) {
        blink("received");
        this.#terminal.write(new Uint8Array(data));
      }
    };
    socket.addEventListener("open", () => this.#connected(signal), { signal });
    socket.addEventListener("message", receive, { signal });
    socket.addEventListener("close", ({ code }) => hangUp(code), { signal });
    awaitMore();
    this.#socket = socket;
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  click(x, y) {
    this.#transmit(JSON.stringify({ click: [x, y] }));
  }

  /**
   * The terminal draws a little later than it is written to, and hints wait for their turn.
   * @param {Hints} hints
   */
  #hint(hints) {
    this.#hints = hints;
    this.#terminal.write("", () => this.#listener.hinted(hints));
  }

  /** @param {string} text */
  #send(text) {
    this.#transmit(new TextEncoder().encode(text).subarray(0, MAX_BYTES));
  }

  #sendSize() {
    this.#transmit(JSON.stringify({ columns: this.#terminal.cols, rows: this.#terminal.rows }));
  }

  /** @param {string | Uint8Array} message */
  #transmit(message) {
    if (this.#socket?.readyState === WebSocket.OPEN) {
      blink("sent");
      this.#socket.send(message);
    }
  }

  /** @param {AbortSignal} signal The end of the call. */
  #connected(signal) {
    addEventListener("beforeunload", askBeforeLeaving, { signal });
    element("notice").hidden = true;
    element("carrier").classList.add("lit");
    this.#terminal.reset();
    this.#terminal.focus();
    this.#hint(NO_HINTS);
    this.#listener.connected();
    this.#transmit(JSON.stringify({ hints: true }));
    this.#sendSize();
  }

  /**
   * @param {number} code
   * @param {number} lasted
   */
  #lost(code, lasted) {
    element("carrier").classList.remove("lit");
    // A hosted door's last screen keeps its size, so that it can still be read.
    this.#hint({ ...NO_HINTS, hosted: this.#hints.hosted });
    if (lasted > STEADY_MS || code === RESTART) {
      this.#redials = 0;
    }
    const pause = code === GOODBYE ? undefined : REDIAL_SECONDS[this.#redials++];
    if (pause) {
      announce("NO CARRIER", code === RESTART ? "The board is restarting. Redialing..." : "Redialing...");
      setTimeout(() => this.dial(), pause * 1000);
      return;
    }
    announce(code === GOODBYE ? "NO CARRIER" : "NO ANSWER", "");
    element("redial").hidden = false;
    element("lobby").hidden = !new URLSearchParams(location.search).get("door");
    element("redial").focus();
  }
}
