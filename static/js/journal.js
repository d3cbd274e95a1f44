// Journal pages where they are read: handouts, and rolls made from the text.
import { find, on, onCapture } from "./dom.js";
import { toast } from "./toasts.js";

// A handout's card takes its page's current title.
on(document, "htmx:afterSettle", ({ target }) => {
  const title = target.matches(".glimpse") && target.querySelector("[data-title]")?.dataset.title;
  const card = target.closest(".entry");
  if (!title || !card) return;
  find("header .title", card).textContent = title;
  find("header a", card).ariaLabel = `Open ${title}`;
});

// Away from the table, a roll made from a journal page shows its result without reloading the page.
onCapture(document, "done", (event) => {
  if (!event.target.matches(".tap") || document.querySelector("[data-live]")) return;
  event.stopPropagation();
  toast(event.detail.notice ?? "");
});
