// The tabs that show one pane at a time on a phone.
import { dataOf, find, findAll, onClick } from "../dom.js";
import { root } from "../updates.js";

/** @param {string} pane */
export function showPane(pane) {
  root.dataset.pane = pane;
  find("#peek").replaceChildren();
  for (const tab of findAll(".pane-tabs button")) tab.ariaPressed = `${tab.dataset.show === pane}`;
}

onClick("[data-show]", (tab) => showPane(dataOf(tab).show));
// A newcomer's first step would otherwise be behind a tab.
if (root.querySelector("[data-first-step]")) showPane("desk");
