// Swipes and the wheel. They first move a terminal that is larger than the window. Past its edge
// they scroll back through a hosted door's lines, or on the board's own screens turn pages.

import { element } from "./dom.js";
import { SEQUENCES } from "./keys.js";

/** The pixels that turn the first page of a swipe, and each page after it. */
const FIRST_PAGE = 30;
const NEXT_PAGE = 240;
/** A wheel that has rested for this long begins a new swipe. */
const WHEEL_REST_MS = 150;
/** A finger that moves less than this many pixels is tapping. */
const SLOP = 10;

/**
 * @param {import("@xterm/xterm").Terminal} terminal
 * @param {import("./view.js").View} view
 */
export function wireScrolling(terminal, view) {
  const glass = element("glass");
  let travelled = 0;
  let pageLength = FIRST_PAGE;
  const begin = () => {
    [travelled, pageLength] = [0, FIRST_PAGE];
  };
  const move = (/** @type {number} */ right, /** @type {number} */ down) => {
    const { viewportY, baseY } = terminal.buffer.active;
    const isScrolledBack = viewportY < baseY;
    if (view.pan(right, isScrolledBack ? 0 : down) && !isScrolledBack) {
      return;
    }
    travelled += down;
    if (view.hosted) {
      const { height } = view.cell();
      terminal.scrollLines(Math.trunc(travelled / height));
      travelled %= height;
    } else if (Math.abs(travelled) >= pageLength) {
      terminal.input(travelled < 0 ? SEQUENCES.PageUp : SEQUENCES.PageDown);
      [travelled, pageLength] = [0, NEXT_PAGE];
    }
  };

  let lastTurn = 0;
  const turn = (/** @type {WheelEvent} */ event) => {
    // A door may have asked for the mouse.
    if (view.hosted && terminal.modes.mouseTrackingMode !== "none") {
      return;
    }
    event.stopPropagation();
    // With Ctrl, the wheel is the browser's zoom.
    if (!event.ctrlKey) {
      event.preventDefault();
      if (event.timeStamp - lastTurn > WHEEL_REST_MS) {
        begin();
      }
      lastTurn = event.timeStamp;
      const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : view.cell().height;
      move(event.deltaX * unit, event.deltaY * unit);
    }
  };
  glass.addEventListener("wheel", turn, { capture: true, passive: false });

  let finger = { x: 0, y: 0, isSwiping: false };
  const touch = (/** @type {TouchEvent} */ event) => {
    event.stopPropagation();
    const { clientX: x, clientY: y } = event.touches[0];
    if (event.type === "touchstart" || event.touches.length > 1) {
      finger = { x, y, isSwiping: false };
      begin();
    } else if (finger.isSwiping || Math.hypot(x - finger.x, y - finger.y) > SLOP) {
      move(finger.x - x, finger.y - y);
      finger = { x, y, isSwiping: true };
    }
  };
  glass.addEventListener("touchstart", touch, { capture: true, passive: true });
  glass.addEventListener("touchmove", touch, { capture: true, passive: true });
}
