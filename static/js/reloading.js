// Reloads and Back, which must neither show a form that is out of date nor cut off someone's typing.
import { on } from "./dom.js";

const PAUSE_MS = 2000;
let typedAt = Number.NEGATIVE_INFINITY;
let timer = 0;

on(document, "input", (event) => {
  if (event instanceof InputEvent) typedAt = event.timeStamp;
});
// Someone who sends a request has stopped typing, and is waiting for its result.
on(document, "htmx:beforeSend", ({ detail: { elt, requestConfig } }) => {
  if (requestConfig.verb === "post" && !("autosave" in elt.dataset)) typedAt = Number.NEGATIVE_INFINITY;
});

/** Waits for a pause in the typing, and for a dialog that has been typed in to close. */
export function reloadWhenIdle() {
  clearTimeout(timer);
  const isBusy = performance.now() - typedAt < PAUSE_MS || document.querySelector("dialog[open][data-typed]");
  if (isBusy) timer = setTimeout(reloadWhenIdle, PAUSE_MS / 10);
  else location.reload();
}

// So that a reload or Back asks for the page afresh, and does not send its form again.
// A refused button's address has no page to ask for.
if ("posted" in document.body.dataset && !document.querySelector("#refused")) history.replaceState(null, "");

// A browser may keep a whole page for Back. A live one catches up by itself, and drafts.js restores the rest.
on(window, "pageshow", ({ persisted }) => {
  const mayBeStale = document.querySelector("main form[autocomplete=off], .creation");
  if (persisted && mayBeStale && !document.querySelector("[data-live]")) location.reload();
});
