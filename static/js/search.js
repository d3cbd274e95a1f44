// Ctrl+K or ⌘K opens the search from anywhere, and the arrow keys go through what it finds.
(() => {
  let entered = false; // Enter opens the first result of what was typed, once that has come.

  document.addEventListener("keydown", (event) => {
    const form = event.target.closest("form.search");
    if (event.key === "k" && (event.ctrlKey || event.metaKey) && !event.altKey) {
      event.preventDefault();
      const box = document.querySelector("form.search [name=q]");
      if (box) box.select();
      // It would take the place of a dialog that is open, and of what is typed there.
      else if (!document.querySelector("dialog[open]")) document.querySelector("#find").click();
    } else if (form && event.target.type !== "radio") {
      entered = event.key === "Enter" && event.target.name === "q" && Boolean(form.closest("dialog"));
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (!step) return;
      event.preventDefault();
      const stops = [...form.querySelectorAll("[name=q], a[href], [data-only]")];
      stops.at((stops.indexOf(event.target) + step) % stops.length).focus();
    }
  });

  document.addEventListener("htmx:afterSettle", ({ target }) => {
    if (target.id !== "found" || !entered) return;
    entered = false;
    target.querySelector("a.finding[href]")?.click();
  });

  document.addEventListener("click", ({ target }) => {
    const slug = target.closest("[data-only]")?.dataset.only;
    if (slug) target.closest("form").querySelector(`[name=only][value=${slug}]`).click();
  });
})();
