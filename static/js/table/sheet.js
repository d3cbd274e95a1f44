// Opens a character's sheet beside the log, so that reading one never means leaving the table.
import { dialog } from "../dialogs.js";
import { dataOf, find, onClick, opensNewTab } from "../dom.js";
import { jsonOf, request, withQuery } from "../http.js";
import { morph } from "../morph.js";
import { onUpdate, root } from "../updates.js";
import { showPane } from "./panes.js";

const opened = find("#opened");
const content = find(":scope > div", opened);
const theirPage = find("[data-their-page]", opened);
let key = "";
let version = "";
let queue = Promise.resolve(true);

// Polls as the sheet's own page does, so the server sends the sheet only if it has changed.
async function fetchSheet() {
  const sheet = key;
  const url = withQuery(dataOf(root).live, { sheet, after: dataOf(root).cursor, have: version });
  const update = await jsonOf(await request(url));
  const panel = update?.panels?.[0];
  if (panel?.html && sheet === key) {
    morph(content, panel.html);
    version = panel.version;
  }
  return Boolean(update);
}

function refresh() {
  queue = queue.then(fetchSheet).catch(() => false);
  return queue;
}

export function closeSheet() {
  key = version = "";
  opened.hidden = true;
  content.replaceChildren();
  theirPage.replaceChildren();
}

onClick("[data-close-sheet]", closeSheet);
onClick("a[data-sheet], a.who[href]:not([data-dialog])", async (link, event) => {
  if (opensNewTab(event)) return;
  event.preventDefault();
  dialog.close();
  const wanted = link.pathname.split("/").at(-2) ?? "";
  const own = document.querySelector(`#desk #sheet-${wanted}`);
  if (own) {
    own.closest("details")?.setAttribute("open", "");
    return showPane("desk");
  }
  closeSheet();
  key = wanted;
  if (!(await refresh())) return location.assign(link.href);
  find("a", opened).href = link.href;
  htmx.ajax("get", `${link.pathname}page/`, { source: theirPage, target: theirPage });
  opened.hidden = false;
  showPane("desk");
  find("button", opened).focus();
});

onUpdate(({ cards }) => key && cards && refresh());
