// The places on the screen that take a tap or a click. Each is covered by a clear button, so that
// the browser shows the pointer, forgives a finger that just misses, and tells a screen reader.

import { element } from "./dom.js";
import { words } from "./reader.js";
import { byTouch } from "./shape.js";

/** @typedef {[x: number, y: number, width: number, height: number]} Place In cells, from 0. */

/** A button's text is drawn a moment after its place is known. */
const LABEL_MS = 200;

export class Buttons {
  #terminal;
  #click;
  /** @type {Place[]} */
  #places = [];
  #labelling = 0;

  /**
   * @param {import("@xterm/xterm").Terminal} terminal
   * @param {(x: number, y: number) => void} click
   */
  constructor(terminal, click) {
    this.#terminal = terminal;
    this.#click = click;
    terminal.onResize(() => this.#scale());
    this.#scale();
    terminal.onWriteParsed(() => {
      if (!this.#labelling) {
        this.#labelling = window.setTimeout(() => this.#label(), LABEL_MS);
      }
    });
    // The keys must go on to wherever they were going.
    element("buttons").addEventListener("mousedown", (event) => event.preventDefault());
  }

  /** @param {Place[]} places */
  show(places) {
    if (String(places) !== String(this.#places)) {
      this.#places = places;
      element("buttons").replaceChildren(...places.map((place) => this.#button(place)));
    }
  }

  /** @param {Place} place */
  #button([x, y, width, height]) {
    const button = document.createElement("button");
    button.tabIndex = -1;
    button.style.gridArea = `${y + 1} / ${x + 1} / span ${height} / span ${width}`;
    // The second half of a double click was meant for the screen that the first half ended.
    let isClicked = false;
    button.addEventListener("click", ({ detail }) => {
      if (detail <= 1 || isClicked || byTouch.matches) {
        this.#click(x, y);
      }
      isClicked = true;
    });
    return button;
  }

  #scale() {
    const { cols, rows } = this.#terminal;
    element("buttons").style.gridTemplate = `repeat(${rows}, 1fr) / repeat(${cols}, 1fr)`;
  }

  #label() {
    this.#labelling = 0;
    const lines = this.#terminal.buffer.active;
    this.#places.forEach(([x, y, width, height], index) => {
      const row = (/** @type {number} */ down) =>
        lines.getLine(lines.baseY + y + down)?.translateToString(true, x, x + width);
      const text = Array.from({ length: height }, (_, down) => row(down)).join(" ");
      const button = element("buttons").children[index];
      button.ariaLabel = words(text);
      // A form's field is a button too, and a long press there has to find the field for typing.
      const [across, down] = [lines.cursorX - x, lines.cursorY - y];
      button.classList.toggle("at-cursor", across >= 0 && across < width && down >= 0 && down < height);
    });
  }
}
