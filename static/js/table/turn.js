// Draws attention to the viewer's turn, and puts that and the unread count in the tab's title.
import "../order.js";
import { find, findAll } from "../dom.js";
import { onUpdate, root } from "../updates.js";

let prefix = "";
let unread = "";
/** @type {string | undefined} */
let currentId;

function showTurn() {
  const call = findAll("[data-calls-for]").at(-1)?.dataset.callsFor ?? "";
  const calling = call && `▶ ${call} · `;
  const isNew = !prefix.endsWith(calling);
  if (isNew || !call) find("#turn-announcer").textContent = call;
  if (isNew && navigator.userActivation?.hasBeenActive) navigator.vibrate?.(150);
  document.title = unread + calling + document.title.slice(prefix.length);
  prefix = unread + calling;

  // Scroll only when the turn passes, so that the viewer can scroll away afterwards.
  const current = root.querySelector(".figure[aria-current]");
  if (current?.id !== currentId) current?.scrollIntoView({ block: "nearest" });
  currentId = current?.id;
}

/** @param {number} count */
export function showUnread(count) {
  unread = count ? `(${count > 99 ? "99+" : count}) ` : "";
  showTurn();
}

showTurn();
onUpdate(showTurn);
