// Applies the server's updates to a live page, and tells other modules of them.
import { localiseDates } from "./dates.js";
import { dataOf, find, findAll, make, on, parse } from "./dom.js";
import { withQuery } from "./http.js";
import { morph } from "./morph.js";

const PEEK_MS = 6000;
const MOST_SECTIONS = 100; // For each panel, since proxies refuse a long address.
export const root = find("[data-live]");
const peek = find("#peek");
const announcer = find("#announcer");
const campaignName = find(".campaign-name");
/** @type {boolean | undefined} */
let wasRm;
let peekTimer = 0;

/** Calls the listener after each update's panels are in place. @param {(update: Update) => unknown} listener */
export const onUpdate = (listener) => on(root, "live:update", ({ detail }) => listener(detail));

/** @param {ParentNode} element */
const sectionsIn = (element) => findAll("[data-section]:not([data-gone], [data-gone] *)", element);

/** @param {HTMLElement} panel */
function versionsIn(panel) {
  const own = sectionsIn(panel).filter((section) => section.closest("[data-version]") === panel);
  return [panel.dataset.version, ...own.slice(0, MOST_SECTIONS).map((section) => section.dataset.section)].join(".");
}

// The URL says what the page already has, so nothing is missed or repeated however often the page reconnects.
export function updatesUrl() {
  const have = findAll("[data-version]").map(versionsIn).join(",");
  return withQuery(dataOf(root).live, { after: dataOf(root).cursor, have });
}

/** Fills in the sections that the server left out as unchanged. Null if the page lacks one. @param {string} html */
function completed(html) {
  const content = parse(html);
  const sections = new Map(sectionsIn(document).map((section) => [section.dataset.section, section]));
  for (const gap of findAll("template[data-same]", content)) {
    const section = sections.get(gap.dataset.same);
    if (!section) return null;
    gap.replaceWith(section.cloneNode(true));
  }
  return content;
}

/** Calls `resync` if a panel could not be completed. @param {Update} update @param {() => void} resync */
export function apply(update, resync) {
  const { name, cards = [] } = update;
  wasRm ??= Boolean(update.rm);
  if (update.panels && Boolean(update.rm) !== wasRm) return location.reload();
  if (name && Boolean(update.archived) !== "archived" in document.body.dataset) return location.reload();
  if (name && name !== campaignName.textContent) {
    document.title = document.title.slice(0, document.title.lastIndexOf(campaignName.textContent)) + name;
    campaignName.textContent = name;
  }
  // All are completed before any is changed, since a section may move from one panel to another.
  const panels = (update.panels ?? []).map((panel) => ({ ...panel, fresh: completed(panel.html) }));
  for (const { id, version, fresh } of panels) {
    const panel = document.getElementById(id);
    if (!panel) return location.reload();
    if (!fresh) continue;
    morph(panel, fresh);
    panel.dataset.version = version;
  }
  const subject = root.dataset.namedBy && root.querySelector(root.dataset.namedBy);
  if (subject) document.title = `${subject.textContent} · ${campaignName.textContent}`;
  root.dataset.cursor = update.cursor ?? root.dataset.cursor;
  root.dispatchEvent(new CustomEvent("live:update", { detail: update }));
  // What was last announced may have been withdrawn.
  if (cards.some((card) => card.revised)) for (const each of [peek, announcer]) each.replaceChildren();
  announce(cards.filter((card) => card.summary));
  if (cards.length) localiseDates();
  if (panels.some(({ fresh }) => !fresh)) resync();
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
