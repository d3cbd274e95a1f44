// Keyboard shortcuts. Each clicks or focuses the element that has its key in `data-shortcut`.
import { find, findAll, on } from "../dom.js";
import { local } from "../storage.js";

const OFF = "shortcuts-off";
const toggle = find("input#shortcuts-on");
toggle.checked = !local.get(OFF);
on(toggle, "change", () => local.set(OFF, toggle.checked ? "" : "yes"));

on(document, "keydown", (event) => {
  const isTyping = event.target.matches("textarea, select, input:not([type=radio], [type=checkbox])");
  const isModified = event.ctrlKey || event.metaKey || event.altKey || event.repeat;
  if (isTyping && event.key === "Escape" && event.target.closest("#say")) event.target.blur();
  if (isTyping || isModified || !toggle.checked || document.querySelector("dialog[open]")) return;
  const target = findAll("[data-shortcut]").find((each) => each.dataset.shortcut === event.key);
  if (!target) return;
  event.preventDefault();
  if (target.matches("input, textarea")) target.focus();
  else target.click();
});
