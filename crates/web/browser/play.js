// Signs up in a real Chromium by clicks or taps, plays tt, and finds the score on the web board.
// Prints the score.
//
//     node play.js URL desktop|phone HANDLE

import assert from "node:assert/strict";
import {
  DEVICES,
  PHONE,
  expect,
  expectDrawn,
  inChromium,
  isFitted,
  look,
  middleOf,
  photograph,
  showsCursor,
  until,
} from "./support.js";

/** @typedef {import("playwright-core").Page} Page */

const PASSWORD = "open sesame";

const [url, device, handle] = process.argv.slice(2);
const byTouch = DEVICES[device].hasTouch;
/** @type {import("playwright-core").WebSocket} */
let line;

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
 * Taps or clicks the words that `pattern` finds, once they are on a button.
 * @param {Page} page
 * @param {RegExp} pattern
 */
async function choose(page, pattern) {
  await until(page, `a button for ${pattern}`, async (seen) => {
    const places = seen.text.split("\n").map((line, row) => ({ column: line.search(pattern), row }));
    for (const { column, row } of places.filter(({ column }) => column >= 0)) {
      const { x, y } = middleOf(seen, column, row);
      const isButton = await page.evaluate(([x, y]) => document.elementFromPoint(x, y)?.matches("button"), [x, y]);
      if (isButton) {
        await (byTouch ? page.touchscreen.tap(x, y) : page.mouse.click(x, y));
        return true;
      }
    }
    return false;
  });
}

/**
 * Changes a phone's window, and waits until the board has drawn for it.
 * @param {Page} page
 * @param {keyof typeof PHONE} shape
 * @param {RegExp} pattern Something that has to be on the new screen.
 */
async function hold(page, shape, pattern) {
  const { columns, rows } = await look(page);
  const redrawn = line.waitForEvent("framereceived", ({ payload }) => payload.includes("\x1b[2J"));
  await Promise.all([redrawn, page.setViewportSize(PHONE[shape])]);
  await until(page, `a size for ${shape}`, (seen) => seen.columns !== columns || seen.rows !== rows);
  await expect(page, pattern);
}

/**
 * All of the terminal is in view, in readable type, and with as many pixels as the screen has.
 * @param {Page} page
 */
async function checkFit(page) {
  const { font, columns, drawn } = await until(page, "a terminal that fits", isFitted);
  assert(byTouch ? font >= 13 : font > 20 && columns === 80);
  const width = await page.evaluate(() => (document.querySelector("canvas")?.width ?? 0) / devicePixelRatio);
  assert(Math.abs(width - drawn.width) < 2);
}

/** @param {Page} page */
async function signUp(page) {
  await expect(page, /New account/);
  await checkFit(page);
  await photograph(page, `${device}-welcome`);
  await choose(page, /New account/);
  await expect(page, /Handle/);
  if (byTouch) {
    await until(page, "the keyboard", ({ focus }) => focus === "typing");
    for (const shape of /** @type {const} */ (["sidewaysTyping", "uprightTyping"])) {
      await hold(page, shape, /Handle/);
      await until(page, "the prompt", showsCursor);
      await photograph(page, `${device}-form-${shape}`);
    }
  }
  await type(page, `${handle}x`);
  await page.keyboard.press("Backspace");
  await page.keyboard.press("Enter");
  if (byTouch) {
    await page.waitForSelector("input[type=password]:focus");
  }
  for (const password of [PASSWORD, PASSWORD]) {
    await type(page, password);
    await page.keyboard.press("Enter");
  }
  await expect(page, /Lobby/);
  if (byTouch) {
    await until(page, "the keyboard put away", ({ focus }) => !focus);
    await hold(page, "upright", /Lobby/);
  }
  await photograph(page, `${device}-lobby`);
}

/**
 * Drops a few pieces, and returns the score.
 * @param {Page} page
 */
async function playTt(page) {
  await choose(page, /Tetris/);
  await choose(page, /Play/);
  await expect(page, /Score/);
  // This skips the countdown.
  await press(page, "Enter");
  for (const key of ["ArrowLeft", "ArrowRight", "ArrowUp"]) {
    for (const each of [key, key, key, " "]) {
      await press(page, each);
    }
  }
  await expect(page, /Pieces +([3-9]|\d\d)/);
  await photograph(page, `${device}-tt`);
  if (byTouch) {
    await page.tap("#glass");
    assert(!(await look(page)).focus, "a tap in the game brought the keyboard");
    await hold(page, "sideways", /Score/);
    await checkFit(page);
    assert(await page.isVisible(".moves"));
    await photograph(page, `${device}-tt-sideways`);
    await hold(page, "upright", /Score/);
  }
  // On a busy machine the pile may have reached the top by now.
  if (!(await look(page)).text.includes("Play again")) {
    await press(page, "q");
  }
  return (await expect(page, /Score (\d+)\s[^]*Play again/))[1];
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
  await photograph(board, `${device}-scores`);
  await board.close();
}

/** @param {Page} page */
async function hangUpAndCallAgain(page) {
  await press(page, "Escape");
  await expect(page, /Lobby/);
  await choose(page, /Goodbye/);
  await page.waitForSelector("#redial");
  await photograph(page, `${device}-goodbye`);
  await page.click("#redial");
  await expect(page, /New account/);
  await expectDrawn(page);
}

await inChromium(url, device, async (page) => {
  [line] = await Promise.all([page.waitForEvent("websocket"), page.goto(url)]);
  await signUp(page);
  const score = await playTt(page);
  await findScore(page, score);
  await hangUpAndCallAgain(page);
  console.log(score);
});
