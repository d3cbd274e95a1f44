// What the table's page loads.
import "../live.js";
import "../scenes/loader.js";
import "./composer.js";
import "./notebook.js";
import "./shortcuts.js";
import "./unread.js";
import { cancel, onCapture } from "../dom.js";
import { onUpdate, root } from "../updates.js";

// An RM who is viewing the table as a player sees that player's buttons, which must not act.
if ("readOnly" in root.dataset) {
  const acts = "[hx-post]:not(form), [data-dialog], [data-editor]";
  onCapture(root, "click", (event) => event.target.closest(acts) && cancel(event));
  onCapture(root, "submit", cancel);
}

// The game night's tools are not a live panel, so they are fetched again when a night begins or ends.
onUpdate(({ cards = [], reset }) => {
  if (!reset && !cards.some((card) => card.html.includes("kind-night"))) return;
  document.querySelector("#night-tools")?.dispatchEvent(new Event("night:changed"));
});
