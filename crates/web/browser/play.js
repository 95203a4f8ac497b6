// Signs up in a real Chromium, plays tt, and finds the score on the web board. Prints the score.
//
//     node play.js URL desktop|phone HANDLE
//
// CHROMIUM names the browser if it is not on PATH. SCREENSHOTS names a folder for pictures.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

/** @type {Record<string, import("playwright-core").BrowserContextOptions>} */
const DEVICES = {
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
// Rarely, xterm.js 5.5 throws this from its own drawing code, for a row that its buffer does not
// have. The call goes on, and the page never calls that function.
const XTERM_MISSED_FRAME = "reading 'loadCell'";
const PASSWORD = "open sesame";

const [url, device, handle] = process.argv.slice(2);
const byTouch = DEVICES[device].hasTouch;

/**
 * The text in the terminal.
 * @param {Page} page
 * @returns {Promise<string>}
 */
function screen(page) {
  return page.evaluate(async (script) => {
    /** @type {{terminal: import("@xterm/xterm").Terminal}} */
    const { terminal } = await import(script);
    const lines = terminal.buffer.active;
    const line = (/** @type {number} */ row) => lines.getLine(lines.baseY + row)?.translateToString();
    return Array.from({ length: terminal.rows }, (_, row) => line(row)).join("\n");
  }, `${url}page/main.js`);
}

/**
 * @param {Page} page
 * @param {RegExp} pattern
 */
async function expect(page, pattern) {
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
 * A key on the keyboard, or on a phone the same key on the page.
 * @param {Page} page
 * @param {string} key
 */
function press(page, key) {
  return byTouch ? page.tap(`[data-key="${key}"]`) : page.keyboard.press(key);
}

/**
 * A phone's keyboard inserts text without pressing keys.
 * @param {Page} page
 * @param {string} text
 */
function type(page, text) {
  return byTouch ? page.keyboard.insertText(text) : page.keyboard.type(text);
}

/**
 * @param {Page} page
 * @param {string} name
 */
async function photograph(page, name) {
  if (process.env.SCREENSHOTS) {
    await page.screenshot({ path: `${process.env.SCREENSHOTS}/${device}-${name}.png` });
  }
}

/**
 * All of the terminal is in view, and it is drawn with as many pixels as the screen has.
 * @param {Page} page
 */
async function checkFit(page) {
  await page.waitForFunction(() => {
    const glass = document.querySelector("#glass")?.getBoundingClientRect();
    const canvas = document.querySelector("canvas");
    if (!glass || !canvas) {
      return false;
    }
    const { width, height } = canvas.getBoundingClientRect();
    const filled = Math.max(width / glass.width, height / glass.height);
    return filled > 0.85 && filled <= 1 && Math.abs(canvas.width / devicePixelRatio - width) < 2;
  });
}

/** @param {Page} page */
async function signUp(page) {
  await expect(page, /New account/);
  await checkFit(page);
  await photograph(page, "welcome");
  if (byTouch) {
    await page.tap("#keyboard");
  }
  await type(page, "N");
  await expect(page, /Password again/);
  await type(page, `${handle}x`);
  await page.keyboard.press("Backspace");
  await type(page, `\n${PASSWORD}\n${PASSWORD}\n`);
  await expect(page, /Lobby/);
  await photograph(page, "lobby");
  await type(page, "T");
  if (byTouch) {
    await page.tap("#keyboard");
  }
}

/** @param {Page} page */
async function toggleZoom(page) {
  if (byTouch) {
    const width = async () => (await page.locator("#screen").boundingBox())?.width;
    const before = await width();
    await page.tap("#zoom");
    assert.notEqual(await width(), before);
  }
}

/**
 * Drops a few pieces, and returns the score.
 * @param {Page} page
 */
async function playTt(page) {
  await expect(page, /T E R M I N A L S/);
  await toggleZoom(page);
  await press(page, "Enter");
  await expect(page, /Tally/);
  for (const key of ["ArrowLeft", "ArrowRight", "ArrowUp"]) {
    for (const each of [key, key, key, " "]) {
      await press(page, each);
    }
  }
  await expect(page, /Pieces +([3-9]|\d\d)/);
  await photograph(page, "tt");
  await toggleZoom(page);
  // On a busy machine the pile may have reached the top by now.
  if (!(await screen(page)).includes("Your game")) {
    await press(page, "q");
  }
  return (await expect(page, /Score (\d+) +Level/))[1];
}

/**
 * @param {Page} page
 * @param {string} score
 */
async function findScore(page, score) {
  const [board] = await Promise.all([page.context().waitForEvent("page"), page.click("text=Scores")]);
  const row = board.locator("#tt .top tbody tr", { hasText: handle });
  assert.equal(await row.locator(".score").textContent(), score);
  assert(await board.evaluate(() => document.body.scrollWidth <= document.documentElement.clientWidth));
  await photograph(board, "scores");
  await board.close();
}

/** @param {Page} page */
async function hangUpAndCallAgain(page) {
  await press(page, "Escape");
  await expect(page, /Lobby/);
  await press(page, "q");
  await page.click("#redial");
  await expect(page, /New account/);
}

const executablePath =
  process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath, args: QUIET });
try {
  const context = await browser.newContext(DEVICES[device]);
  context.setDefaultTimeout(PATIENCE_MS);
  /** @type {string[]} */
  const faults = [];
  context.on("weberror", (fault) => {
    if (!fault.error().message.includes(XTERM_MISSED_FRAME)) {
      faults.push(fault.error().stack ?? String(fault.error()));
    }
  });
  context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  context.on("request", (request) => request.url().startsWith(url) || faults.push(request.url()));

  const page = await context.newPage();
  await page.goto(url);
  await signUp(page);
  const score = await playTt(page);
  await findScore(page, score);
  await page.setViewportSize({ width: 740, height: 360 });
  await checkFit(page);
  await photograph(page, "sideways");
  await hangUpAndCallAgain(page);
  assert.deepEqual(faults, []);
  console.log(score);
} finally {
  await browser.close();
}
