// The terminal: its colours, and a font size at which 80x24 just fits the window.

import { element } from "./dom.js";

/** @typedef {import("@xterm/xterm").Terminal} Xterm */

const COLUMNS = 80;
const MIN_ROWS = 24;
const MAX_ROWS = 50;
/** The columns in view when zoomed: enough for the middle of a game. */
const ZOOMED_COLUMNS = 46;
/** The most that a cell's height is stretched, over its width. */
const TALLEST_CELL = 2.5;
/** The least and the most pixels of font size. */
const SMALLEST_FONT = 4;
const LARGEST_FONT = 48;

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
 * The width and height of a cell, as it is drawn now.
 * @param {Xterm} terminal
 */
function cell(terminal) {
  const drawn = element("screen").querySelector(".xterm-screen")?.getBoundingClientRect();
  return { width: (drawn?.width ?? 0) / terminal.cols, height: (drawn?.height ?? 0) / terminal.rows };
}

/**
 * Takes the largest font that fits, and then as many rows as there is room for.
 * @param {Xterm} terminal
 */
function fit(terminal) {
  const glass = element("glass");
  const columns = element("zoom").ariaPressed === "true" ? ZOOMED_COLUMNS : COLUMNS;
  const widest = glass.clientWidth / columns;
  const tallest = glass.clientHeight / MIN_ROWS;

  // Cells are rounded to whole pixels, so start a little high and step down.
  terminal.options.lineHeight = 1;
  let drawn = cell(terminal);
  const growth = Math.min(widest / drawn.width, tallest / drawn.height) || 1;
  let size = Math.min((terminal.options.fontSize ?? 1) * growth * 1.06, LARGEST_FONT);
  do {
    terminal.options.fontSize = Math.max(size, SMALLEST_FONT);
    drawn = cell(terminal);
    size *= 0.98;
  } while ((drawn.width > widest || drawn.height > tallest) && size > SMALLEST_FONT);

  const height = Math.min(tallest, drawn.width * TALLEST_CELL);
  terminal.options.lineHeight = Math.max(1, height / drawn.height || 1);
  const rows = Math.floor(glass.clientHeight / cell(terminal).height) || MIN_ROWS;
  terminal.resize(COLUMNS, Math.min(Math.max(rows, MIN_ROWS), MAX_ROWS));
  glass.scrollLeft = (glass.scrollWidth - glass.clientWidth) / 2;
}

/**
 * Puts a terminal on the page and keeps it fitted.
 * @returns {Xterm}
 */
export function openTerminal() {
  signStyleSheets();
  distrustImitatedPixels();
  const terminal = new Terminal({
    cols: COLUMNS,
    rows: MIN_ROWS,
    cursorBlink: true,
    cursorStyle: "underline",
    cursorInactiveStyle: "underline",
    fontFamily: getComputedStyle(document.body).fontFamily,
    // Bold is a colour on a PC, not a weight.
    fontWeightBold: "normal",
    theme: theme(),
  });
  terminal.open(element("screen"));
  terminal.loadAddon(new CanvasAddon.CanvasAddon());
  ignoreScrollsAfterReset(terminal);

  fit(terminal);
  new ResizeObserver(() => fit(terminal)).observe(element("glass"));
  const zoom = element("zoom");
  zoom.addEventListener("click", () => {
    zoom.ariaPressed = String(zoom.ariaPressed !== "true");
    fit(terminal);
  });
  // An iPhone lays its keyboard over the page instead of making the page smaller.
  visualViewport?.addEventListener("resize", () => {
    const height = visualViewport ? visualViewport.height * visualViewport.scale : innerHeight;
    document.body.style.setProperty("--visible-height", `${height}px`);
    scrollTo(0, 0);
  });
  return terminal;
}
