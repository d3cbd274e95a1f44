// The journal's editor: suggestions after [[, pictures inserted at the caret, and a preview.
import { dataOf, fieldsOf, find, findAll, fireInput, make, on, showResult } from "./dom.js";
import { post, reasonOf, withQuery } from "./http.js";

const NOT_SENT = "That did not reach the server. It may be too large, or the connection lost.";

/** @param {HTMLElement} field */
function setUp(field) {
  const area = find("textarea", field);
  const form = /** @type {HTMLFormElement} */ (area.form);
  const folder = () => fieldsOf(form).folder?.value ?? "";
  const list = find(".offers", field);
  const status = find("[role=status]", field);
  let pending = new AbortController();

  /** @param {string} text */
  function insert(text) {
    showPreview(false);
    area.focus();
    area.setRangeText(text, area.selectionStart, area.selectionEnd, "end");
    fireInput(area);
  }

  // Returns the response's text, or null after showing the error.
  /** @param {string} url @param {string} name @param {string | File} value */
  async function send(url, name, value) {
    const body = new FormData();
    body.set(name, value);
    body.set("folder", folder());
    const response = await post(url, body);
    showResult(status, response?.ok ? {} : { says: (await reasonOf(response)) ?? NOT_SENT, refused: true });
    return response?.ok ? response.text() : null;
  }

  /** @param {File[]} files */
  async function addPictures(files) {
    for (const file of files) {
      showResult(status, { says: `Sending ${file.name}…` });
      const url = await send(dataOf(form).upload, "picture", file);
      if (!url) return;
      // A file's name can give a secret away, so it is not used to describe the picture.
      insert(`\n\n![A picture](${url})\n\n`);
    }
  }

  /** @param {boolean} shown */
  function showPreview(shown) {
    area.hidden = shown;
    find(".writing", field).hidden = !shown;
    find("[data-previewing]", field).ariaPressed = `${shown}`;
  }

  async function togglePreview() {
    if (area.hidden) return showPreview(false);
    const html = await send(dataOf(form).preview, "text", area.value);
    if (html === null) return;
    find(".writing", field).innerHTML = html;
    showPreview(true);
  }

  const beforeCaret = () => area.value.slice(0, area.selectionStart);
  const typedName = () => /\[\[([^[\]|#\n]*)$/.exec(beforeCaret().slice(-200))?.[1];

  function hideSuggestions() {
    list.hidden = true;
    list.replaceChildren();
    area.removeAttribute("aria-activedescendant");
  }

  async function suggest() {
    const q = typedName();
    pending.abort();
    if (q === undefined) return hideSuggestions();
    pending = new AbortController();
    const { signal } = pending;
    const html = await fetch(withQuery(dataOf(form).links, { q, folder: folder() }), { signal, redirect: "error" })
      .then((response) => (response.ok ? response.text() : ""))
      .catch(() => "");
    if (signal.aborted) return;
    hideSuggestions();
    list.innerHTML = html;
    if (!list.firstElementChild) return;
    list.hidden = false;
    list.style.top = `${area.offsetTop + Math.min(caretBottom(), area.offsetHeight)}px`;
    highlight(list.firstElementChild);
  }

  // A textarea does not say where its caret is, so a hidden copy of the text before it is measured.
  function caretBottom() {
    const twin = make("textarea", { className: "twin", value: beforeCaret() });
    twin.style.width = `${area.offsetWidth}px`;
    area.after(twin);
    const height = twin.scrollHeight;
    twin.remove();
    return height - area.scrollTop;
  }

  /** @param {Element} option */
  function highlight(option) {
    for (const each of list.children) each.ariaSelected = `${each === option}`;
    area.setAttribute("aria-activedescendant", option.id);
    option.scrollIntoView({ block: "nearest" });
  }

  /** @param {HTMLElement} option */
  function accept(option) {
    const closed = area.value.startsWith("]]", area.selectionEnd) ? 2 : 0;
    area.setSelectionRange(area.selectionStart - (typedName() ?? "").length, area.selectionEnd + closed);
    insert(`${option.dataset.spelling}]]`);
  }

  on(area, "input", suggest);
  on(document, "click", hideSuggestions);

  on(field, "keydown", (event) => {
    const option = list.querySelector("[aria-selected=true]");
    if (!option || event.isComposing) return;
    if (event.key === "ArrowDown") highlight(option.nextElementSibling ?? option);
    else if (event.key === "ArrowUp") highlight(option.previousElementSibling ?? option);
    else if (event.key === "Enter" || event.key === "Tab") accept(option);
    else if (event.key === "Escape") hideSuggestions();
    else return;
    event.preventDefault();
  });

  on(field, "click", ({ target }) => {
    const option = target.closest("[role=option]");
    if (option) accept(option);
    if (target.closest("[data-link]")) insert("[[");
    if (target.closest("[data-picture]")) find("[type=file]", field).click();
    if (target.closest("[data-previewing]")) togglePreview();
  });

  on(field, "change", ({ target }) => {
    if (!target.files) return;
    addPictures([...target.files]);
    target.value = "";
  });

  /** @param {Event} event @param {DataTransfer | null} data */
  function takeFiles(event, data) {
    // Word processors put a picture of the copied text beside the text itself.
    if (!data?.files.length || data.types.includes("text/plain")) return;
    event.preventDefault();
    addPictures([...data.files]);
  }
  on(field, "paste", (event) => takeFiles(event, event.clipboardData));
  on(field, "drop", (event) => takeFiles(event, event.dataTransfer));
}

// This fires for the page, and again for the form if it comes back with errors.
on(document, "htmx:load", ({ target }) => findAll(".manuscript", target).forEach(setUp));
