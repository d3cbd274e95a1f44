// Opens a month of the campaign's calendar under a date's field, and fills the field from it.
import { dataOf, find, fireInput, onClick } from "./dom.js";
import { NO_ANSWER, request, withQuery } from "./http.js";

/** @param {Element} inside */
function partsAround(inside) {
  const field = /** @type {Element} */ (inside.closest(".date-input"));
  return { input: find("input", field), opener: find("[data-pick-date]", field), picker: find(".date-picker", field) };
}

/** @param {Element} button @param {Record<string, string>} query */
async function show(button, query) {
  const { input, opener, picker } = partsAround(button);
  const response = await request(withQuery(dataOf(input).months, query));
  if (response?.ok) picker.innerHTML = await response.text();
  else picker.textContent = NO_ANSWER;
  opener.ariaExpanded = "true";
  // The button that turned the month has been replaced by another of the same label.
  const again = picker.querySelector(`[aria-label="${button.ariaLabel}"]`);
  (again ?? picker.querySelector("[aria-current]"))?.focus({ preventScroll: true });
  picker.scrollIntoView({ block: "nearest" });
}

/** @param {Element} button */
function close(button) {
  const { opener, picker } = partsAround(button);
  picker.replaceChildren();
  opener.ariaExpanded = "false";
  opener.focus();
}

onClick("[data-pick-date]", (opener) =>
  opener.ariaExpanded === "true" ? close(opener) : show(opener, { date: partsAround(opener).input.value }),
);
onClick(".date-picker [data-turn-to]", (button) => show(button, { day: dataOf(button).turnTo }));
onClick(".date-picker [data-date]", (button) => {
  const { input } = partsAround(button);
  input.value = dataOf(button).date;
  fireInput(input);
  close(button);
});
