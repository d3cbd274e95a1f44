// What is unread for this member, and who else is at the table. The page reports how far it has been
// read when it is opened, when it is left and twice a minute, so that a roll costs no extra request.
import { dataOf, find, findAll, on } from "../dom.js";
import { jsonOf, post, request } from "../http.js";
import { morph } from "../morph.js";
import { onUpdate, root } from "../updates.js";
import { entries, log, older } from "./log.js";
import { showPane } from "./panes.js";
import { showUnread } from "./turn.js";

const REPORT_MS = 30_000;
const IDLE_MS = 5 * 60_000; // An unattended page must not hold back its owner's notifications.
const waiting = find("#waiting");
const screen = crypto.getRandomValues(new Uint32Array(1)).join("");
let lastActive = Date.now();
let looking = false;
let lastRead = "";
let firstUnread = "";
let scrollTarget = ""; // The id of an entry to scroll to, once it is loaded.
let unread = 0;

async function sync({ report = false, news = false } = {}) {
  const company = find("#company");
  const url = dataOf(company).url + (news ? "?news" : "");
  const body = new URLSearchParams({ screen, read: lastRead, ...(looking && { looking: "true" }) });
  const result = await jsonOf(await (report ? post(url, body, { keepalive: true }) : request(url)));
  if (result) morph(company, result.company);
  return result;
}

/** @param {number} count */
function setUnread(count) {
  unread = count;
  showUnread(count);
}

function markRead() {
  if (looking && log.offsetParent) lastRead = dataOf(root).cursor;
}

async function arrive() {
  lastActive = Date.now();
  looking = true;
  markRead();
  setUnread(0);
  closeNotifications();
  const news = await sync({ report: true, news: true });
  if (!news) return;
  firstUnread = news.first || firstUnread;
  waiting.innerHTML = news.waiting;
  markAndScroll();
  const line = document.getElementById(`entry-${firstUnread}`);
  const isInView = line && line.getBoundingClientRect().top > log.getBoundingClientRect().top;
  if (isInView) waiting.querySelector("[data-first]")?.remove();
}

function leave() {
  if (!looking) return;
  looking = false;
  sync({ report: true });
}

function noteActivity() {
  lastActive = Date.now();
  if (!looking && !document.hidden) arrive();
}

async function recount() {
  const news = await sync({ news: true });
  if (news && !looking) setUnread(news.unread);
}

async function closeNotifications() {
  const worker = await navigator.serviceWorker?.getRegistration();
  for (const notice of (await worker?.getNotifications?.()) ?? []) {
    if (notice.data.split("#")[0] === location.pathname) notice.close();
  }
}

// Draws the "New" line and scrolls to the target. If that is not loaded, scrolling to the top loads more.
function markAndScroll() {
  for (const old of findAll("[data-new]", entries)) delete old.dataset.new;
  document.getElementById(`entry-${firstUnread}`)?.setAttribute("data-new", "");
  if (!scrollTarget) return;
  const entry = document.getElementById(scrollTarget);
  if (entry || !older.dataset.before) scrollTarget = "";
  if (entry) entry.scrollIntoView({ block: "center" });
  else if (scrollTarget) log.scrollTop = -log.scrollHeight;
}

function followHash() {
  if (!location.hash.startsWith("#entry-")) return;
  scrollTarget = location.hash.slice(1);
  history.replaceState(null, "", location.pathname + location.search);
  showPane("talk");
  markRead();
  markAndScroll();
}

// An RM who is viewing the table as a player reads nothing on their behalf.
if (document.querySelector("#company")) {
  onUpdate(({ cards = [] }) => {
    markRead();
    const fresh = cards.filter((card) => !card.revised).length;
    if (fresh && !looking) setUnread(unread + fresh);
  });
  on(find(".pane-tabs"), "click", () => setTimeout(markRead));
  on(waiting, "click", ({ target }) => {
    if (target.closest("button")) waiting.replaceChildren();
    else setTimeout(() => target.closest("a")?.remove());
  });
  for (const type of ["pointermove", "pointerdown", "keydown", "wheel"]) {
    addEventListener(type, noteActivity, { passive: true });
  }
  on(document, "visibilitychange", () => (document.hidden ? leave() : arrive()));
  on(window, "pagehide", leave);
  on(window, "hashchange", followHash);
  new MutationObserver(markAndScroll).observe(entries, { childList: true });
  setInterval(() => {
    looking &&= Date.now() - lastActive < IDLE_MS;
    if (!document.hidden) sync({ report: true });
    if (unread) recount(); // They may have read it on another device.
  }, REPORT_MS);
  followHash();
  if (document.hidden) recount();
  else arrive();
}
