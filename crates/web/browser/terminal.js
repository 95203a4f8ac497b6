// The terminal page by itself in a real Chromium, with the test in the board's place.
//
//     node terminal.js URL sizes|hosted|scrolling|keyboard|reader

import assert from "node:assert/strict";
import {
  PHONE,
  callStandIn,
  expect,
  inChromium,
  isFitted,
  look,
  middleOf,
  photograph,
  showsCursor,
  until,
} from "./support.js";

/** @typedef {import("playwright-core").Page} Page */

const [url, test] = process.argv.slice(2);
const [PAGE_UP, PAGE_DOWN] = ["\x1b[5~", "\x1b[6~"];
const HEARTBEAT_MS = 5000;
const FRAME_MS = 16;

/**
 * Answers the page's call, and notes all that it sends.
 * @param {Page} page
 */
async function answer(page) {
  const line = await callStandIn(page, url);
  const board = {
    keys: "",
    /** @type {{columns?: number, rows?: number, click?: number[]}[]} */
    messages: [],
    print: (/** @type {string} */ text) => line.send(Buffer.from(text)),
    hint: (/** @type {object} */ hints) =>
      line.send(JSON.stringify({ typing: "keys", hosted: false, buttons: [], ...hints })),
    /** Waits until these keys, and no others, have come since the last time. */
    async expectKeys(/** @type {string} */ keys) {
      await until(page, `the keys ${JSON.stringify(keys)}`, () => board.keys.length >= keys.length);
      assert.equal(board.keys, keys);
      board.keys = "";
    },
  };
  line.onMessage((message) => {
    if (typeof message === "string") {
      board.messages.push(JSON.parse(message));
    } else {
      board.keys += message.toString();
    }
  });
  // As from the board, or on a slow machine the page would take the line for dead.
  const heartbeat = setInterval(() => line.send(Buffer.alloc(0)), HEARTBEAT_MS).unref();
  page.on("close", () => clearInterval(heartbeat));
  await until(page, "a size", () => board.messages.some(({ columns }) => columns));
  return board;
}

/**
 * Drags a finger from the middle of the terminal's glass.
 * @param {Page} page
 * @param {number} right
 * @param {number} down
 */
async function swipe(page, right, down) {
  const { x, y, width, height } = (await look(page)).glass;
  const browser = await page.context().newCDPSession(page);
  const steps = 6;
  for (let step = 0; step <= steps; step++) {
    const touchPoints = [{ x: x + width / 2 + (right * step) / steps, y: y + height / 2 + (down * step) / steps }];
    await browser.send("Input.dispatchTouchEvent", { type: step ? "touchMove" : "touchStart", touchPoints });
  }
  // A finger that leaves while it moves is a fling, and Chromium spends the next tap on stopping it.
  await page.waitForTimeout(200);
  await browser.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
}

/**
 * @param {Page} page
 * @param {string} text
 */
async function copy(page, text) {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
}

/** @param {number} count */
function numberedLines(count) {
  return Array.from({ length: count }, (_, line) => `${`Line ${line} `.padEnd(75, ".")} end\r\n`).join("");
}

