// Loses the line in a real Chromium, and checks that the next call is made and drawn.
//
//     node redial.js URL restart|timeout|silence|reset
//
// Each time that it prints a line, whoever runs it restarts the board and sends a line back.

import assert from "node:assert/strict";
import { once } from "node:events";
import { callStandIn, expect, expectDrawn, inChromium, photograph } from "./support.js";

/** @typedef {import("playwright-core").Page} Page */

const [url, test] = process.argv.slice(2);

/** The board comes back on the same port. */
async function restartBoard() {
  console.log("restart");
  await once(process.stdin.resume(), "data");
  process.stdin.pause();
}

/**
 * Waits for the call that `cause` leads to, and for its welcome screen to be drawn.
 * @param {Page} page
 * @param {() => unknown} cause
 */
async function expectNewCall(page, cause) {
  await Promise.all([page.waitForEvent("websocket"), cause()]);
  await expect(page, /^(?![^]*(shutting down|too long))[^]*New account/);
  await expectDrawn(page);
}

/** @type {Record<string, (page: Page) => Promise<void>>} */
const TESTS = {
  async restart(page) {
    await expectNewCall(page, () => page.goto(url));
    await expectNewCall(page, restartBoard);
    await page.keyboard.type("G");
    await expect(page, /Lobby/);
    await expectNewCall(page, restartBoard);
  },

  async timeout(page) {
    await expectNewCall(page, () => page.goto(url));
    await page.keyboard.type("G");
    // The shortest idle limit is a minute.
    await page.waitForSelector("#redial", { timeout: 180_000 });
    await expect(page, /idle for too long/);
    await photograph(page, "timed-out");
    await expectNewCall(page, () => page.click("#redial"));
  },

  async silence(page) {
    await page.clock.install();
    const line = await callStandIn(page, url);
    await page.waitForSelector("#carrier.lit");
    // From here on, the page's time moves only when the test moves it.
    await page.clock.pauseAt((await page.evaluate(() => Date.now())) + 10_000);
    for (let beat = 0; beat < 6; beat++) {
      line.send(Buffer.alloc(0));
      await page.clock.runFor(10_000);
      assert(await page.isHidden("#notice"), "a quiet line was taken for a dead one");
    }
    for (let seconds = 10; await page.isHidden("#notice"); seconds++) {
      assert(seconds < 30, "the page never noticed the silence");
      await page.clock.runFor(1000);
    }
    assert.equal(await page.textContent("#result"), "NO CARRIER");
  },

  /** A hosted door can reset the terminal too, at a moment when it has just scrolled. */
  async reset(page) {
    const line = await callStandIn(page, url);
    line.send(JSON.stringify({ typing: "text", hosted: true, buttons: [] }));
    line.send(Buffer.from("\n".repeat(100)));
    await page.waitForFunction(() => document.querySelector(".xterm-viewport")?.scrollTop);
    await page.evaluate(async (script) => {
      const { terminal } = await import(script);
      await new Promise((resolve) => terminal.write("\x1bc", resolve));
      document.querySelector(".xterm-viewport")?.scrollTo(0, 0);
      await new Promise(requestAnimationFrame);
    }, `${url}page/main.js`);
    line.send(Buffer.from("After the reset"));
    await expect(page, /After the reset/);
    await expectDrawn(page);
  },
};

await inChromium(url, "desktop", async (page) => {
  await TESTS[test](page);
  await photograph(page, test);
});
