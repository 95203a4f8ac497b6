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
  phone: { viewport: { width: 390, height: 740 }, deviceScaleFactor: 3, isMobile: true, hasTouch: true },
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
 * The text in the terminal.
 * @param {Page} page
 * @returns {Promise<string>}
 */
export function screen(page) {
  return page.evaluate(async (script) => {
    /** @type {{terminal: import("@xterm/xterm").Terminal}} */
    const { terminal } = await import(script);
    const lines = terminal.buffer.active;
    const line = (/** @type {number} */ row) => lines.getLine(lines.baseY + row)?.translateToString();
    return Array.from({ length: terminal.rows }, (_, row) => line(row)).join("\n");
  }, new URL("page/main.js", page.url()).href);
}

/**
 * @param {Page} page
 * @param {RegExp} pattern
 */
export async function expect(page, pattern) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    const text = await screen(page);
    const found = text.match(pattern);
    if (found) {
      return found;
    }
    assert(Date.now() < deadline, `never saw ${pattern} on:\n${text}`);
    await page.waitForTimeout(50);
  }
}

/**
 * Waits until each cell that holds a letter has been drawn. Text can be in the terminal's memory
 * while its canvas stays black.
 * @param {Page} page
 */
export async function expectDrawn(page) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    const blank = await page.evaluate(blankLetters, (await screen(page)).split("\n"));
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
  const browser = await chromium.launch({ executablePath, args: QUIET });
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
