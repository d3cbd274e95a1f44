// Keeps a dialog's targets in step with the chosen weapon or power. `AimForm` is the server's half.
import { dataOf, findAll, onCapture } from "./dom.js";

const NOBODY = "nobody";

/** @typedef {{several: boolean, leaning: string, start: string | null}} Aim */

// Captured, so that the preview is of the targets as they end up.
onCapture(document, "input", ({ target }) => {
  const state = target.form?.querySelector("[data-aims]");
  if (!target.form || !state || !["action", "targets"].includes(target.name)) return;
  /** @type {Record<string, Aim | undefined>} */
  const aims = JSON.parse(dataOf(state).aims);
  const before = aims[dataOf(state).action];
  if (target.name === "action") state.dataset.action = target.value;
  const aim = aims[dataOf(state).action];
  if (!aim) return;

  const boxes = findAll("input[name=targets]", target.form);
  let chosen = boxes.filter((box) => box.checked);
  if (aim.leaning !== before?.leaning) chosen = boxes.filter((box) => box.value === aim.start);
  else if (target.name === "targets" && target.checked) {
    const isAlone = !aim.several || target.value === NOBODY;
    chosen = isAlone ? [target] : chosen.filter((box) => box.value !== NOBODY);
  }
  if (!aim.several) chosen = chosen.slice(0, 1);
  for (const box of boxes) {
    box.checked = chosen.includes(box);
    box.type = aim.several ? "checkbox" : "radio";
  }
});
