// A list too long to send whole, with a box that searches it. `common/pickers.py` is the server's half.
import { dataOf, find, findAll, on, onCapture } from "./dom.js";
import { askToRedraw, sleep } from "./http.js";
import { account, local } from "./storage.js";

const PAUSE_MS = 120;
const RECENT = 6;
const campaign = location.pathname.match(/^\/campaigns\/(\d+)/)?.[1];
/** Each picker's latest search. @type {WeakMap<Element, {pending: AbortController, best: Promise<Element | void>}>} */
const searches = new WeakMap();

/** @param {ParentNode} picker */
const rowsOf = (picker) => findAll("[data-row]", picker);
/** @param {Element} row */
const tickOf = (row) => row.querySelector("input:is([type=radio], [type=checkbox])");

/** A row with a cleared number stays too, or autosave would never send the change. @param {HTMLElement} row */
const mustStay = (row) =>
  tickOf(row)?.checked ?? ("touched" in row.dataset || findAll("input", row).some(({ value }) => value));

/** @param {HTMLElement} picker */
const storageKey = (picker) => `picked ${account} ${campaign} ${picker.dataset.picker}`;
/** Only keys are stored, since a row may be renamed or deleted. @type {(picker: HTMLElement) => string[]} */
const recent = (picker) => local.json(storageKey(picker)) ?? [];

onCapture(document, "submit", ({ target }) => {
  for (const picker of findAll("[data-picker]", target)) {
    const chosen = rowsOf(picker).flatMap((row) => (tickOf(row)?.checked && row.dataset.row) || []);
    local.set(storageKey(picker), JSON.stringify([...new Set([...chosen, ...recent(picker)])].slice(0, RECENT)));
  }
});

/** @param {HTMLElement} picker @param {string} q @param {string[]} first @param {AbortSignal} signal */
async function fetchRows(picker, q, first, signal) {
  const name = dataOf(picker).picker;
  const query = new URLSearchParams([["picker", name], ["q", q], ...first.map((key) => ["row", key])]);
  const headers = { Picking: `${query}`, ...(picker.closest("dialog, .editor") && { "HX-Request": "true" }) };
  const form = picker.closest("form");
  // An editor's picker may be in a row that only the form's own values describe.
  const response = form?.matches("[data-redraws]")
    ? await askToRedraw(form, new FormData(form), "redraw", { headers, signal })
    : await fetch(form?.getAttribute("action") ?? location.href, { headers, signal });
  if (!response) throw new Error("The server cannot be reached");
  return find(
    `[data-picker="${CSS.escape(name)}"]`,
    new DOMParser().parseFromString(await response.text(), "text/html"),
  );
}

/** Returns the best match. @param {Element} picker @param {Element} found @param {string} typed */
function show(picker, found, typed) {
  const list = find("[data-rows]", picker);
  const focused = list.querySelector(":focus");
  const old = new Map(rowsOf(picker).map((row) => [row.dataset.row, row]));
  const staying = [...old.values()].filter(mustStay);
  for (const row of rowsOf(found)) tickOf(row)?.removeAttribute("checked");
  const rows = rowsOf(found).map((row) => old.get(row.dataset.row) ?? row);
  const wanted = new Set(typed ? [...rows, ...staying] : [...staying, ...rows]);
  list.replaceChildren(...findAll(":scope > :not([data-row])", list), ...wanted);
  list.scrollTop = 0;
  focused?.focus();
  find("[role=status]", picker).textContent = find("[role=status]", found).textContent;
  return rows[0];
}

/** @param {HTMLElement} picker */
function search(picker, { first = recent(picker), pause = 0 } = {}) {
  searches.get(picker)?.pending.abort();
  const pending = new AbortController();
  const typed = find("input[type=search]", picker).value.trim();
  const best = sleep(pause)
    .then(async () => show(picker, await fetchRows(picker, typed, first, pending.signal), typed))
    .catch(() => {
      if (pending.signal.aborted) return;
      find("[role=status]", picker).textContent = "The search did not get through. Try again.";
    });
  searches.set(picker, { pending, best });
  return best;
}

// Captured and stopped, so that other modules do not take a search for a change to the form.
onCapture(window, "input", (event) => {
  const picker = event.target.closest("[data-picker]");
  if (!picker) return;
  if (event.target.type !== "search") return event.target.closest("[data-row]")?.setAttribute("data-touched", "");
  event.stopImmediatePropagation();
  search(picker, { pause: PAUSE_MS });
});

on(document, "keydown", async (event) => {
  const box = event.target.closest("input[type=search]");
  const picker = box?.closest("[data-picker]");
  if (!box || !picker || event.isComposing) return;
  const isChoosing = event.key === "Enter" && box.value.trim();
  if (!isChoosing && event.key !== "ArrowDown") return;
  event.preventDefault();
  const best = await searches.get(picker)?.best;
  const control = (isChoosing ? best : rowsOf(picker)[0])?.querySelector("input");
  if (!control) return;
  if (isChoosing && !control.checked) control.click();
  // Where several can be chosen, the next thing typed is the next search.
  if (isChoosing && control.type === "checkbox") box.select();
  else control.focus();
});

function showRecent() {
  for (const picker of findAll("[data-picker]")) if (!searches.has(picker) && recent(picker).length) search(picker);
}
showRecent();
on(document, "htmx:afterSettle", showRecent);

/** Fetches the rows that a draft needs. @param {Element} form @param {Record<string, string[]>} values */
export function loadRowsFor(form, values) {
  const filled = Object.keys(values).filter((name) => values[name][0]);
  const pickers = findAll("[data-picker]", form);
  return Promise.all(pickers.map((picker) => search(picker, { first: values[dataOf(picker).picker] ?? filled })));
}

/** Ends any search, and fetches the list with these rows first. @param {HTMLElement} picker @param {string[]} keys */
export function loadRow(picker, ...keys) {
  find("input[type=search]", picker).value = "";
  return search(picker, { first: keys });
}
