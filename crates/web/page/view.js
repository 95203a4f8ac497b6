// How many columns and rows the terminal has, in what type, and which part of it is in view.

import { element } from "./dom.js";

/** @typedef {import("@xterm/xterm").Terminal} Xterm */

/** What the board's own screens can be drawn in, and what other people's doors expect. */
const SMALLEST = { columns: 32, rows: 12 };
const STANDARD = { columns: 80, rows: 24 };
const MAX_ROWS = 50;
/** Pixels of font size. Only Fit goes below the readable one. */
const FONT = { tiny: 4, readable: 13, largest: 48 };
/** The most that a cell's height is stretched, over its width. */
const TALLEST_CELL = 2.5;
/** A keyboard slides through many sizes, and the board should draw only for the last. */
const SETTLE_MS = 150;
/** The cursor is followed to where it rests, and not through all that it draws. */
const FOLLOW_MS = 60;
/** The cells kept in view beyond the cursor. */
const MARGIN = { columns: 6, rows: 1 };
/** The lines kept for a hosted door. The board's own screens would only leave scraps there. */
const SCROLLBACK = 1000;

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
function clamp(value, least, most) {
  return Math.max(least, Math.min(value || least, most));
}

export class View {
  #terminal;
  #glass = element("glass");
  /**
   * The size of a hosted door's screen. It stays as it began, since few such doors draw again.
   * @type {typeof STANDARD | undefined}
   */
  #hosted;
  /** Whether the caller has dragged the view away from the cursor, since the last key. */
  #dragged = false;
  #cursorShows = true;
  #settling = 0;
  #following = 0;

  /**
   * @param {Xterm} terminal
   * @param {() => void} followed Called when the cursor has come to rest.
   */
  constructor(terminal, followed) {
    this.#terminal = terminal;
    this.fit();
    new ResizeObserver(() => {
      this.#follow();
      clearTimeout(this.#settling);
      this.#settling = window.setTimeout(() => this.fit(), SETTLE_MS);
    }).observe(this.#glass);

    const whole = element("fit");
    whole.addEventListener("click", () => {
      whole.ariaPressed = String(whole.ariaPressed !== "true");
      this.fit();
    });
    terminal.onKey(() => this.returnToCursor());
    terminal.onWriteParsed(() => {
      clearTimeout(this.#following);
      this.#following = window.setTimeout(() => {
        this.#follow();
        followed();
      }, FOLLOW_MS);
    });
    // xterm.js does not tell whether the cursor shows, so watch the codes go by.
    for (const final of ["h", "l"]) {
      terminal.parser.registerCsiHandler({ prefix: "?", final }, (modes) => {
        if (modes.includes(25)) {
          this.#cursorShows = final === "h";
        }
        return false;
      });
    }
  }

  /** Whether somebody else's door has the terminal. */
  get hosted() {
    return this.#hosted !== undefined;
  }

  /** @param {boolean} hosted */
  setHosted(hosted) {
    if (hosted !== this.hosted) {
      this.#hosted = hosted ? { ...STANDARD, rows: Math.max(this.#terminal.rows, STANDARD.rows) } : undefined;
      this.#dragged = false;
      document.body.classList.toggle("hosted", hosted);
      this.#terminal.options.scrollback = hosted ? SCROLLBACK : 0;
      this.fit();
    }
  }

  /** Takes the largest type in which 80x24 fits. If that is too small to read, takes fewer cells. */
  fit() {
    const { clientWidth, clientHeight } = this.#glass;
    const widest = clientWidth / STANDARD.columns;
    const tallest = clientHeight / (this.#hosted ?? STANDARD).rows;
    const showsWhole = this.hosted && element("fit").ariaPressed === "true";
    this.#chooseFont(widest, tallest, showsWhole ? FONT.tiny : FONT.readable);

    const drawn = this.cell();
    const height = Math.min(tallest, drawn.width * TALLEST_CELL);
    this.#terminal.options.lineHeight = Math.max(1, height / drawn.height || 1);

    const cell = this.cell();
    // A cell's size is known only to a fraction of a pixel.
    const { columns, rows } = this.#hosted ?? {
      columns: clamp(Math.floor((clientWidth + 0.5) / cell.width), SMALLEST.columns, STANDARD.columns),
      rows: clamp(Math.floor((clientHeight + 0.5) / cell.height), SMALLEST.rows, MAX_ROWS),
    };
    this.#terminal.resize(columns, rows);
    this.#follow();
  }

  /**
   * @param {number} widest
   * @param {number} tallest
   * @param {number} smallest
   */
  #chooseFont(widest, tallest, smallest) {
    const { options } = this.#terminal;
    options.lineHeight = 1;
    let cell = this.cell();
    // Cells are rounded to whole pixels, so start a little high and step down.
    const growth = Math.min(widest / cell.width, tallest / cell.height) || 1;
    let size = (options.fontSize ?? 1) * growth * 1.06;
    do {
      options.fontSize = size = clamp(size, smallest, FONT.largest);
      cell = this.cell();
      size *= 0.98;
    } while ((cell.width > widest || cell.height > tallest) && options.fontSize > smallest);
  }

  /** The width and height of a cell, as it is drawn now. */
  cell() {
    const drawn = element("screen").querySelector(".xterm-screen")?.getBoundingClientRect();
    const { cols, rows } = this.#terminal;
    return { width: (drawn?.width ?? 0) / cols, height: (drawn?.height ?? 0) / rows };
  }

  /**
   * Moves the view by so many pixels, and says whether it could go up or down as asked.
   * @param {number} right
   * @param {number} down
   */
  pan(right, down) {
    const glass = this.#glass;
    const room = down < 0 ? glass.scrollTop : glass.scrollHeight - glass.clientHeight - glass.scrollTop;
    glass.scrollBy(right, down);
    this.#dragged = true;
    return room > 1;
  }

  returnToCursor() {
    if (this.#dragged) {
      this.#dragged = false;
      this.#follow();
    }
  }

  /** Shows as much of the top left as leaves the cursor in view. */
  #follow() {
    const { cursorX, cursorY } = this.#terminal.buffer.active;
    const cell = this.cell();
    element("screen").style.setProperty("--cursor-top", `${(cursorY + 0.5) * cell.height}px`);
    if (this.#dragged) {
      return;
    }
    // A hidden cursor is wherever the last thing was drawn. The board's own screens then have what
    // matters at their foot: the keys, a story's MORE, and the ground that words must not reach.
    if (!this.#cursorShows && !this.hosted) {
      this.#glass.scrollTo(0, this.#glass.scrollHeight);
    } else if (this.#cursorShows) {
      this.#glass.scrollTo(
        (cursorX + 1 + MARGIN.columns) * cell.width - this.#glass.clientWidth,
        (cursorY + 1 + MARGIN.rows) * cell.height - this.#glass.clientHeight,
      );
    }
  }
}
