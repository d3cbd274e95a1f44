// What every page loads, and the buttons that print and copy.
import "./aiming.js";
import "./choosing.js";
import "./date-picker.js";
import "./dates.js";
import "./dialogs.js";
import "./double-taps.js";
import "./forms.js";
import "./refusals.js";
import "./progress.js";
import "./drafts.js";
import "./editor.js";
import "./physical-dice.js";
import "./search.js";
import "./journal.js";
import { dataOf, find, onClick } from "./dom.js";
import { toast } from "./toasts.js";

onClick("[data-print]", () => print());

// The clipboard API is missing over plain HTTP, which is how a laptop serves its table.
onClick("[data-copy]", (button) => {
  /** @type {HTMLInputElement} */ (find(dataOf(button).copy)).select();
  if (document.execCommand("copy")) toast("Copied.");
});
