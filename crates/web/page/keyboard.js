// Typing: a phone's own keyboard, which comes and goes as the board wants text, and a real one.

import { element } from "./dom.js";
import { SEQUENCES } from "./keys.js";
import { byTouch, onKeyboardGone } from "./shape.js";

/** @typedef {import("./modem.js").Hints} Hints */
/** @typedef {HTMLInputElement | HTMLTextAreaElement} Field */

const BACKSPACE = "\b";
/** A phone may report no backspace in an empty field, so the one for text is never empty. */
const PADDING = " ".repeat(40);
/** The keyboard stays up through a pause this long between two prompts. */
const LOWER_MS = 500;
/** It comes by itself only for a prompt that lasts this long, and not for a line that passes. */
const RAISE_MS = 300;

/**
 * The keys that turn one text into another.
 * @param {string[]} before
 * @param {string[]} after
 */
function keysBetween(before, after) {
  let same = 0;
  while (same < before.length && before[same] === after[same]) {
    same += 1;
  }
  return BACKSPACE.repeat(before.length - same) + after.slice(same).join("").replaceAll("\n", "\r");
}

/**
 * What a key sends that puts no text in a field. A tablet may have real keys too.
 * @param {KeyboardEvent} event
 * @returns {string | undefined}
 */
function sequence(event) {
  const isControl = event.ctrlKey && !event.altKey && /^[a-uw-z]$/.test(event.key);
  return isControl ? String.fromCharCode(event.key.charCodeAt(0) & 0x1f) : SEQUENCES[event.key];
}

/**
 * Phone keyboards hold a word back until it is finished, but a hot key has to go at once.
 * So they type into a field of ours, and each change to it is sent as keys.
 * @param {Field} field
 * @param {string} padding
 * @param {(text: string) => void} send
 */
function wireField(field, padding, send) {
  const target = /** @type {HTMLElement} */ (field);
  let before = padding;
  const reset = () => {
    field.value = before = padding;
  };
  // The terminal's cursor is at the end of what was typed, so the field's has to be.
  const keepToEnd = () => {
    if (field.selectionStart !== before.length) {
      field.setSelectionRange(before.length, before.length);
    }
  };
  target.addEventListener("focus", reset);
  target.addEventListener("blur", reset);
  target.addEventListener("click", keepToEnd);
  target.addEventListener("input", () => {
    send(keysBetween([...before], [...field.value]));
    before = field.value;
    if (before === "" || before.endsWith("\n")) {
      reset();
    }
  });
  target.addEventListener("keydown", (event) => {
    const keys = event.key === "Backspace" && before === "" ? BACKSPACE : sequence(event);
    if (keys) {
      event.preventDefault();
      send(keys);
      reset();
    }
    keepToEnd();
  });
  target.addEventListener("paste", (event) => {
    event.preventDefault();
    send(pasted(event.clipboardData?.getData("text/plain") ?? ""));
    reset();
  });
}

/** @param {string} text */
function pasted(text) {
  return text.replace(/\r?\n/g, "\r");
}

/** A phone's own keyboard. */
export class Keyboard {
  #text = /** @type {Field} */ (element("typing"));
  /** A keyboard neither learns nor suggests what is typed in a password field. */
  #secret = /** @type {Field} */ (element("secret"));
  /** @type {Hints["typing"]} */
  #typing = "keys";
  /** A hosted door always seems to want text, so there the caller decides. */
  #hosted = false;
  /** Whether a button or a key has been tapped since the board last asked for something else. */
  #tapped = false;
  /** @type {DOMRect | undefined} */
  #tappedButton;
  /** The timer that will bring the keyboard or put it away. */
  #pending = 0;

