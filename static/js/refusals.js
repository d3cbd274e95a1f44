// Brings a refusal into view and has it announced, however far it is from the button that was pressed.
import { cancel, findAll, make, on, onCapture } from "./dom.js";

const CONTROL = "input:not([type=hidden]), select, textarea";

/** @param {HTMLElement} refusal */
export function bringIntoView(refusal) {
  for (let fold = refusal.closest("details"); fold; fold = fold.parentElement?.closest("details") ?? null)
    fold.open = true;
  // The field may be taller than the screen, and then its reason matters more.
  for (const each of [refusal.closest(".field"), refusal]) each?.scrollIntoView({ block: "nearest" });
}

/** @param {Element} root */
function showFirstRefusal(root) {
  // A field's own error says more than the notice that there is one.
  const refusal = root.querySelector(".errorlist") ?? root.querySelector("[role=alert]:not([hidden])");
  if (!refusal) return;
  // A list may not be an alert itself.
  for (const item of findAll(".errorlist > li", root))
    item.replaceChildren(make("span", { role: "alert", innerHTML: item.innerHTML }));
  bringIntoView(refusal);
  const field = refusal.matches(".errorlist") && refusal.parentElement;
  const control = field && (field.querySelector("[aria-invalid=true]") ?? field.querySelector(CONTROL));
  if (control) return control.focus({ preventScroll: true });
  // A screen reader speaks an alert that arrived with its page only if the alert has the focus.
  // In a dialog the focus is already on the button, and stays there.
  if (root.contains(document.activeElement)) return;
  refusal.tabIndex = -1;
  refusal.focus({ preventScroll: true });
}

on(document, "htmx:afterSettle", ({ target, detail: { requestConfig } }) => {
  if (requestConfig?.verb === "post" && !("autosave" in requestConfig.elt.dataset)) showFirstRefusal(target);
});

// By this event the browser has done its own scrolling, to the address's fragment.
on(window, "pageshow", () => {
  const main = document.querySelector("[data-posted] main");
  if (!main) return;
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  showFirstRefusal(main);
});

// A number box that the browser cannot read would be sent as empty.
onCapture(document, "submit", (event) => {
  const unreadable = findAll("input[type=number]", event.target).find(({ validity }) => validity.badInput);
  if (!unreadable) return;
  cancel(event);
  bringIntoView(unreadable);
  unreadable.reportValidity();
});
