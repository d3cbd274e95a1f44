// The table: its log, its tabs on a phone, and the tab's title on your turn.
(() => {
  const table = document.querySelector(".table");
  const log = document.querySelector("#log");
  const entries = document.querySelector("#entries");
  const older = document.querySelector("#older");
  const MOST_ENTRIES = 200;
  let flag = ""; // What stands before the tab's own title.
  let unread = "";

  function parse(html) {
    const template = document.createElement("template");
    template.innerHTML = html;
    return template.content.firstElementChild;
  }

  // The log's scroll position is measured from its foot, so it stays on the newest entry by itself.
  const atFoot = () => log.scrollTop > -80;

  // WebKit has no scroll anchoring. What this returns puts the card being read back where it is now.
  function holdPlace() {
    const { top } = log.getBoundingClientRect();
    const { id } = [...entries.children].find((each) => each.getBoundingClientRect().bottom > top) ?? {};
    const place = () => document.getElementById(id)?.getBoundingClientRect().top;
    const was = place();
    return () => {
      const moved = place() - was;
      if (moved) log.scrollTop += moved;
    };
  }

  table.addEventListener("live:update", ({ detail: update }) => {
    const following = atFoot();
    const settle = following ? () => (log.scrollTop = 0) : holdPlace();
    if (update.reset) {
      entries.replaceChildren();
      older.dataset.before = update.before;
    }
    for (const card of update.cards ?? []) {
      const element = parse(card.html);
      const shown = document.getElementById(element.id);
      if (shown) shown.replaceWith(element);
      else if (!card.revised) entries.append(element);
      element.classList.toggle("fresh", !shown);
      htmx.process(element);
      if (shown || card.revised) for (const quote of entries.querySelectorAll(`[data-quotes=${element.id}]`)) htmx.trigger(quote, "quote:changed");
    }
    while (entries.childElementCount > MOST_ENTRIES * (following ? 1 : 5)) {
      entries.firstElementChild.remove();
      older.dataset.before = entries.firstElementChild.id.replace("entry-", "");
    }
    settle();
    showTurn();
  });

  async function pageBefore(before) {
    const { strand = "" } = log.dataset;
    const url = new URL(older.dataset.url, location);
    url.searchParams.set("before", before);
    url.searchParams.set("show", strand);
    const response = await fetch(url, { headers: { "HX-Request": "true" } });
    const page = response.ok && (await response.json());
    return strand === (log.dataset.strand ?? "") && page;
  }

  async function loadOlder() {
    const { before } = older.dataset;
    const page = before && (await pageBefore(before));
    if (page && before === older.dataset.before) prepend(page);
  }

  // The story alone, or the rolls. The style sheet hides whatever else arrives later.
  document.querySelector("#strands").addEventListener("change", async ({ target }) => {
    log.dataset.strand = target.value;
    const stale = [...entries.children];
    const page = await pageBefore("");
    if (!page) return;
    for (const entry of stale) entry.remove();
    prepend(page);
    log.scrollTop = 0;
  });

  function prepend(page) {
    const settle = holdPlace();
    entries.prepend(...page.cards.map(parse).filter(({ id }) => !document.getElementById(id)));
    older.dataset.before = page.before;
    htmx.process(entries);
    settle();
    watcher.unobserve(older);
    watcher.observe(older);
  }
  const watcher = new IntersectionObserver(([seen]) => seen.isIntersecting && loadOlder(), { root: log, rootMargin: "400px" });
  watcher.observe(older);

  function showTurn() {
    const call = document.querySelector("[data-calls-for]")?.dataset.callsFor;
    const calling = call ? `▶ ${call} · ` : "";
    const wanted = unread + calling;
    if (call && !flag.endsWith(calling)) {
      document.querySelector("#turn-announcer").textContent = call;
      if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.(150);
    }
    if (!call) document.querySelector("#turn-announcer").textContent = "";
    document.title = wanted + document.title.slice(flag.length);
    flag = wanted;
  }
  showTurn();

  // Only as the turn passes, so that someone may scroll away from it.
  let current;
  function followTurn() {
    const now = table.querySelector(".figure[aria-current]");
    if (now?.id !== current) now?.scrollIntoView({ block: "nearest" });
    current = now?.id;
  }
  followTurn();
  table.addEventListener("live:update", followTurn);

  table.addEventListener("unread", ({ detail: number }) => {
    unread = number ? `(${number > 99 ? "99+" : number}) ` : "";
    showTurn();
  });

  // An RM who is looking as a player sees that player's buttons, which must not act.
  if ("readOnly" in table.dataset) {
    const acts = "[hx-post]:not(form), [data-dialog], [data-editor]";
    const block = (event) => (event.preventDefault(), event.stopPropagation());
    table.addEventListener("click", (event) => event.target.closest(acts) && block(event), true);
    table.addEventListener("submit", block, true);
  }

  function show(pane) {
    table.dataset.pane = pane;
    document.querySelector("#peek").replaceChildren();
    for (const each of document.querySelectorAll(".pane-tabs button")) {
      each.ariaPressed = each.dataset.show === pane;
    }
  }
  document.addEventListener("click", ({ target }) => {
    const tab = target.closest("[data-show]");
    if (tab) show(tab.dataset.show);
  });
  // A newcomer's first step would otherwise be behind a tab.
  if (table.querySelector("[data-first-step]")) show("desk");

  document.addEventListener("done", ({ target }) => target.id === "say" && (log.scrollTop = 0));
})();
