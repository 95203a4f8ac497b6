// The terminal page: joins the screen, the keys and the line, and calls the board.

import { wireTouch } from "./keys.js";
import { Modem, announce } from "./modem.js";
import { openTerminal } from "./screen.js";

function start() {
  if (!("Terminal" in window && "CanvasAddon" in window)) {
    announce("NO DIALTONE", "xterm.js did not load. Reload the page, or tell the sysop.");
    return undefined;
  }
  const opened = openTerminal();
  const modem = new Modem(opened);
  wireTouch((text) => modem.send(text));
  modem.dial();
  return opened;
}

/** For scripts that read the screen, since a canvas holds no text. */
export const terminal = start();
