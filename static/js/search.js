// Ctrl+K or ⌘K opens a campaign's search, and the arrow keys move through its results.
import { find, findAll, on, onClick } from "./dom.js";

const opener = document.querySelector("#find");
let openFirst = false; // Enter opens the first result, once the results have come.

on(document, "keydown", (event) => {
  const form = event.target.closest("form.search");
  if (opener && event.key === "k" && (event.ctrlKey || event.metaKey) && !event.altKey) {
    event.preventDefault();
    const box = document.querySelector("form.search input[name=q]");
    if (box) box.select();
    // The search would replace an open dialog, and lose what is typed there.
    else if (!document.querySelector("dialog[open]")) opener.click();
  } else if (form && !event.target.matches("[type=radio]")) {
    openFirst = event.key === "Enter" && event.target.matches("dialog [name=q]");
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const stops = findAll("[name=q], a[href], [data-only]", form);
    stops.at((stops.indexOf(event.target) + step) % stops.length)?.focus();
  }
});

on(document, "htmx:afterSettle", ({ target }) => {
  if (target.id !== "found" || !openFirst) return;
  openFirst = false;
  target.querySelector("a.finding[href]")?.click();
});

onClick("[data-only]", ({ dataset }) => dataset.only && find(`form.search [name=only][value=${dataset.only}]`).click());
