// Marks whose turn it is in the turn order, and makes a link of each foe whom they can attack.
import { find, findAll } from "./dom.js";
import { onUpdate } from "./updates.js";

function markTurn() {
  const { current, targets = "", attack } = document.getElementById("up")?.dataset ?? {};
  for (const row of findAll("#order .figure")) {
    const [key, link] = [row.id.replace("figure-", ""), find("a.who", row)];
    const isTarget = targets.split(" ").includes(key);
    const href = isTarget ? `${attack}?targets=${key}` : link.dataset.own;
    if (key === current) row.setAttribute("aria-current", "step");
    else row.removeAttribute("aria-current");
    row.dataset.attack = isTarget ? href : ""; // For its token.
    // A creature's name always opens its stat block. The turn bar has the attacks on it.
    if ("statBlock" in link.dataset) continue;
    if (href) link.href = href;
    else link.removeAttribute("href");
    link.toggleAttribute("data-dialog", isTarget);
    find(".unseen", link).hidden = !isTarget;
  }
}

markTurn();
onUpdate(markTurn);
