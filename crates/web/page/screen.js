// The terminal: xterm.js in our colours, with its faults worked around.

import { element } from "./dom.js";

/** @typedef {import("@xterm/xterm").Terminal} Xterm */

/** The palette in base.css, under xterm.js's names. */
function theme() {
  const style = getComputedStyle(document.documentElement);
  /** @type {Record<string, string>} */
  const colors = {};
  for (const name of ["Black", "Red", "Green", "Yellow", "Blue", "Magenta", "Cyan", "White"]) {
    const ours = name === "Yellow" ? "brown" : name.toLowerCase();
    colors[name.toLowerCase()] = style.getPropertyValue(`--${ours}`);
    colors[`bright${name}`] = style.getPropertyValue(`--bright-${ours}`);
  }
  return { ...colors, background: colors.black, foreground: colors.white, cursor: colors.white };
}

/** xterm.js writes style sheets, which our security policy admits only with the page's nonce. */
function signStyleSheets() {
  const create = document.createElement.bind(document);
  const { nonce } = element("styles");
  document.createElement = (/** @type {string} */ tag) =>
    Object.assign(create(tag), tag === "style" ? { nonce } : {});
}

/**
 * A browser that imitates a phone reports sizes in the real screen's pixels, and xterm.js would
 * draw at the wrong scale. Without those reports it works the size out itself, as on Safari.
 */
function distrustImitatedPixels() {
  const observer = new ResizeObserver(([entry]) => {
    const reported = entry.devicePixelContentBoxSize?.[0].inlineSize;
    if (Math.abs(reported - entry.contentRect.width * devicePixelRatio) > 2) {
      Reflect.deleteProperty(ResizeObserverEntry.prototype, "devicePixelContentBoxSize");
    }
  });
  observer.observe(document.body);
}

/**
 * A reset makes xterm.js forget its row height for two frames. If the browser reports a scroll in
 * that time, as it does when lines that had scrolled off are gone, xterm.js divides by that zero,
 * takes NaN for its top row and never draws again. Both a new call and a door can reset it.
 * @param {Xterm} terminal
 */
function ignoreScrollsAfterReset(terminal) {
  terminal.buffer.onBufferChange(async () => {
    const ignore = (/** @type {Event} */ event) => event.stopPropagation();
    element("screen").addEventListener("scroll", ignore, { capture: true });
    // In each frame this runs before xterm.js does, so it has to wait for one more.
    for (let frame = 0; frame < 3; frame++) {
      await new Promise(requestAnimationFrame);
    }
    element("screen").removeEventListener("scroll", ignore, { capture: true });
  });
}

/**
 * Puts a terminal on the page.
 * @returns {Xterm}
 */
export function openTerminal() {
  signStyleSheets();
  distrustImitatedPixels();
  const terminal = new Terminal({
    scrollback: 0,
    cursorBlink: true,
    cursorStyle: "underline",
    cursorInactiveStyle: "underline",
    fontFamily: getComputedStyle(document.body).fontFamily,
    // Bold is a colour on a PC, not a weight.
    fontWeightBold: "normal",
    theme: theme(),
  });
  terminal.open(element("terminal"));
  terminal.loadAddon(new CanvasAddon.CanvasAddon());
  ignoreScrollsAfterReset(terminal);
  return terminal;
}
