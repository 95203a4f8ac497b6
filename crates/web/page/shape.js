// The room that the page has. A style sheet cannot see an iPhone's keyboard, so this measures
// what is left in view, and gives the body the classes by which terminal.css lays it out.

/** Pixels of height, below which the header gives way, and so do the game keys while typing. */
const SHORT = { upright: 540, sideways: 260, desktop: 420 };
/** Pixels of width, below which there is no room for keys on both sides. */
const NARROW = 560;
/** A window that grows by this many pixels has lost its keyboard, and not just an address bar. */
const KEYBOARD_HEIGHT = 130;

export const byTouch = matchMedia("(pointer: coarse)");

/** The part of the window that no keyboard covers, whatever the zoom. */
function room() {
  const height = visualViewport ? visualViewport.height * visualViewport.scale : innerHeight;
  return { width: document.documentElement.clientWidth, height };
}

function measure() {
  const { width, height } = room();
  const held = width >= NARROW && width > height * 1.3 ? "sideways" : "upright";
  const shape = byTouch.matches ? held : "desktop";
  document.body.dataset.shape = shape;
  document.body.classList.toggle("short", height < SHORT[shape]);
  document.body.style.setProperty("--visible-height", `${height}px`);
}

export function followWindow() {
  measure();
  byTouch.addEventListener("change", measure);
  (visualViewport ?? window).addEventListener("resize", () => {
    measure();
    // An iPhone slides the page up to make room for its keyboard.
    scrollTo(0, 0);
  });
}

/**
 * Android's Back button puts the keyboard away, and the only sign of it is a taller window.
 * @param {() => void} listener
 */
export function onKeyboardGone(listener) {
  let least = room();
  visualViewport?.addEventListener("resize", () => {
    const now = room();
    const hasGrown = now.width === least.width && now.height > least.height + KEYBOARD_HEIGHT;
    if (hasGrown || now.width !== least.width || now.height < least.height) {
      least = now;
    }
    if (hasGrown) {
      listener();
    }
  });
}
