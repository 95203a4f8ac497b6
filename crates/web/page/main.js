// The terminal page: joins the screen, the keys and the line, and calls the board.

import { Buttons } from "./buttons.js";
import { Keyboard, wireRealKeyboard } from "./keyboard.js";
import { wireKeys } from "./keys.js";
import { Modem, announce } from "./modem.js";
import { wireReader } from "./reader.js";
import { openTerminal } from "./screen.js";
import { wireScrolling } from "./scrolling.js";
import { followWindow } from "./shape.js";
import { View } from "./view.js";

function start() {
  followWindow();
  if (!("Terminal" in window && "CanvasAddon" in window)) {
    announce("NO DIALTONE", "xterm.js did not load. Reload the page, or tell the sysop.");
    return undefined;
  }
  const terminal = openTerminal();
  const view = new View(terminal, () => keyboard.cursorMoved());
  const type = (/** @type {string} */ text) => {
    view.returnToCursor();
    terminal.input(text);
  };
  const keyboard = new Keyboard(type);
  const buttons = new Buttons(terminal, (x, y) => modem.click(x, y));
  const modem = new Modem(terminal, {
    connected() {
      view.fit();
      keyboard.beginCall();
    },
    hinted(hints) {
      view.setHosted(hints.hosted);
      buttons.show(hints.buttons);
      keyboard.expect(hints);
    },
  });
  wireKeys(type);
  wireRealKeyboard(terminal);
  wireScrolling(terminal, view);
  wireReader(terminal);
  modem.dial();
  return terminal;
}

/** For scripts that read the screen, since a canvas holds no text. */
export const terminal = start();
