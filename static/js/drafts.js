// Saves what is typed into any long form in this browser until the server has accepted it, and restores
// it when the same account opens the same form again. A form needs no markup for this.
// `data-draft="name"` saves the whole form, and restores it silently, for as long as that field has text.
// A form with `data-redraws` gains and loses fields, so the server draws its draft: see editor.js.
import { find, findAll, fireInput, on } from "./dom.js";
import { loadRowsFor } from "./picker.js";
import { account, local, session } from "./storage.js";

/** @typedef {Record<string, string[]>} Values */

const PREFIX = "draft ";
const SENT = "draft-sent";
const KEEP_MS = 30 * 24 * 3600_000;
const UNKNOWN = "\0";
const MANY_FIELDS = 3;
const TOKENS = ["csrfmiddlewaretoken", "once"];

/** What each form held when it arrived. @type {WeakMap<Element, Values>} */
const initial = new WeakMap();

/** @param {unknown} a @param {unknown} b */
const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/** A field that is absent or out of sight is as good as an empty one. @param {Values} values @param {string} name */
const typedIn = (values, name) => values[name]?.filter(Boolean) ?? [];

/** @param {Element} form */
function keyOf(form) {
  const url = new URL(form.getAttribute("hx-post") ?? form.getAttribute("action") ?? "", location.href);
  return `${PREFIX}${account} ${url.pathname}${url.search}`;
}

/** @param {Element} form */
const controls = (form) =>
  findAll("select, textarea, input", form).filter(
    ({ name, type }) => name && type !== "file" && !TOKENS.includes(name),
  );

/** The names of its visible fields, or of its hidden ones. @param {Element} form */
function namesIn(form, hidden = false) {
  const wanted = controls(form).filter(({ type }) => (type === "hidden") === hidden);
  return [...new Set(wanted.map(({ name }) => name))];
}

/** @param {HTMLElement} form */
function keepsDraft(form) {
  if (!account || form.closest("[data-read-only]")) return false;
  if (!form.matches("[method=post], [hx-post]") || form.querySelector("[type=password]")) return false;
  if (form.dataset.draft || form.matches("[data-redraws], :has(textarea, [name^=initial-])")) return true;
  // Not a roll's form or a shop's, where an old modifier or count would stand beside new odds or prices.
  return namesIn(form).length >= MANY_FIELDS && !form.querySelector(".preview, .till");
}

/**
 * After Back or a reload, a browser puts its own old values into a fresh page. Here they would stand beside
 * newer odds, results or records of what was seen, and sending them would overwrite someone's work.
 * @param {HTMLFormElement} form
 */
const mustStartFresh = (form) =>
  keepsDraft(form) || form.matches("[data-autosave], :not([method=post]), :has(.preview, .till, [name^=initial-])");

/** @param {Element} form */
function valuesOf(form) {
  const values = /** @type {Values} */ ({});
  for (const control of controls(form)) {
    values[control.name] ??= [];
    if (control.matches(":is([type=checkbox], [type=radio]):not(:checked)")) continue;
    const chosen = control.matches("select") ? findAll("option:checked", control) : [control];
    values[control.name].push(...chosen.map(({ value }) => value));
  }
  return values;
}

/** What the server drew, whatever has been typed since. @param {HTMLFormElement} form */
function defaultsOf(form) {
  const blank = /** @type {HTMLFormElement} */ (form.cloneNode(true));
  blank.reset();
  return valuesOf(blank);
}

/** A choice that is no longer offered leaves nothing chosen, not the default. @param {Element} form @param {Values} values */
function setValues(form, values) {
  const before = valuesOf(form);
  for (const control of controls(form)) {
    const wanted = values[control.name];
    if (!wanted || same(wanted, before[control.name])) continue;
    if (["checkbox", "radio"].includes(control.type)) control.checked = wanted.includes(control.value);
    else if (control.multiple)
      for (const each of findAll("option", control)) each.selected = wanted.includes(each.value);
    else control.value = wanted[0] ?? "";
    if (control.type !== "hidden") control.closest("details")?.setAttribute("open", "");
  }
}

/** @param {Element} form @param {Values} values */
function fill(form, values) {
  if (form.matches("[data-redraws]"))
    return form.dispatchEvent(new CustomEvent("refill", { bubbles: true, detail: values }));
  setValues(form, values);
  fireInput(form);
}

/** The field of the outermost record that an input belongs to. @param {string} name */
const groupOf = (name) => name.replace(/^initial-/, "").split(/[-:]/)[0];

/** @param {Values} values @param {string[]} changed @param {boolean} wanted Whether to keep those groups or the rest. */
function inGroups(values, changed, wanted) {
  const groups = new Set(changed.map(groupOf));
  return Object.fromEntries(Object.entries(values).filter(([name]) => groups.has(groupOf(name)) === wanted));
}

/** Shows the values that the server drew, which it has not stored. @param {HTMLFormElement} form */
export function showDrawn(form) {
  setValues(form, defaultsOf(form));
  save(form);
}

