// Opens the journal's pages beside the log, and refreshes them and the log's handouts when they are edited.
import { dialog } from "../dialogs.js";
import { find, findAll, on, onClick, opensNewTab } from "../dom.js";
import { request } from "../http.js";
import { morph } from "../morph.js";
import { account, session } from "../storage.js";
import { toast } from "../toasts.js";
import { onUpdate } from "../updates.js";
import { showPane } from "./panes.js";
import { closeSheet } from "./sheet.js";

const beside = find("#beside");
const text = find(":scope > :last-child", beside);
const pane = find(".pane.desk");
const back = find("[data-page-back]", beside);
const { journal, eyes } = beside.dataset;
const PAGE = new RegExp(`^${journal}([a-z0-9]{10})/$`);
const REMEMBERED = `beside ${account} ${journal} ${eyes}`;
const currentStamp = () =>
  findAll("[data-stamp]")
    .map((panel) => panel.dataset.stamp)
    .join();
let stamp = currentStamp();
/** The open page, and then those that led to it. @type {{key: string, title?: string, top?: number}[]} */
let trail = [];
let latestRequest = 0;

/** Returns whether the page is now shown. Of two requests under way, the later wins. @param {string} key */
async function load(key) {
  const thisRequest = ++latestRequest;
  const response = await request(`${journal}${key}/beside/?as=${eyes}`);
  const html = (await response?.text()) ?? "";
  if (thisRequest !== latestRequest) return false;
  if (response?.ok) {
    morph(text, html);
    // A checkbox that has been clicked no longer follows its attribute.
    for (const box of findAll(".writing input", text)) box.checked = box.defaultChecked;
    return true;
  }
  const isGone = response?.status === 404;
  toast(isGone ? "That page has been put away." : "The page cannot be fetched. Try again in a moment.");
  if (isGone && key === trail[0]?.key) close();
  return false;
}

function showTrail() {
  const [here, before] = trail;
  here.title = find("h2", text).textContent;
  back.hidden = !before;
  find("span", back).textContent = before?.title ?? "";
  find("a[data-leaves]", beside).href = `${journal}${here.key}/`;
  session.set(REMEMBERED, here.key);
}

/** @param {string} hash */
function scrollToAnchor(hash) {
  const place = hash ? text.querySelector(`[id="${CSS.escape(decodeURIComponent(hash.slice(1)))}"]`) : null;
  place?.closest("details")?.setAttribute("open", "");
  if (place) place.scrollIntoView();
  else pane.scrollTop = 0;
}

/** @param {string} key */
async function open(key, { hash = "", quietly = false } = {}) {
  if (trail.length && !beside.hidden) trail[0].top = pane.scrollTop;
  if (!(await load(key))) return;
  if (trail[0]?.key !== key) trail.unshift({ key });
  closeSheet();
  beside.hidden = false;
  showTrail();
  if (quietly) return;
  showPane("desk");
  find("h2", text).focus({ preventScroll: true });
  scrollToAnchor(hash);
}

function close() {
  latestRequest++;
  trail = [];
  beside.hidden = true;
  text.replaceChildren();
  session.remove(REMEMBERED);
}

onClick("[data-close-page]", close);
on(back, "click", async () => {
  if (!(await load(trail[1].key))) return;
  trail.shift();
  showTrail();
  pane.scrollTop = trail[0].top ?? 0;
});

on(document, "click", ({ target }) => {
  const menu = text.querySelector("details[name=aloud][open]");
  if (menu && !find("summary", menu).contains(target)) menu.open = false;
});

onClick("a[href]:not([data-leaves])", (link, event) => {
  if (opensNewTab(event)) return;
  const key = link.origin === location.origin && link.pathname.match(PAGE)?.[1];
  if (text.contains(link) && link.matches("[href^='#']")) {
    event.preventDefault();
    scrollToAnchor(link.hash);
  } else if (key) {
    event.preventDefault();
    dialog.close();
    open(key, { hash: link.hash });
  } else if (text.contains(link) && !link.matches("[data-dialog], [data-sheet]")) link.target = "_blank";
});

onUpdate(() => {
  if (stamp === currentStamp()) return;
  stamp = currentStamp();
  if (trail.length) load(trail[0].key).then((isLoaded) => isLoaded && showTrail());
  for (const glimpse of findAll("#entries .glimpse:has(*)")) htmx.trigger(glimpse, "page:changed");
});

const address = new URL(location.href);
const wanted = address.searchParams.get("page");
const first = wanted ?? session.get(REMEMBERED);
address.searchParams.delete("page");
if (wanted) history.replaceState(null, "", address);
if (first && PAGE.test(`${journal}${first}/`)) open(first, { quietly: !wanted });
