// The editor of a thing. The server redraws its fields and its preview as they are filled in.
import { find, findAll, fireInput, on, onClick, parse } from "./dom.js";
import { showDrawn } from "./drafts.js";
import { askToRedraw, NO_ANSWER, reasonOf } from "./http.js";
import { morphWhole } from "./morph.js";
import { bringIntoView } from "./refusals.js";
import { toast } from "./toasts.js";

const PAUSE_MS = 250;
const CONTROL = "input:not([type=hidden]), select, textarea";

/**
 * `steps` are the buttons that have been pressed and not yet shown. `values` stand in for the form's own.
 * @typedef {{edits: number, steps: string[], values?: FormData, timer?: number, isBusy?: boolean}} State
 * @type {WeakMap<Element, State>}
 */
const states = new WeakMap();

/** @param {Element} form */
function stateOf(form) {
  const state = states.get(form) ?? { edits: 0, steps: [] };
  states.set(form, state);
  return state;
}

/** One request at a time. An answer is dropped if more was typed meanwhile, and asked for again. @param {HTMLFormElement} form */
async function redraw(form) {
  const state = stateOf(form);
  clearTimeout(state.timer);
  if (state.isBusy || !form.isConnected) return;
  const { edits, values } = state;
  const [step] = state.steps;
  state.isBusy = true;
  form.setAttribute("aria-busy", "true");
  const response = await askToRedraw(form, values ?? new FormData(form), step ?? "redraw");
  const html = await response
    ?.clone()
    .text()
    .catch(() => "");
  const fresh = response?.ok && html ? parse(html).querySelector(".workbench") : null;
  state.isBusy = false;
  form.removeAttribute("aria-busy");
  if (!fresh) {
    state.steps = [];
    if (step || values) toast((await reasonOf(response)) ?? NO_ANSWER);
    return;
  }
  if (state.values !== values || (state.edits !== edits && !values)) return redraw(form);
  state.values = undefined;
  if (step) state.steps.shift();
  show(form, fresh, step ?? "");
  if (state.steps.length) redraw(form);
}

/** @param {HTMLFormElement} form @param {HTMLElement} fresh @param {string} step */
function show(form, fresh, step) {
  const focus = fresh.dataset.focus;
  const bench = find(".workbench", form);
  const searching = findAll("input[type=search]", bench).filter(({ value }) => value);
  morphWhole(bench, fresh);
  showDrawn(form);
  for (const box of searching) fireInput(box);
  for (const fold of findAll("details.copy", bench)) if (step.startsWith("copy")) fold.open = false;
  const place = focus && bench.querySelector(`[data-key="${CSS.escape(focus)}"]`);
  if (!place) return;
  const control = place.querySelector(step.startsWith("drop") ? ":scope > .adder button" : CONTROL);
  if (control instanceof HTMLElement) {
    bringIntoView(control);
    control.focus();
  }
}

on(document, "input", ({ target }) => {
  const form = target.closest("form[data-redraws]");
  if (!form) return;
  const state = stateOf(form);
  state.edits++;
  clearTimeout(state.timer);
  const isTyping = target.matches("textarea, [type=text], [type=number]");
  state.timer = setTimeout(redraw, isTyping ? PAUSE_MS : 0, form);
});

onClick("button[data-step]", (button, event) => {
  const form = button.closest("form[data-redraws]");
  if (!form) return;
  event.preventDefault();
  const { steps } = stateOf(form);
  if (!steps.includes(button.value)) steps.push(button.value);
  redraw(form);
});

// From drafts.js, with the values of a draft.
on(document, "refill", ({ target, detail }) => {
  const form = /** @type {HTMLFormElement} */ (target);
  const values = new FormData();
  for (const [name, each] of Object.entries(detail)) for (const value of each) values.append(name, value);
  stateOf(form).values = values;
  redraw(form);
});

/** The amount that was last typed in. @type {HTMLInputElement | null} */
let amount = null;
on(document, "focusin", ({ target }) => {
  amount = target.closest("input.amount") ?? amount;
});

onClick("[data-insert]", (button) => {
  const bench = button.closest(".workbench");
  const input = bench?.contains(amount) ? amount : bench?.querySelector("input.amount");
  if (!input) return;
  const at = input.selectionEnd ?? input.value.length;
  const needsSign = /[\w)]\s*$/.test(input.value.slice(0, input.selectionStart ?? at));
  input.setRangeText(`${needsSign ? " + " : ""}${button.textContent}`, input.selectionStart ?? at, at, "end");
  bringIntoView(input);
  input.focus();
  fireInput(input);
});
