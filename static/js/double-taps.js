// Stops the second tap of a double tap from pressing whatever the first has moved under the finger.
// Times are the events' own, since a page that is busy with the first tap may handle the second late.
import { dialog } from "./dialogs.js";
import { cancel, findAll, on, onCapture } from "./dom.js";

const DOUBLE_TAP_MS = 600;
const UNCOVERED_MS = 400;
const FINGER_PX = 30;

// A dialog that is redrawn after a press, as a shop is, keeps its focus and scroll position.
/** @type {{at: number, y: number, name: string, value: string, top?: number} | undefined} */
let pressed;

on(dialog, "click", (event) => {
  const button = event.target.closest("[data-stays] button[name]");
  if (!button) return;
  const { timeStamp: at, clientY: y, detail: taps } = event;
  if (taps && pressed && at - pressed.at < DOUBLE_TAP_MS && Math.abs(y - pressed.y) < FINGER_PX) event.preventDefault();
  else pressed = { at, y, name: button.name, value: button.value };
});
on(dialog, "htmx:beforeSwap", ({ detail }) => {
  if (detail.requestConfig.verb === "post" && pressed) pressed.top = dialog.scrollTop;
});
on(dialog, "htmx:afterSwap", () => {
  if (pressed?.top === undefined || !dialog.querySelector("[data-stays]")) return;
  const again = findAll("button", dialog).find(({ name, value }) => name === pressed?.name && value === pressed.value);
  again?.focus({ preventScroll: true });
  dialog.scrollTop = pressed.top;
  delete pressed.top;
});

// A dialog that closes, or a turn that passes, uncovers other buttons.
/** @type {{button: Element, at: number, x: number, y: number} | null} */
let sent = null;

onCapture(document, "click", (event) => {
  if (!(event.detail && matchMedia("(pointer: coarse)").matches)) return;
  const { timeStamp: at, clientX: x, clientY: y } = event;
  const button = event.target.closest("button");
  const isSecond = sent && at - sent.at < UNCOVERED_MS && Math.hypot(x - sent.x, y - sent.y) < FINGER_PX;
  if (isSecond && button !== sent?.button) cancel(event);
  else sent = button?.matches("[hx-post], form.dialog :not([type=button])") ? { button, at, x, y } : null;
});
