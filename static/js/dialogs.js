// Opens forms in the page's one dialog (`a[data-dialog]`) or in place (`a[data-editor]`), and closes them.
import { find, findAll, fireInput, on, onClick, opensNewTab } from "./dom.js";

const FIRST_FIELD = "input:not([type=hidden]), select, textarea";
export const dialog = find("dialog#dialog");
const body = find("#dialog-body");

/** A form left by a `data-dialog="aside"` link, to reopen afterwards. @type {{url: string, offered: string[]} | null} */
let interrupted = null;

/** @param {{url: string, offered: string[]}} form */
async function resume({ url, offered }) {
  interrupted = null;
  await htmx.ajax("get", url, { source: body, target: body });
  // The user left in order to create something, so select it.
  const created = findAll("option", body).find(({ value }) => !offered.includes(value));
  if (!created) return;
  created.selected = true;
  fireInput(created);
}

/** Closes the editor or dialog around an element. Returns whether an earlier dialog reopens. @param {Element} element */
export function closeAround(element) {
  const editor = element.closest(".editor");
  const earlier = dialog.contains(element) && interrupted;
  if (editor) {
    editor.replaceChildren();
    editor.parentElement?.querySelector("[data-editor]")?.focus();
  } else if (earlier) resume(earlier);
  else if (dialog.contains(element)) dialog.close();
  return Boolean(earlier);
}

onClick("[data-close]", closeAround);
onClick("a[data-dialog], a[data-editor]", (link, event) => {
  const editor = link.closest(".editor") ?? link.closest("li, header")?.querySelector(":scope > .editor");
  const target = "dialog" in link.dataset || (!editor && dialog.contains(link)) ? body : editor;
  // A form that is open as a page of its own has no place for an editor, so the link is followed.
  if (!target || opensNewTab(event)) return;
  event.preventDefault();
  const form = link.dataset.dialog === "aside" && link.closest("dialog form");
  if (form) {
    interrupted = {
      url: form.getAttribute("action") ?? "",
      offered: findAll("option", form).map(({ value }) => value),
    };
  }
  const isAlreadyOpen = target !== body && target.childElementCount && !target.contains(link);
  if (isAlreadyOpen) find(FIRST_FIELD, target).focus();
  else htmx.ajax("get", link.href, { source: link, target });
});

// An iPhone lays its keyboard over the page, where other phones make the page shorter.
function avoidKeyboard() {
  if (!visualViewport || visualViewport.scale > 1) return;
  const covered = document.documentElement.clientHeight - visualViewport.height - visualViewport.offsetTop;
  dialog.style.setProperty("--in-view", `${visualViewport.height}px`);
  dialog.style.setProperty("--keyboard", `${Math.max(0, covered)}px`);
}
for (const type of ["resize", "scroll"]) visualViewport?.addEventListener(type, avoidKeyboard);

// A press on the backdrop closes the dialog, unless that would lose typed text.
on(dialog, "pointerdown", ({ target }) => target === dialog && !dialog.dataset.typed && dialog.close());
on(dialog, "input", ({ target }) => {
  if (target.matches("textarea, [type=text]")) dialog.dataset.typed = "yes";
});
on(dialog, "cancel", (event) => {
  if (!interrupted) return;
  event.preventDefault();
  resume(interrupted);
});
on(dialog, "close", () => {
  if (dialog.open) return;
  interrupted = null;
  body.replaceChildren();
  delete dialog.dataset.typed;
});

// Back closes the dialog. The history entry that this needs is kept for the next dialog,
// since removing it would race with any navigation that follows the closing.
function open() {
  dialog.showModal();
  if (history.state === "dialog") return;
  history.scrollRestoration = "manual";
  history.replaceState("beneath", "");
  history.pushState("dialog", "");
  history.scrollRestoration = "auto";
}
on(window, "popstate", ({ state }) => state === "beneath" && (dialog.open ? dialog.close() : history.back()));

on(document, "htmx:afterSettle", ({ target }) => {
  const form = target.matches("form.dialog") ? target : target.querySelector(":scope > form.dialog");
  if (!form) return;
  const isInDialog = dialog.contains(form);
  if (isInDialog && !dialog.open) open();
  // Focusing a search box would bring up a phone's keyboard, over the choices.
  const finder = matchMedia("(pointer: fine)").matches ? [".finder input"] : [];
  const wanted = ["[aria-invalid=true]", "[autofocus]", ...finder, isInDialog ? "footer .primary" : FIRST_FIELD];
  const first = wanted.map((selector) => form.querySelector(selector)).find(Boolean);
  first?.focus({ preventScroll: true });
  if (first instanceof HTMLInputElement && first.matches("[autofocus]:not([aria-invalid=true])")) first.select();
  (form.querySelector(".error") ?? (isInDialog ? null : form))?.scrollIntoView({ block: "nearest" });
});
