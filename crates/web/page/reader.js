// The terminal's text for a screen reader: all of it to browse, and what is new read out.
// xterm.js has a mode for this, but it reads the bytes as they come, art and all, and a screen
// that is drawn by its changes comes as scraps of words.

import { element } from "./dom.js";

/** Lines, blocks, shapes and dots, which are only ever drawing. */
const ART = /[\u2500-\u25ff·∙•]/g;
/** The screen is read when it has been still for the first time, or busy for the second. */
const STILL_MS = 300;
const BUSY_MS = 3000;

/**
 * A row without its drawing, or nothing if that leaves no letter or digit.
 * @param {string} row
 */
export function words(row) {
  const text = row.replace(ART, " ").replace(/\s+/g, " ").trim();
  return /[\p{L}\p{N}]/u.test(text) ? text : "";
}

/** @param {string[]} lines */
function paragraphs(lines) {
  return lines.map((textContent) => Object.assign(document.createElement("p"), { textContent }));
}

/** @param {import("@xterm/xterm").Terminal} terminal */
export function wireReader(terminal) {
  /** @type {string[]} */
  let before = [];
  let [still, busy] = [0, 0];
  const read = () => {
    clearTimeout(still);
    clearTimeout(busy);
    busy = 0;
    const lines = terminal.buffer.active;
    const rows = Array.from({ length: terminal.rows }, (_, y) =>
      words(lines.getLine(lines.baseY + y)?.translateToString(true) ?? ""),
    );
    if (rows.join("\n") === before.join("\n")) {
      return;
    }
    // The reader has already spoken the keys that lengthen or shorten the prompt's row.
    const [was, is] = [before[lines.cursorY], rows[lines.cursorY]];
    const isEcho = was && (is.startsWith(was) || was.startsWith(is));
    const news = rows.filter((row, y) => row && !before.includes(row) && !(isEcho && y === lines.cursorY));
    element("text").replaceChildren(...paragraphs(rows.filter(Boolean)));
    if (news.length > 0) {
      element("news").replaceChildren(...paragraphs(news));
    }
    before = rows;
  };
  terminal.onWriteParsed(() => {
    clearTimeout(still);
    still = window.setTimeout(read, STILL_MS);
    busy ||= window.setTimeout(read, BUSY_MS);
  });
}
