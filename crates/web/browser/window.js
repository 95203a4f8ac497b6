// Presses real keys in a real window. Keys that a script sends go straight to the page, and so
// never meet the shortcuts that a browser keeps for itself.
//
//     xvfb-run node window.js URL

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { expect, inChromium, until } from "./support.js";

const [url] = process.argv.slice(2);

/** @param {string[]} words */
function xdotool(...words) {
  execFileSync("xdotool", words);
}

await inChromium(url, "window", async (page) => {
  let sent = "";
  page.on("websocket", (socket) => {
    socket.on("framesent", ({ payload }) => (sent += typeof payload === "string" ? "" : payload.toString()));
  });
  await page.goto(url);
  await expect(page, /New account/);
  // With no window manager, the keys go to the window under the pointer.
  const [x, y] = await page.evaluate(() => [screenX + 4, screenY + outerHeight - innerHeight / 2]);
  xdotool("mousemove", String(Math.round(x) + 20), String(Math.round(y)), "click", "1");

  xdotool("key", "n");
  await expect(page, /Password/);
  await page.context().grantPermissions(["clipboard-write"]);
  await page.evaluate(() => navigator.clipboard.writeText("Comet"));
  xdotool("key", "ctrl+v");
  await expect(page, /Comet/);
  assert(!sent.includes("\x16"), "Ctrl-V was typed as well");

  // A search box would take the keys that follow.
  xdotool("key", "ctrl+e", "s");
  await until(page, "Ctrl-E and an S", () => sent.includes("\x05") && sent.includes("s"));

  const [question] = await Promise.all([page.waitForEvent("dialog"), xdotool("key", "ctrl+w")]);
  assert.equal(question.type(), "beforeunload");
  await question.dismiss();
  await page.keyboard.press("Escape");
  await expect(page, /Goodbye/);
  await page.keyboard.press("q");
  await page.waitForSelector("#redial");

  page.on("dialog", () => assert.fail("the page asked after the call had ended"));
  await Promise.all([page.waitForEvent("close"), xdotool("key", "ctrl+w")]);
});