  /** @param {(text: string) => void} send */
  constructor(send) {
    wireField(this.#text, PADDING, send);
    wireField(this.#secret, "", send);
    onKeyboardGone(() => this.#lower());
    element("keyboard").addEventListener("click", () => (this.#isUp() ? this.#lower() : this.#raise()));
    for (const area of document.querySelectorAll("#buttons, [data-key]")) {
      area.addEventListener("pointerdown", () => (this.#tapped = true));
    }

    const glass = element("glass");
    glass.addEventListener("click", ({ target }) => {
      if (!byTouch.matches || this.#typing === "keys") {
        return;
      }
      if (target instanceof HTMLButtonElement) {
        this.#tappedButton = target.getBoundingClientRect();
      } else {
        this.#raise();
      }
    });
    // A tap is followed by a pretended mouse, which would move the focus and the keyboard with it.
    const keepFocus = (/** @type {MouseEvent} */ event) => {
      if (byTouch.matches && event.target !== this.#field()) {
        event.preventDefault();
        event.stopPropagation();
      }
    };
    glass.addEventListener("mousedown", keepFocus, { capture: true });

    // A page may read the clipboard only over HTTPS. A long press on the prompt always pastes.
    element("paste").hidden = !navigator.clipboard?.readText;
    element("paste").addEventListener("click", async () => {
      // The caller may refuse.
      send(pasted(await navigator.clipboard.readText().catch(() => "")));
    });
  }

  /**
   * Brings the keyboard that the board now wants, or puts it away. An iPhone brings none unless
   * it is up already, and there the caller taps the screen.
   * @param {Hints} hints
   */
  expect({ typing, hosted }) {
    document.body.dataset.typing = typing;
    this.#hosted = hosted;
    if (typing === this.#typing) {
      return;
    }
    const tapped = this.#tapped;
    [this.#typing, this.#tapped, this.#tappedButton] = [typing, false, undefined];
    if (typing === "keys") {
      this.#after(LOWER_MS, () => this.#lower());
    } else if (this.#isUp()) {
      this.#raise();
    } else if (byTouch.matches && tapped) {
      this.#after(RAISE_MS, () => this.#hosted || this.#raise());
    }
  }

  /** A tap in the last call brings no keyboard in this one. */
  beginCall() {
    this.#tapped = false;
  }

  /**
   * @param {number} wait
   * @param {() => unknown} action
   */
  #after(wait, action) {
    clearTimeout(this.#pending);
    this.#pending = window.setTimeout(action, wait);
  }

  /** If the cursor has come to the button that was just tapped, that is a field of a form. */
  cursorMoved() {
    const { y, height } = this.#field().getBoundingClientRect();
    const [button, middle] = [this.#tappedButton, y + height / 2];
    if (button && button.top < middle && middle < button.bottom) {
      this.#raise();
    }
  }

  #field() {
    return this.#typing === "secret" ? this.#secret : this.#text;
  }

  #isUp() {
    return document.activeElement === this.#text || document.activeElement === this.#secret;
  }

  #raise() {
    clearTimeout(this.#pending);
    this.#tappedButton = undefined;
    this.#field().focus({ preventScroll: true });
  }

  /** The terminal takes the focus back, for any real keys. Its own field brings no keyboard. */
  #lower() {
    this.#tappedButton = undefined;
    if (this.#isUp()) {
      this.#text.blur();
      this.#secret.blur();
      element("terminal").querySelector("textarea")?.focus({ preventScroll: true });
    }
  }
}

/** @param {import("@xterm/xterm").Terminal} terminal */
export function wireRealKeyboard(terminal) {
  const keepPhoneKeyboardAway = () => terminal.textarea?.setAttribute("inputmode", byTouch.matches ? "none" : "text");
  keepPhoneKeyboardAway();
  byTouch.addEventListener("change", keepPhoneKeyboardAway);
  // A click on a link or beside the screen must not leave the keys with nowhere to go.
  document.addEventListener("click", () => byTouch.matches || terminal.focus());
  // Paste and copy are left to the browser.
  terminal.attachCustomKeyEventHandler(({ ctrlKey, altKey, key }) => {
    const letter = ctrlKey && !altKey && key.toLowerCase();
    return !(letter === "v" || (letter === "c" && terminal.hasSelection()));
  });
}
