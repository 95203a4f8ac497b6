// What the browser tests share: a real Chromium on the page, and ways to look at its terminal.
//
// CHROMIUM names the browser if it is not on PATH. SCREENSHOTS names a folder for pictures.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

/** @type {Record<string, import("playwright-core").BrowserContextOptions>} */
export const DEVICES = {
  desktop: { viewport: { width: 1280, height: 800 } },
  // A real window, of whatever size it opens in. It needs a display.
  window: { viewport: null },
  phone: { viewport: { width: 390, height: 740 }, deviceScaleFactor: 3, isMobile: true, hasTouch: true },
};
/** What a phone leaves of the window, held each way, and with its keyboard up. */
export const PHONE = {
  upright: { width: 390, height: 740 },
  uprightTyping: { width: 390, height: 400 },
  sideways: { width: 780, height: 340 },
  sidewaysTyping: { width: 780, height: 150 },
};
const QUIET = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];
const PATIENCE_MS = 60_000;

/**
 * What the terminal holds, and where in the window it is.
 * @param {Page} page
 */
export function look(page) {
  return page.evaluate(async (script) => {
    /** @type {{terminal: import("@xterm/xterm").Terminal}} */
    const { terminal } = await import(script);
    const { cols: columns, rows, buffer, options } = terminal;
    const { cursorX, cursorY, viewportY, baseY } = buffer.active;
    const line = (/** @type {number} */ row) => buffer.active.getLine(baseY + row)?.translateToString();
    const box = (/** @type {string} */ selector) =>
      /** @type {DOMRect} */ (document.querySelector(selector)?.getBoundingClientRect().toJSON());
    return {
      text: Array.from({ length: rows }, (_, row) => line(row)).join("\n"),
      columns,
      rows,
      cursorX,
      cursorY,
      scrolledBack: baseY - viewportY,
      font: options.fontSize ?? 0,
      drawn: box(".xterm-screen"),
      glass: box("#glass"),
      focus: document.activeElement?.id,
    };
  }, new URL("page/main.js", page.url()).href);
}

/** @typedef {Awaited<ReturnType<typeof look>>} Look */

/**
 * Waits until `test` passes, and returns what it passed on.
 * @param {Page} page
 * @param {string} what
 * @param {(seen: Look) => unknown} test
 */
export async function until(page, what, test) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    const seen = await look(page);
    if (await test(seen)) {
      return seen;
    }
    const { text, ...rest } = seen;
    assert(Date.now() < deadline, `never saw ${what} in ${JSON.stringify(rest)} on:\n${text}`);
    await page.waitForTimeout(50);
  }
}

/**
 * The middle of a cell, in the window.
 * @param {Look} seen
 * @param {number} column
 * @param {number} row
 */
export function middleOf({ drawn, columns, rows }, column, row) {
  return { x: drawn.x + ((column + 0.5) * drawn.width) / columns, y: drawn.y + ((row + 0.5) * drawn.height) / rows };
}

/** @param {Look} seen */
export function showsCursor(seen) {
  const { x, y } = middleOf(seen, seen.cursorX, seen.cursorY);
  return x > seen.glass.left && x < seen.glass.right && y > seen.glass.top && y < seen.glass.bottom;
}

/**
 * Whether all of the terminal is in view, and it takes the room that there is.
 * @param {Look} seen
 */
export function isFitted({ drawn, glass }) {
  const [across, down] = [drawn.width / glass.width, drawn.height / glass.height];
  return down > 0.85 && Math.max(across, down) < 1.005;
}

/**
 * Puts a line of the test's own in the board's place.
 * @param {Page} page
 * @param {string} url
 * @returns {Promise<import("playwright-core").WebSocketRoute>}
 */
export function callStandIn(page, url) {
  return new Promise((resolve, reject) => {
    page.routeWebSocket(/call/, resolve).then(() => page.goto(url)).catch(reject);
  });
}

/**
 * @param {Page} page
 * @param {RegExp} pattern
 */
export async function expect(page, pattern) {
  const { text } = await until(page, String(pattern), ({ text }) => pattern.test(text));
  return text.match(pattern) ?? [];
}

/**
 * Waits until each cell that holds a letter has been drawn. Text can be in the terminal's memory
 * while its canvas stays black.
 * @param {Page} page
 */
export async function expectDrawn(page) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    const blank = await page.evaluate(blankLetters, (await look(page)).text.split("\n"));
    if (blank === 0) {
      return;
    }
    assert(Date.now() < deadline, `${blank} letters were never drawn`);
    await page.waitForTimeout(50);
  }
}

/**
 * Runs in the page, and counts the letters whose cell is all of one colour.
 * @param {string[]} rows
 */
function blankLetters(rows) {
  const drawn = /** @type {HTMLCanvasElement} */ (document.querySelector(".xterm-text-layer"));
  const copy = new OffscreenCanvas(drawn.width, drawn.height).getContext("2d", { willReadFrequently: true });
  copy?.drawImage(drawn, 0, 0);
  const [width, height] = [drawn.width / rows[0].length, drawn.height / rows.length];
  const letters = rows.flatMap((row, y) => [...row.matchAll(/[a-z]/gi)].map(({ index }) => [index, y]));
  return letters.filter(([x, y]) => {
    const pixels = copy?.getImageData(x * width, y * height, width, height).data.buffer;
    return new Set(new Uint32Array(pixels ?? [])).size < 2;
  }).length;
}

/**
 * @param {Page} page
 * @param {string} name
 */
export async function photograph(page, name) {
  if (process.env.SCREENSHOTS) {
    await page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}.png` });
  }
}

/**
 * Runs `test` on a blank page. Any error in the page, or request to another site, fails it.
 * @param {string} url
 * @param {string} device
 * @param {(page: Page) => Promise<void>} test
 */
export async function inChromium(url, device, test) {
  const executablePath =
    process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath, args: QUIET, headless: device !== "window" });
  try {
    const context = await browser.newContext(DEVICES[device]);
    context.setDefaultTimeout(PATIENCE_MS);
    /** @type {string[]} */
    const faults = [];
    context.on("weberror", (fault) => faults.push(fault.error().stack ?? String(fault.error())));
    context.on("console", (message) => {
      // Chromium itself reports each redial that comes before the board is back.
      if (message.type() === "error" && !/^WebSocket connection to .* failed/.test(message.text())) {
        faults.push(message.text());
      }
    });
    context.on("request", (request) => request.url().startsWith(url) || faults.push(request.url()));
    await test(await context.newPage());
    assert.deepEqual(faults, []);
  } finally {
    await browser.close();
  }
}
