// Applies the server's updates to a live page, and tells other modules of them.
import { localiseDates } from "./dates.js";
import { dataOf, find, findAll, make, on, parse } from "./dom.js";
import { withQuery } from "./http.js";
import { morph, morphWhole } from "./morph.js";
import { reloadWhenIdle } from "./reloading.js";

const PEEK_MS = 6000;
export const root = find("[data-live]");
const peek = find("#peek");
const announcer = find("#announcer");
const campaignName = find(".campaign-name");
/** @type {boolean | undefined} */
let wasRm;
let peekTimer = 0;

/** Calls the listener after each update's panels are in place. @param {(update: Update) => unknown} listener */
export const onUpdate = (listener) => on(root, "live:update", ({ detail }) => listener(detail));

// The URL says what the page already has, so nothing is missed or repeated however often the page reconnects.
export function updatesUrl() {
  const have = findAll("[data-version]")
    .map((panel) => panel.dataset.version)
    .join(",");
  return withQuery(dataOf(root).live, { after: dataOf(root).cursor, have });
}

/** Fills in the rows that the server left out as unchanged. Null if one is missing. @param {string} html @param {Element} panel */
function completed(html, panel) {
  const content = parse(html);
  for (const slot of findAll("template[data-row]", content)) {
    const row = rowIn(panel, dataOf(slot).row);
    if (!row) return null;
    slot.replaceWith(row.cloneNode(true));
  }
  return content;
}

/** @param {Element} panel @param {string} id */
const rowIn = (panel, id) => panel.querySelector(`#${CSS.escape(id)}`);

/** Whether the page had all that the change rests on. @param {HTMLElement} panel @param {Panel} sent */
function patch(panel, { html, rows = [] }) {
  const whole = html === undefined ? undefined : completed(html, panel);
  if (whole) morph(panel, whole);
  const applied = rows.map((each) => {
    const fresh = completed(each, panel)?.firstElementChild;
    const row = fresh && rowIn(panel, fresh.id);
    if (row) morphWhole(row, fresh);
    return row;
  });
  return whole !== null && applied.every(Boolean);
}

/** Calls `resync` if a panel could not be completed. @param {Update} update @param {() => void} resync */
export function apply(update, resync) {
  const { name, cards = [] } = update;
  wasRm ??= Boolean(update.rm);
  if (update.panels && Boolean(update.rm) !== wasRm) return reloadWhenIdle();
  if (name && Boolean(update.archived) !== "archived" in document.body.dataset) return reloadWhenIdle();
  if (name && (update.calendar ?? "") !== document.body.dataset.calendar) return reloadWhenIdle();
  if (name && name !== campaignName.textContent) {
    document.title = document.title.slice(0, document.title.lastIndexOf(campaignName.textContent)) + name;
    campaignName.textContent = name;
  }
  for (const sent of update.panels ?? []) {
    const panel = document.getElementById(sent.id);
    if (!panel) return reloadWhenIdle();
    panel.dataset.version = patch(panel, sent) ? sent.version : "";
  }
  const subject = root.dataset.namedBy && root.querySelector(root.dataset.namedBy);
  if (subject) document.title = `${subject.textContent} · ${campaignName.textContent}`;
  root.dataset.cursor = update.cursor ?? root.dataset.cursor;
  root.dispatchEvent(new CustomEvent("live:update", { detail: update }));
  // What was last announced may have been withdrawn.
  if (cards.some((card) => card.revised)) for (const each of [peek, announcer]) each.replaceChildren();
  announce(cards.filter((card) => card.summary));
  if (cards.length) localiseDates();
  if (document.querySelector('[data-version=""]')) resync();
}

/** Tells screen readers, and shows the newest card if the log is out of sight. @param {Card[]} cards */
function announce(cards) {
  const newest = cards.at(-1);
  if (!newest) return;
  announcer.replaceChildren(make("p", { textContent: cards.map((card) => card.summary).join(". ") }));
  // In an editor, the card would cover what is being typed.
  if (document.querySelector("#log")?.offsetParent || document.activeElement?.closest(".editor")) return;
  peek.innerHTML = newest.html;
  peek.firstElementChild?.removeAttribute("id");
  clearTimeout(peekTimer);
  peekTimer = setTimeout(() => peek.replaceChildren(), PEEK_MS);
}

on(peek, "click", () => peek.replaceChildren());
