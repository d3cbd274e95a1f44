// Keeps a dialog's targets in step with the chosen weapon or power. `AimForm` is the server's half.
import { dataOf, findAll, fireInput, onCapture, onClick } from "./dom.js";
import { loadRow } from "./picker.js";

const NOBODY = "nobody";

/**
 * How one weapon or power is aimed.
 * @typedef {object} Aim
 * @property {boolean} several Whether it may have more than one target.
 * @property {boolean} sweeps Whether it is an area that may be meant for foes.
 * @property {string} leaning Whether it helps or harms. Targets are kept between actions that lean alike.
 * @property {string[]} firstTargets
 * @property {Record<string, number | null>} firstValues What other fields start at, by name.
 */

/** @param {HTMLFormElement} form */
const targetsOf = (form) => findAll("input[name=targets]", form);
/** @param {HTMLFormElement} form */
const tickedIn = (form) => targetsOf(form).filter((box) => box.checked);

/** @param {HTMLFormElement} form @param {Aim} aim @param {Element[]} wanted */
function tickOnly(form, aim, wanted) {
  const chosen = aim.several ? wanted : wanted.slice(0, 1);
  for (const box of targetsOf(form)) {
    box.checked = chosen.includes(box);
    box.type = aim.several ? "checkbox" : "radio";
  }
}

/** @param {HTMLFormElement} form @param {Aim} aim @param {() => boolean} isStillChosen */
async function tickFirstTarget(form, aim, isStillChosen) {
  const first = () => targetsOf(form).filter((box) => aim.firstTargets.includes(box.value));
  tickOnly(form, aim, first());
  // A long list holds only some of its rows, and a search may have left this one out.
  const picker = form.querySelector("[data-picker=targets]");
  if (!picker || !aim.firstTargets.length || first().length) return;
  await loadRow(picker, aim.firstTargets[0]);
  if (isStillChosen() && !tickedIn(form).length) first()[0]?.click();
}

onClick("[data-all-foes]", async (button) => {
  const field = button.closest(".field");
  if (!field) return;
  const keys = dataOf(button).allFoes.split(" ");
  const picker = field.querySelector("[data-picker]");
  if (picker) await loadRow(picker, ...keys);
  const boxes = findAll("input[type=checkbox]", field);
  for (const box of boxes) box.checked = keys.includes(box.value);
  const first = boxes.find((box) => box.checked);
  if (first) fireInput(first);
});

// Captured, so that the preview is of the form as it ends up.
onCapture(document, "input", ({ target: changed }) => {
  const { form } = changed;
  const state = form?.querySelector("[data-aims]");
  if (!form || !state || !["action", "targets"].includes(changed.name)) return;
  /** @type {Record<string, Aim | undefined>} */
  const aims = JSON.parse(dataOf(state).aims);
  const previous = aims[dataOf(state).action];
  if (changed.name === "action") state.dataset.action = changed.value;
  const aim = aims[dataOf(state).action];
  if (!aim) return;

  if (changed.name === "action") {
    for (const button of findAll("[data-all-foes]", form)) button.hidden = !aim.sweeps;
    for (const input of findAll("input", form))
      if (input.name in aim.firstValues) input.value = `${aim.firstValues[input.name] ?? ""}`;
    if (aim.leaning === previous?.leaning) tickOnly(form, aim, tickedIn(form));
    else tickFirstTarget(form, aim, () => aims[dataOf(state).action]?.leaning === aim.leaning);
  } else if (changed.checked) {
    const isAlone = !aim.several || changed.value === NOBODY;
    tickOnly(form, aim, isAlone ? [changed] : tickedIn(form).filter((box) => box.value !== NOBODY));
  }
});
