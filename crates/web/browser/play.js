// Signs up in a real Chromium, plays tt, and finds the score on the web board. Prints the score.
//
//     node play.js URL desktop|phone HANDLE

import assert from "node:assert/strict";
import { DEVICES, expect, expectDrawn, inChromium, photograph, screen } from "./support.js";

/** @typedef {import("playwright-core").Page} Page */

const PASSWORD = "open sesame";

const [url, device, handle] = process.argv.slice(2);
const byTouch = DEVICES[device].hasTouch;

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
  await photograph(page, `${device}-welcome`);
  if (byTouch) {
    await page.tap("#keyboard");
  }
  await type(page, "N");
  await expect(page, /Password again/);
  await type(page, `${handle}x`);
  await page.keyboard.press("Backspace");
  await type(page, `\n${PASSWORD}\n${PASSWORD}\n`);
  await expect(page, /Lobby/);
  await photograph(page, `${device}-lobby`);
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
  await photograph(page, `${device}-tt`);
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
  await photograph(board, `${device}-scores`);
  await board.close();
}

/** @param {Page} page */
async function hangUpAndCallAgain(page) {
  await press(page, "Escape");
  await expect(page, /Lobby/);
  await press(page, "q");
  await page.click("#redial");
  await expect(page, /New account/);
  await expectDrawn(page);
}

await inChromium(url, device, async (page) => {
  await page.goto(url);
  await signUp(page);
  const score = await playTt(page);
  await findScore(page, score);
  await page.setViewportSize({ width: 740, height: 360 });
  await checkFit(page);
  await photograph(page, `${device}-sideways`);
  await hangUpAndCallAgain(page);
  console.log(score);
});
