// The log: adds new cards, loads older ones, and marks where the day changes or play paused.
import { dataOf, find, findAll, on, parse } from "../dom.js";
import { jsonOf, request, withQuery } from "../http.js";
import { onUpdate } from "../updates.js";

const MOST_ENTRIES = 200;
const PAUSE_MS = 20 * 60_000;
const HOURS = new Intl.DateTimeFormat("en-GB", { timeStyle: "short" });
const DAYS = new Intl.DateTimeFormat("en-GB", { weekday: "long", day: "numeric", month: "long", year: "numeric" });
export const log = find("#log");
export const entries = find("#entries");
export const older = find("#older");

/** @param {string} html */
const parseCard = (html) => find("*", parse(html));

// The log is scrolled from its foot, so at 0 it stays on the newest entry by itself.
export function scrollToNewest() {
  log.scrollTop = 0;
}

// WebKit has no scroll anchoring. This returns a function that puts the top card back where it is now.
function holdPlace() {
  const { top } = log.getBoundingClientRect();
  const id = [...entries.children].find((each) => each.getBoundingClientRect().bottom > top)?.id ?? "";
  const place = () => document.getElementById(id)?.getBoundingClientRect().top ?? Number.NaN;
  const was = place();
  return () => {
    const moved = place() - was;
    if (moved) log.scrollTop += moved;
  };
}

onUpdate(({ reset, before, cards = [] }) => {
  const isFollowing = log.scrollTop > -80;
  const restoreScroll = isFollowing ? scrollToNewest : holdPlace();
  if (reset) {
    entries.replaceChildren();
    older.dataset.before = before;
  }
  for (const { html, revised } of cards) {
    const card = parseCard(html);
    const shown = document.getElementById(card.id);
    if (shown) shown.replaceWith(card);
    else if (!revised) entries.append(card);
    card.classList.toggle("fresh", !shown);
    htmx.process(card);
    if (!shown && !revised) continue;
    for (const quote of findAll(`[data-quotes=${card.id}]`, entries)) htmx.trigger(quote, "quote:changed");
  }
  while (entries.childElementCount > MOST_ENTRIES * (isFollowing ? 1 : 5)) {
    entries.children[0].remove();
    older.dataset.before = entries.children[0].id.replace("entry-", "");
  }
  restoreScroll();
});

/** Fetches older cards. Null if the filter has changed meanwhile. @param {string} before */
async function pageBefore(before) {
  const { strand: show = "" } = log.dataset;
  const page = await jsonOf(await request(withQuery(dataOf(older).url, { before, show })));
  return show === (log.dataset.strand ?? "") ? page : null;
}

/** @param {{cards: string[], before: string}} page */
function prepend(page) {
  const restoreScroll = holdPlace();
  entries.prepend(...page.cards.map(parseCard).filter(({ id }) => !document.getElementById(id)));
  older.dataset.before = page.before;
  htmx.process(entries);
  restoreScroll();
  // Observing afresh loads another page if the top is still in view.
  topWatcher.unobserve(older);
  topWatcher.observe(older);
}

/** @param {IntersectionObserverEntry[]} changes */
async function loadOlder([top]) {
  const { before } = older.dataset;
  const page = top.isIntersecting && before && (await pageBefore(before));
  if (page && before === older.dataset.before) prepend(page);
}
const topWatcher = new IntersectionObserver(loadOlder, { root: log, rootMargin: "400px" });
topWatcher.observe(older);

// Filters to the story or the rolls. The style sheet hides other cards that arrive later.
on(find("#strands"), "change", async ({ target }) => {
  log.dataset.strand = target.value;
  const stale = [...entries.children];
  const page = await pageBefore("");
  if (!page) return;
  for (const entry of stale) entry.remove();
  prepend(page);
  scrollToNewest();
});

function addDividers() {
  let last = 0;
  for (const entry of findAll(":scope > *", entries)) {
    const time = find(".byline time", entry);
    const at = Date.parse(time.dateTime);
    const isNewDay = new Date(at).toDateString() !== new Date(last || Date.now()).toDateString();
    if (isNewDay) entry.dataset.divider = `${DAYS.format(at)} · ${HOURS.format(at)}`;
    else if (last && at - last > PAUSE_MS) entry.dataset.divider = HOURS.format(at);
    else delete entry.dataset.divider;
    time.title ||= `${DAYS.format(at)}, ${HOURS.format(at)}`;
    last = at;
  }
}
addDividers();
new MutationObserver(addDividers).observe(entries, { childList: true });
