// The keys that the page shows on a touch screen.

/** @typedef {(text: string) => void} Send */

/** @type {Record<string, string>} */
export const SEQUENCES = {
  ArrowUp: "\x1b[A",
  ArrowDown: "\x1b[B",
  ArrowRight: "\x1b[C",
  ArrowLeft: "\x1b[D",
  PageUp: "\x1b[5~",
  PageDown: "\x1b[6~",
  Enter: "\r",
  Escape: "\x1b",
  Tab: "\t",
};
const FIRST_REPEAT_MS = 220;
const REPEAT_MS = 70;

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

/** @param {Send} send */
export function wireKeys(send) {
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
}