/** Shows the server's values in a form that has been redrawn in place. @param {HTMLFormElement} form */
export function adopt(form) {
  setValues(form, defaultsOf(form));
  if (initial.has(form)) initial.set(form, valuesOf(form));
}

/** @param {HTMLElement | null} form */
function save(form) {
  const was = form && initial.get(form);
  if (!was) return;
  const now = valuesOf(form);
  const whole = form.dataset.draft;
  const redraws = form.matches("[data-redraws]");
  const names = redraws ? Object.keys({ ...was, ...now }) : namesIn(form);
  const changed = names.filter((name) => whole || !same(typedIn(now, name), typedIn(was, name)));
  if (whole ? !now[whole][0] : !changed.length) return local.remove(keyOf(form));
  // Hidden fields record the version that was edited, from which the server detects a conflict.
  const initials = changed.map((name) => `initial-${name}`);
  const hidden = namesIn(form, true).filter((name) => !name.startsWith("initial-") || initials.includes(name));
  const values = redraws
    ? inGroups(now, changed, true)
    : Object.fromEntries([...changed, ...hidden].map((name) => [name, now[name]]));
  local.set(keyOf(form), JSON.stringify({ at: Date.now(), changed, values }));
}

/** @param {HTMLFormElement} form @param {boolean} isRejected Whether it has just come back with errors. */
async function restore(form, isRejected) {
  if (mustStartFresh(form)) form.setAttribute("autocomplete", "off");
  if (initial.has(form) || !keepsDraft(form)) return;
  /** @type {{changed: string[], values: Values} | null} */
  const draft = local.json(keyOf(form));
  const redraws = form.matches("[data-redraws]");
  if (draft && !isRejected && !redraws && form.querySelector("[data-picker]")) await loadRowsFor(form, draft.values);
  if (initial.has(form)) return;
  const fresh = defaultsOf(form);
  initial.set(form, fresh);
  if (isRejected) {
    // The server has echoed these values without storing them, so they still count as changed.
    for (const name of draft?.changed ?? []) fresh[name] = [UNKNOWN];
    // The draft keeps the version that it edited, so that restoring it shows any conflict again.
    return draft ?? save(form);
  }
  if (!draft) return;
  const isSaved = draft.changed.every(
    (name) => !(redraws || fresh[name]) || same(typedIn(fresh, name), typedIn(draft.values, name)),
  );
  if (isSaved) return local.remove(keyOf(form));
  fill(form, redraws ? { ...inGroups(fresh, draft.changed, false), ...draft.values } : draft.values);
  if (!form.dataset.draft) offerToDiscard(form, fresh);
}

/** @param {Element} form @param {Values} original */
function offerToDiscard(form, original) {
  const notice = find("p", document.importNode(find("template#restored").content, true));
  let typed = original;
  on(find("button", notice), "click", () => {
    const isDiscarding = notice.classList.toggle("discarded");
    if (isDiscarding) typed = valuesOf(form);
    fill(form, isDiscarding ? original : typed);
  });
  const heading = form.querySelector("header, h1");
  if (heading) heading.after(notice);
  else form.prepend(notice);
}

// On the window, so that it follows any listener that sets a hidden field from a visible one.
on(window, "input", ({ target }) => save(target.closest("form")));

// A form that replaces one that was just posted has been rejected.
let rejected = "";
on(document, "htmx:beforeSwap", ({ detail: { requestConfig, shouldSwap } }) => {
  if (requestConfig.verb === "post" && shouldSwap && initial.has(requestConfig.elt))
    rejected = keyOf(requestConfig.elt);
});
on(document, "htmx:afterSettle", () => {
  for (const form of document.forms) restore(form, keyOf(form) === rejected);
  rejected = "";
});

// Drop the draft once the server has stored it.
on(document, "htmx:beforeSend", ({ detail: { elt: form, xhr, requestConfig } }) => {
  if (!initial.has(form) || requestConfig.verb !== "post" || form.dataset.draft) return;
  const key = keyOf(form);
  const sent = valuesOf(form);
  on(xhr, "readystatechange", () => {
    const isAutosaved = "autosave" in form.dataset && [200, 422].includes(xhr.status);
    if (!(isAutosaved || xhr.status === 204 || xhr.getResponseHeader("HX-Redirect"))) return;
    initial.set(form, sent);
    if (isAutosaved) save(form);
    else local.remove(key);
  });
});

// Without htmx, the next page tells: it is a redirect if the form was accepted, and otherwise the form again.
on(window, "submit", ({ target: form, defaultPrevented }) => {
  if (initial.has(form) && !defaultPrevented) session.set(SENT, keyOf(form));
});

// By this event every module has run, so each hears of the values that are restored.
on(document, "DOMContentLoaded", () => {
  const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  const sent = navigation.type === "navigate" && session.get(SENT);
  session.remove(SENT);
  if (sent && account && navigation.redirectCount) local.remove(sent);
  for (const key of local.keys()) {
    if (key.startsWith(PREFIX) && !(Date.now() - local.json(key)?.at < KEEP_MS)) local.remove(key);
  }
  for (const form of document.forms) restore(form, keyOf(form) === sent && form.matches(":has(.error, .errorlist)"));
});
