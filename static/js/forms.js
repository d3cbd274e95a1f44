// Sends each form once, and shows its errors without losing what was typed.
import { closeAround } from "./dialogs.js";
import { dataOf, fieldsOf, find, findAll, make, on, onCapture, onClick, opensNewTab } from "./dom.js";
import { csrfToken, NO_ANSWER, randomKey } from "./http.js";
import { bringIntoView } from "./refusals.js";
import { reloadWhenIdle } from "./reloading.js";
import { toast, toastAfterReload, toastResult } from "./toasts.js";

/** Idempotency keys. Each lasts until the server responds, so a retry rolls once. @type {WeakMap<Element, string>} */
const keys = new WeakMap();

on(document, "htmx:confirm", (event) => {
  const { elt, verb, triggeringEvent } = event.detail;
  const isRepeat = elt.matches(".htmx-request") || (triggeringEvent?.detail ?? 0) > 1;
  if (verb === "post" && isRepeat && !elt.matches("[data-autosave], [data-repeats]")) event.preventDefault();
  if (elt.matches("form.htmx-request .preview")) event.preventDefault();
});

on(document, "htmx:configRequest", ({ detail: { elt, verb, parameters } }) => {
  if (verb !== "post") return;
  parameters.once = keys.get(elt) ?? randomKey();
  parameters.csrfmiddlewaretoken = csrfToken();
  keys.set(elt, parameters.once);
  elt.querySelector(":scope > .problem")?.remove();
  // A preview that arrived after this would be of doing the same thing again.
  for (const preview of findAll(".preview", elt)) htmx.trigger(preview, "htmx:abort");
});

on(document, "input", ({ target }) => keys.delete(target.closest("form") ?? target));
on(document, "htmx:beforeOnLoad", ({ detail }) => detail.xhr.status < 500 && keys.delete(detail.elt));

on(document, "submit", ({ target: form }) => {
  if (form.method !== "post" || fieldsOf(form).once) return;
  form.append(make("input", { type: "hidden", name: "once", value: randomKey() }));
});
on(window, "pageshow", () => {
  for (const input of findAll("input[name=once]")) input.remove();
});

// Choices with `data-instead-of` and the fields that it names are alternatives: using one clears the other.
onCapture(document, "input", ({ target }) => {
  const choices = target.form?.querySelector("[data-instead-of]");
  if (!target.form || !choices) return;
  const names = dataOf(choices).insteadOf.split(" ");
  if (choices.contains(target)) for (const name of names) fieldsOf(target.form)[name].value = "";
  else if (names.includes(target.name)) for (const radio of findAll("input", choices)) radio.checked = false;
});

// A link with `data-saves` submits that form, which then redirects to the link's address.
onClick("a[data-saves]", (link, event) => {
  if (opensNewTab(event)) return;
  event.preventDefault();
  const form = /** @type {HTMLFormElement} */ (find(dataOf(link).saves));
  const button = form.appendChild(make("button", { name: "then", value: link.pathname, hidden: true }));
  form.requestSubmit(button);
  button.remove();
});

// Responses

on(document, "done", ({ target, detail }) => {
  if (closeAround(target) || document.querySelector("[data-live]")) return toastResult(detail);
  toastAfterReload(detail);
  reloadWhenIdle();
});

/** @param {XMLHttpRequest} xhr */
const isPlain = (xhr) => xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");

export function signInLink(target = "_blank") {
  const href = `/accounts/login/?${new URLSearchParams({ next: location.pathname + location.search })}`;
  return make("a", { href, target, textContent: "Sign in" });
}

/** @param {Element} source @param {(string | Node)[]} content */
function report(source, ...content) {
  // A hidden element polls, and will try again. A form's `hidden` property may be a field of that name.
  if (source.hasAttribute("hidden")) return;
  // A toast would be behind an open dialog.
  const form = source.matches("form") ? source : document.querySelector("dialog[open] form");
  if (!form) return toast(...content);
  const problem = make("p", { className: "notice error problem", role: "alert" });
  problem.append(...content);
  problem.dataset.keep = "";
  form.querySelector(":scope > .problem")?.remove();
  form.insertBefore(problem, form.querySelector(":scope > footer"));
  bringIntoView(problem);
}

// A refusal is either the form again, with its errors, or just the reason in plain text.
on(document, "htmx:beforeSwap", ({ detail }) => {
  if (detail.xhr.status !== 422) return;
  Object.assign(detail, { shouldSwap: !isPlain(detail.xhr), isError: false });
  if (isPlain(detail.xhr)) report(detail.requestConfig.elt, detail.xhr.responseText);
});

on(document, "htmx:responseError", ({ detail: { elt, xhr } }) => {
  report(elt, isPlain(xhr) ? xhr.responseText : NO_ANSWER, ...(xhr.status === 401 ? [" ", signInLink()] : []));
});

on(document, "htmx:sendError", ({ detail }) => {
  report(detail.elt, "The server cannot be reached. Nothing is lost: try again in a moment.");
});
