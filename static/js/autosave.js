// A character's draft, which is saved as it is typed, and which someone else may change meanwhile.
import { find, findAll, fireInput, on } from "./dom.js";
import { adopt } from "./drafts.js";
import { post } from "./http.js";
import { morph } from "./morph.js";
import { toast } from "./toasts.js";

const form = find("form#choices");
const autosaves = "autosave" in form.dataset;
let edits = 0;
let saved = 0;
let isSubmitted = false;

on(form, "input", () => {
  isSubmitted = false;
  if (autosaves) edits++;
});
on(form, "htmx:beforeSend", ({ detail: { elt, xhr } }) => {
  const sent = edits;
  if (elt !== form) return;
  on(xhr, "load", () => {
    if ([200, 422].includes(xhr.status)) saved = sent;
  });
});

// A save that came after a button's own request would put the old choices back.
on(document, "submit", ({ target }) => {
  if (!target.closest(".creation")) return;
  isSubmitted = true;
  htmx.trigger(form, "htmx:abort");
});
on(form, "htmx:confirm", (event) => isSubmitted && event.preventDefault());

// Saving waits for a pause in the typing, and Back does not.
on(window, "pagehide", () => {
  if (saved !== edits && !isSubmitted) post(location.pathname, new FormData(form), { keepalive: true });
});

// The page is redrawn in place, and only when the server has all that was typed. The next poll tries again.
on(form, "draft:changed", async ({ detail: { notice } }) => {
  if (saved !== edits) return fireInput(form);
  const seen = edits;
  const response = await fetch(location.pathname).catch(() => null);
  const html = await response?.text().catch(() => "");
  if (!(response?.ok && html) || edits !== seen || isSubmitted) return;
  if (response.redirected) return location.assign(response.url);
  const fresh = document.createDocumentFragment();
  fresh.append(...find("main", new DOMParser().parseFromString(html, "text/html")).childNodes);
  morph(find("main"), fresh);
  if (autosaves) adopt(form);
  for (const box of findAll("input[type=search]", form)) if (box.value) fireInput(box);
  toast(notice ?? "");
});
