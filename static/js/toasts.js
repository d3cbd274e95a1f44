// Brief notices. One about a deletion has an Undo button, and stays for longer.
import { find, findAll, make, on } from "./dom.js";
import { session } from "./storage.js";

const BRIEF_MS = 5000;
const UNDO_MS = 15_000;
const toasts = find("#toasts");

/** @param {Element} note @param {number} ms */
function expire(note, ms) {
  setTimeout(() => (note.matches(":hover, :focus-within") ? expire(note, BRIEF_MS) : note.remove()), ms);
}

/** @param {Element} note */
function show(note, undo = "") {
  toasts.append(note);
  expire(note, undo ? UNDO_MS : BRIEF_MS);
  if (!undo) return;
  const button = note.appendChild(make("button", { type: "button", textContent: "Undo" }));
  button.setAttribute("hx-post", undo);
  // If other entries would be undone too, the response is a dialog that lists them.
  button.setAttribute("hx-target", "#dialog-body");
  htmx.process(note);
}

/** @param {(string | Node)[]} content */
export function toast(...content) {
  const note = make("p", { className: "toast" });
  note.append(...content);
  show(note);
}

/** @param {Toast} result */
export const toastResult = ({ notice, undo }) =>
  notice && show(make("p", { className: "toast", textContent: notice }), undo);

/** @param {Toast} result */
export const toastAfterReload = ({ notice, undo }) => session.set("toast", JSON.stringify({ notice, undo }));

// The toast goes once its undo has been sent, whether from here, from a card or from the RM's tools.
on(document, "htmx:afterRequest", ({ detail: { requestConfig, xhr } }) => {
  if (requestConfig.verb !== "post" || !xhr.status) return;
  toasts.querySelector(`[hx-post="${CSS.escape(requestConfig.path)}"]`)?.parentElement?.remove();
});

for (const note of findAll(".toast", toasts)) show(note, note.dataset.undo);
toastResult(session.json("toast") ?? {});
session.remove("toast");
