// Choosing many rows of a list. What is chosen lasts for the tab, through the list's pages and filters.
// On a tick, Enter goes to the buttons and Shift chooses a range. Escape chooses none.
import { cancel, dataOf, find, findAll, on, onClick } from "./dom.js";
import { account, session } from "./storage.js";

const BAR = "[data-choosing]";
const TICK = "input[data-choice]";

/** @type {HTMLInputElement | null} */
let lastTicked = null;

/** A list in a dialog may lie over another. @param {Element} element */
const listOf = (element) => element.closest("dialog, main") ?? document.body;
/** @param {Element} element */
const barOf = (element) => find(BAR, listOf(element));
/** @param {Element} element */
const ticksBeside = (element) => findAll(TICK, listOf(element));
/** @param {HTMLElement} bar */
const storedAs = (bar) => `chosen ${account} ${dataOf(bar).choosing}`;
/** @type {(bar: HTMLElement) => Set<string>} */
const chosenIn = (bar) => new Set(session.json(storedAs(bar)) ?? []);

/** @param {HTMLElement} bar @param {Set<string>} chosen */
function show(bar, chosen) {
  session.set(storedAs(bar), JSON.stringify([...chosen]));
  const ticks = ticksBeside(bar);
  for (const tick of ticks) tick.checked = chosen.has(dataOf(tick).choice);
  const elsewhere = chosen.size - ticks.filter((tick) => tick.checked).length;
  bar.hidden = !chosen.size;
  const said = `${chosen.size} chosen${elsewhere ? `, ${elsewhere} out of view` : ""}`;
  if (find("b", bar).textContent !== said) find("b", bar).textContent = said;
  const keys = [...chosen].join(" ");
  for (const button of findAll("button[hx-post]", bar)) Object.assign(button, { name: "keys", value: keys });
  for (const link of findAll("a", bar)) link.search = `${new URLSearchParams({ keys })}`;
}

/** @param {HTMLElement} bar @param {HTMLElement[]} ticks @param {boolean} wanted */
function choose(bar, ticks, wanted) {
  const chosen = chosenIn(bar);
  for (const tick of ticks) chosen[wanted ? "add" : "delete"](dataOf(tick).choice);
  show(bar, chosen);
}

/** @param {HTMLElement} bar */
function clear(bar) {
  if (bar.contains(document.activeElement)) (lastTicked ?? ticksBeside(bar)[0])?.focus();
  show(bar, new Set());
}

onClick(TICK, (tick, { shiftKey }) => {
  const ticks = ticksBeside(tick);
  const ends = [ticks.indexOf(tick), ticks.indexOf(shiftKey && lastTicked?.isConnected ? lastTicked : tick)];
  choose(barOf(tick), ticks.slice(Math.min(...ends), Math.max(...ends) + 1), tick.checked);
  lastTicked = tick;
});
onClick("[data-choose=all]", (button) => choose(barOf(button), ticksBeside(button), true));
onClick("[data-choose=none]", (button) => clear(barOf(button)));
// A link carries the choice in its address. Redrawing the bar now would empty that too.
onClick(`${BAR} a`, (link) => session.set(storedAs(barOf(link)), "[]"));

on(document, "keydown", (event) => {
  const { key, target } = event;
  if (!["Enter", "Escape"].includes(key) || !target.closest(`${TICK}, ${BAR}`)) return;
  const bar = barOf(target);
  if (key === "Enter" && target.matches(TICK)) {
    cancel(event);
    find("button", bar).focus();
  } else if (key === "Escape" && !bar.hidden) {
    cancel(event);
    clear(bar);
  }
});

// A refusal leaves the choice as it was, to be put right.
on(document, "htmx:beforeOnLoad", ({ detail: { elt, xhr } }) => {
  const bar = elt.closest(BAR);
  if (bar && xhr.status < 300) clear(bar);
});

function showAll() {
  for (const bar of findAll(BAR)) show(bar, chosenIn(bar));
}
on(document, "htmx:afterSettle", showAll);
on(window, "pageshow", showAll);
// Rows may have been ticked before this script arrived.
for (const bar of findAll(BAR)) choose(bar, findAll("input[data-choice]:checked", listOf(bar)), true);
