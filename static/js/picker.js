// A list too long to send, with a box that finds its rows. `common/pickers.py` is the other half.
(() => {
  const PAUSE_MS = 120;
  const RECENT = 6;
  const searches = new WeakMap();

  const rowsOf = (picker) => [...picker.querySelectorAll("[data-row]")];
  const boxOf = (picker) => picker.querySelector("[type=search]");
  const tickOf = (row) => row.querySelector("[type=radio], [type=checkbox]");
  // A number that was cleared stays too, or a form that saves itself would never hear of it.
  const isHeld = (row) => tickOf(row)?.checked ?? ("touched" in row.dataset || [...row.querySelectorAll("input")].some(({ value }) => value));

  // Recent choices. Only keys are kept, so the server says what they are called, and if they exist.

  function shelfOf(picker) {
    const campaign = location.pathname.match(/^\/campaigns\/(\d+)/)?.[1];
    return `picked ${document.body.dataset.account} ${campaign} ${picker.dataset.picker}`;
  }

  function recent(picker) {
    try {
      return JSON.parse(localStorage.getItem(shelfOf(picker))) ?? [];
    } catch {
      return [];
    }
  }

  document.addEventListener("submit", ({ target }) => {
    for (const picker of target.querySelectorAll("[data-picker]")) {
      const chosen = rowsOf(picker).filter((row) => tickOf(row)?.checked && row.dataset.row).map((row) => row.dataset.row);
      const keys = [...new Set([...chosen, ...recent(picker)])].slice(0, RECENT);
      try {
        localStorage.setItem(shelfOf(picker), JSON.stringify(keys));
      } catch {
        // Storage can be full or forbidden.
      }
    }
  }, true);

  // Searching

  async function fetchRows(picker, q, first, signal) {
    const form = picker.closest("form");
    const asked = new URLSearchParams([["picker", picker.dataset.picker], ["q", q], ...first.map((key) => ["row", key])]);
    const headers = { Picking: asked, ...(form.closest("dialog, .editor") && { "HX-Request": "true" }) };
    const response = await fetch(form.getAttribute("action") ?? location.href, { headers, signal });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    return page.querySelector(`[data-picker="${CSS.escape(picker.dataset.picker)}"]`);
  }

  function show(picker, found, typed) {
    const list = picker.querySelector("[data-rows]");
    const focused = document.activeElement;
    const old = new Map(rowsOf(picker).map((row) => [row.dataset.row, row]));
    const held = [...old.values()].filter(isHeld);
    const rows = rowsOf(found).map((row) => {
      tickOf(row)?.removeAttribute("checked");
      return old.get(row.dataset.row) ?? row;
    });
    picker.best = rows[0];
    const wanted = new Set(typed ? [...rows, ...held] : [...held, ...rows]);
    list.replaceChildren(...list.querySelectorAll(":scope > :not([data-row])"), ...wanted);
    list.scrollTop = 0;
    if (list.contains(focused)) focused.focus();
    picker.querySelector("[role=status]").textContent = found.querySelector("[role=status]").textContent;
  }

  function search(picker, { first = recent(picker), pause = 0 } = {}) {
    searches.get(picker)?.asking.abort();
    const asking = new AbortController();
    const typed = boxOf(picker).value.trim();
    const done = new Promise((resolve) => setTimeout(resolve, pause))
      .then(() => fetchRows(picker, typed, first, asking.signal))
      .then((found) => show(picker, found, typed))
      .catch(() => {
        picker.best = null;
        if (!asking.signal.aborted) picker.querySelector("[role=status]").textContent = "The search did not get through. Try again.";
      });
    searches.set(picker, { asking, done });
    return done;
  }

  // Caught on its way down, because a search is no change to the form.
  addEventListener("input", (event) => {
    const picker = event.target.closest("[data-picker]");
    if (!picker) return;
    if (event.target === boxOf(picker)) {
      event.stopImmediatePropagation();
      search(picker, { pause: PAUSE_MS });
    } else {
      event.target.closest("[data-row]").dataset.touched = "";
    }
  }, true);

  document.addEventListener("keydown", async (event) => {
    const picker = event.target.closest?.("[data-picker]");
    if (!picker || event.target !== boxOf(picker) || event.isComposing) return;
    const choosing = event.key === "Enter" && event.target.value.trim();
    if (!choosing && event.key !== "ArrowDown") return;
    event.preventDefault();
    await searches.get(picker)?.done;
    const control = (choosing ? picker.best : rowsOf(picker)[0])?.querySelector("input");
    if (!control) return;
    if (choosing && !control.checked) control.click();
    // Among several, the next thing typed is the next search.
    if (choosing && control.type === "checkbox") event.target.select();
    else control.focus();
  });

  function start() {
    for (const picker of document.querySelectorAll("[data-picker]")) {
      if (!searches.has(picker) && recent(picker).length) search(picker);
    }
  }
  document.addEventListener("DOMContentLoaded", start);
  document.addEventListener("htmx:afterSettle", start);

  // For a draft that is about to be restored: fetches the rows that its `values` need.
  window.bringRows = (form, values) => Promise.all([...form.querySelectorAll("[data-picker]")].map((picker) => {
    const filled = Object.keys(values).filter((name) => values[name][0]);
    return search(picker, { first: values[picker.dataset.picker] ?? filled });
  }));
})();
