// What xterm.js's two script tags define.

declare const Terminal: typeof import("@xterm/xterm").Terminal;
declare const CanvasAddon: typeof import("@xterm/addon-canvas");