/** @type {Record<string, [device: string, test: (page: Page) => Promise<void>]>} */
const TESTS = {
  sizes: ["phone", async (page) => {
    await page.clock.install();
    const board = await answer(page);
    board.hint({ typing: "text" });
    for (const [name, size] of Object.entries(PHONE)) {
      const isTyping = name.endsWith("Typing");
      if (isTyping) {
        await page.tap("#keyboard");
      }
      await page.setViewportSize(size);
      const seen = await until(page, `a size for ${name}`, (seen) => {
        const told = board.messages.at(-1);
        const fits = size === PHONE.sidewaysTyping ? seen.rows === 12 : isFitted(seen);
        // The last shape's terminal stays until the page has settled, and may happen to fit too.
        const isRoomy = seen.font >= 13 && seen.columns >= 40 && seen.rows >= (isTyping ? 12 : 22);
        const isTold = told?.columns === seen.columns && told.rows === seen.rows;
        return fits && isRoomy && isTold && seen.glass.bottom <= size.height;
      });
      for (const row of [seen.rows, 1]) {
        board.print(`\x1b[2J\x1b[${row};1H${name} ${row}>`);
        await until(page, "the prompt", (seen) => seen.text.includes(`${name} ${row}>`) && showsCursor(seen));
      }
      board.print("\x1b[?25l");
      await until(page, "the foot of a screen with no cursor", ({ drawn, glass }) => drawn.bottom < glass.bottom + 1);
      board.print("\x1b[?25h");
      assert.equal(await page.isVisible(".moves"), !isTyping);
      if (isTyping) {
        await page.tap("#keyboard");
      }
    }

    // A keyboard slides up, by a step in each frame. The test moves the page's clock, since a busy
    // machine's frames are far enough apart to pass for rests.
    await page.setViewportSize(PHONE.upright);
    await until(page, "the upright size", (seen) => isFitted(seen) && board.messages.at(-1)?.rows === seen.rows);
    await page.clock.pauseAt((await page.evaluate(() => Date.now())) + 10_000);
    board.messages = [];
    for (let height = 720; height > 440; height -= 20) {
      await page.evaluate((height) => {
        document.body.style.setProperty("--visible-height", `${height}px`);
        return new Promise((resolve) => new ResizeObserver(() => resolve(undefined)).observe(document.body));
      }, height);
      await page.clock.runFor(FRAME_MS);
    }
    await page.clock.resume();
    await until(page, "the last size", (seen) => isFitted(seen) && board.messages.at(-1)?.rows === seen.rows);
    assert.equal(board.messages.length, 1, JSON.stringify(board.messages));
  }],

  hosted: ["phone", async (page) => {
    const board = await answer(page);
    board.hint({ typing: "text", hosted: true });
    board.print(`${numberedLines(60)}${" ".repeat(65)}Command?`);
    const seen = await until(page, "the prompt", (seen) => seen.text.includes("Command?") && showsCursor(seen));
    assert(seen.font >= 13 && seen.columns === 80 && seen.rows >= 24);
    assert.match(seen.text, /Line 59 \.+ end/);
    await photograph(page, "hosted");

    await swipe(page, 180, 100);
    await until(page, "earlier lines, from their start", (seen) => seen.scrolledBack > 0 && !showsCursor(seen));
    await page.tap('[data-key="Enter"]');
    await until(page, "the prompt again", (seen) => seen.scrolledBack === 0 && showsCursor(seen));
    await board.expectKeys("\r");

    await page.tap("#fit");
    const whole = await until(page, "all of the screen", ({ drawn, glass }) => drawn.width <= glass.width);
    assert.equal(whole.text, seen.text);
    await photograph(page, "hosted-fit");
    board.hint({});
    await until(page, "readable type", (seen) => seen.font >= 13 && isFitted(seen));
  }],

  scrolling: ["phone", async (page) => {
    const board = await answer(page);
    board.print(numberedLines(60));
    await expect(page, /Line 59/);
    await swipe(page, 0, 120);
    await board.expectKeys(PAGE_UP);
    await swipe(page, 0, -120);
    await board.expectKeys(PAGE_DOWN);
    await page.mouse.move(100, 200);
    await page.mouse.wheel(0, -100);
    await board.expectKeys(PAGE_UP);
    assert.equal((await look(page)).scrolledBack, 0);
  }],

  keyboard: ["phone", async (page) => {
    const board = await answer(page);
    const tap = async (/** @type {number} */ column, /** @type {number} */ row) => {
      const { x, y } = middleOf(await look(page), column, row);
      await page.touchscreen.tap(x, y);
    };
    board.hint({ buttons: [[4, 2, 10, 1]] });
    board.print("\x1b[3;5HLog in");
    await page.getByRole("button", { name: "Log in" }).waitFor();
    await tap(20, 15);
    await tap(6, 2);
    const seen = await until(page, "a click", () => board.messages.at(-1)?.click);
    assert.deepEqual(board.messages.filter(({ click }) => click), [{ click: [4, 2] }]);
    assert.notEqual(seen.focus, "typing");

    board.hint({ typing: "text" });
    await until(page, "the keyboard, after a tap that led to a prompt", ({ focus }) => focus === "typing");
    await page.tap("#keyboard");
    await until(page, "the keyboard put away", ({ focus }) => focus !== "typing");
    await tap(20, 15);
    await until(page, "the keyboard, after a tap on the screen", ({ focus }) => focus === "typing");
    await copy(page, "go north\n");
    await page.keyboard.press("Control+v");
    await page.tap("#paste");
    await board.expectKeys("go north\rgo north\r");
    const { x, y } = middleOf(seen, seen.cursorX, seen.cursorY);
    assert.equal(await page.evaluate(([x, y]) => document.elementFromPoint(x, y)?.id, [x, y]), "typing");

    await page.tap("#keyboard");
    board.hint({ typing: "text", buttons: [[4, 8, 10, 1]] });
    board.print("\x1b[9;5HHandle\x1b[3;5H");
    const clicks = board.messages.length;
    await page.getByRole("button", { name: "Handle" }).tap();
    await until(page, "a click on the field", () => board.messages.length > clicks);
    board.print("\x1b[9;12H");
    await until(page, "the keyboard, after a tap on a field", ({ focus }) => focus === "typing");

    board.hint({ typing: "text", buttons: [[4, 8, 10, 1], [20, 8, 5, 1], [4, 9, 4, 1]] });
    board.print("\x1b[9;21HSolve\x1b[10;5HMore\x1b[9;12H");
    await page.getByRole("button", { name: "More" }).waitFor();
    const under = async (/** @type {number} */ column, /** @type {number} */ row) => {
      const { x, y } = middleOf(await look(page), column, row);
      return page.evaluate(([x, y]) => document.elementFromPoint(x, y)?.ariaLabel, [x, y]);
    };
    assert.deepEqual([await under(11, 8), await under(22, 8), await under(5, 8.7)], ["Keyboard", "Solve", "More"]);

    board.hint({ typing: "secret" });
    await page.waitForSelector("input[type=password]:focus");
    await page.keyboard.press("Backspace");
    await page.keyboard.insertText("sesame");
    await page.keyboard.press("Backspace");
    await page.keyboard.press("Enter");
    await board.expectKeys("\bsesame\b\r");
    assert.equal(await page.inputValue("#secret"), "");

    board.hint({});
    await until(page, "the keyboard put away by the board", ({ focus }) => !focus);
  }],

  reader: ["desktop", async (page) => {
    const board = await answer(page);
    board.print("▄▄██▀▀ * ▄▄\r\n║ West\x1b[Cof\x1b[CHouse ║\r\nName: ");
    const text = page.getByRole("region", { name: "Text of the screen" });
    await text.getByText("Name:").waitFor();
    assert.deepEqual(await text.getByRole("paragraph").allTextContents(), ["West of House", "Name:"]);
    board.print("Al\x1b7\x1b[9HA mailbox is here.\x1b8");
    await text.getByText("Name: Al").waitFor();
    assert.equal(await page.textContent("[aria-live]"), "A mailbox is here.");
  }],
};

await inChromium(url, ...TESTS[test]);
