// Opens a sheet beside the log, so that reading one never means leaving the table.
(() => {
  const table = document.querySelector(".table");
  const opened = document.querySelector("#opened");
  let key = "";
  let version = "";

  const showDesk = () => document.querySelector('[data-show="desk"]').click();

  // The same question that a sheet's own page asks, and so it answers only if the sheet has changed.
  async function refresh() {
    const asked = key;
    const url = new URL(table.dataset.live, location);
    for (const [name, value] of Object.entries({ sheet: key, after: table.dataset.cursor, have: version })) {
      url.searchParams.set(name, value);
    }
    const response = await fetch(url, { headers: { "HX-Request": "true" } });
    const panel = response.ok && (await response.json()).panels?.[0];
    if (panel && asked === key) {
      morph(opened.lastElementChild, panel.html);
      version = panel.version;
    }
    return response.ok;
  }

  let refreshing = Promise.resolve();
  const refreshInTurn = () => (refreshing = refreshing.then(refresh).catch(() => false));

  function close() {
    key = version = "";
    opened.hidden = true;
    opened.lastElementChild.replaceChildren();
  }

  document.addEventListener("click", async (event) => {
    if (event.target.closest("[data-close-sheet]")) return close();
    const link = event.target.closest("a[data-sheet], a.who:not([data-dialog])");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    document.querySelector("#dialog").close();
    const wanted = link.pathname.split("/").at(-2);
    const own = document.querySelector(`#desk #sheet-${wanted}`);
    if (own) {
      own.closest("details")?.setAttribute("open", "");
      return showDesk();
    }
    close();
    key = wanted;
    if (!(await refreshInTurn())) return location.assign(link.href);
    opened.querySelector("a").href = link.href;
    opened.hidden = false;
    showDesk();
    opened.querySelector("button").focus();
  });

  table.addEventListener("live:update", ({ detail }) => key && detail.cards && refreshInTurn());
})();
