// Under a form's field for physical dice, shows which die each typed face will count for.
import { fieldsOf, make, on, showResult } from "./dom.js";
import { preview } from "./http.js";

const PAUSE_MS = 300;
let timer = 0;
let pending = new AbortController();

/** @param {HTMLFormElement} form */
async function check(form) {
  pending.abort();
  pending = new AbortController();
  const options = { signal: pending.signal, headers: { "Dice-Preview": "yes" } };
  const isFilled = form.isConnected && fieldsOf(form).faces.value.trim();
  const result = isFilled ? await preview(form, form.getAttribute("action") ?? "", options) : {};
  const field = fieldsOf(form).faces.closest(".field");
  if (result && field) showResult(field.querySelector("output") ?? field.appendChild(make("output", {})), result);
}

on(document, "input", ({ target }) => {
  const form = target.closest("form:has(.field [name=faces])");
  if (!form) return;
  clearTimeout(timer);
  timer = setTimeout(check, PAUSE_MS, form);
});
