// Typing on a touch screen: the keys on the page, and the phone's own keyboard.

import { element } from "./dom.js";

/** @typedef {(text: string) => void} Send */

/** @type {Record<string, string>} */
const SEQUENCES = {
  ArrowUp: "\x1b[A",
  ArrowDown: "\x1b[B",
  ArrowRight: "\x1b[C",
  ArrowLeft: "\x1b[D",
  Enter: "\r",
  Escape: "\x1b",
  Tab: "\t",
};
const BACKSPACE = "\b";
const FIRST_REPEAT_MS = 220;
const REPEAT_MS = 70;
/** A phone reports no backspace in an empty field, so the field is never empty. */
const PADDING = " ".repeat(40);

/**
 * A key acts when it is touched, not when it is let go: a game cannot wait.
 * @param {HTMLElement} button
 * @param {Send} send
 */
function wireKey(button, send) {
  const key = button.dataset.key ?? "";
  let timer = 0;
  /** @param {number} wait */
  const press = (wait) => {
    send(SEQUENCES[key] ?? key);
    if ("repeats" in button.dataset) {
      timer = window.setTimeout(press, wait, REPEAT_MS);
    }
  };
  const release = () => {
    clearTimeout(timer);
    button.classList.remove("held");
  };
  button.addEventListener("pointerdown", () => {
    release();
    button.classList.add("held");
    press(FIRST_REPEAT_MS);
  });
  for (const event of ["pointerup", "pointercancel", "pointerleave"]) {
    button.addEventListener(event, release);
  }
  // A screen reader clicks without a pointer.
  button.addEventListener("click", (event) => {
    if (event.detail === 0) {
      press(FIRST_REPEAT_MS);
      release();
    }
  });
}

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
 * Phone keyboards hold a word back until it is finished, but a hot key has to go at once.
 * So they type into a field of ours, and each change to it is sent as keys.
 * @param {Send} send
 */
function wireKeyboard(send) {
  const field = /** @type {HTMLTextAreaElement} */ (element("typing"));
  let before = PADDING;
  const reset = () => {
    field.value = before = PADDING;
  };
  field.addEventListener("focus", reset);
  field.addEventListener("input", () => {
    send(keysBetween([...before], [...field.value]));
    before = field.value;
    if (before === "" || before.endsWith("\n")) {
      reset();
    }
  });
  // A tablet may have real keys too.
  field.addEventListener("keydown", (event) => {
    if (event.key in SEQUENCES) {
      event.preventDefault();
      send(SEQUENCES[event.key]);
      reset();
    }
  });
  element("keyboard").addEventListener("click", () => {
    if (document.activeElement === field) {
      field.blur();
    } else {
      field.focus();
    }
  });
  const terminalField = element("screen").querySelector("textarea");
  if (matchMedia("(pointer: coarse)").matches) {
    terminalField?.setAttribute("inputmode", "none");
    element("glass").addEventListener("click", () => field.focus());
  } else {
    // A click on a link or beside the screen must not leave the keys with nowhere to go.
    document.addEventListener("click", () => terminalField?.focus());
  }
}

/** @param {Send} send */
export function wireTouch(send) {
  for (const button of document.querySelectorAll("button")) {
    if (button.dataset.key) {
      wireKey(button, send);
    }
  }
  for (const keys of document.querySelectorAll(".keys")) {
    // Taking the focus would put the phone's keyboard away.
    keys.addEventListener("mousedown", (event) => event.preventDefault());
    keys.addEventListener("contextmenu", (event) => event.preventDefault());
  }
  wireKeyboard(send);
}
