// The message box: it previews what a message will do, and empties once that has been sent.
import { dataOf, fieldsOf, find, findAll, fireInput, on, onClick, showResult } from "../dom.js";
import { preview } from "../http.js";
import { account, local } from "../storage.js";
import { onUpdate } from "../updates.js";
import { scrollToNewest } from "./log.js";

const PAUSE_MS = 250;
const MOST_ROWS = 6;
const form = find("form#say");
const text = find("textarea", form);
const output = find("output", form);
const replying = find("#replying", form);
const { reply, usual } = fieldsOf(form);
const VOICE = `voice ${account} ${form.dataset.preview}`;
let timer = 0;
let pending = new AbortController();
let sent = { text: "", reply: "" };

function clearPreview() {
  pending.abort();
  showResult(output, {});
}

async function showPreview() {
  if (!text.value.trim()) return clearPreview();
  pending.abort();
  pending = new AbortController();
  const result = await preview(form, dataOf(form).preview, { signal: pending.signal });
  // A refusal that is already shown under the box is not repeated over it.
  if (result) showResult(output, form.querySelector(".problem") ? {} : result);
}

function previewSoon() {
  clearTimeout(timer);
  timer = setTimeout(showPreview, PAUSE_MS);
}

function showQuote() {
  replying.hidden = !reply.value;
  const card = document.getElementById(`entry-${reply.value}`);
  const quoted = card?.querySelector(".words") ?? card?.querySelector(".title");
  find("span", replying).textContent = quoted?.textContent ?? "An earlier message";
}

// A reply sets the recipient, and `usual` holds the writer's own choice until the reply ends (with no key).
// If the recipient has left, nothing is chosen, and the server refuses to send.
function replyTo(key = "", to = "") {
  const choices = findAll("input[name=to]", form);
  if (key && !reply.value) usual.value = choices.find(({ checked }) => checked)?.value ?? "";
  if (key || reply.value) {
    for (const choice of choices) choice.checked = choice.value === (key ? to : usual.value);
    find("details", form).open = Boolean(form.querySelector("details :checked") || fieldsOf(form).faces?.value);
  }
  reply.value = key;
  clearPreview();
  fireInput(form);
}

on(form, "input", () => {
  form.querySelector(".problem")?.remove();
  text.rows = 1;
  while (text.rows < MOST_ROWS && text.scrollHeight > text.clientHeight + 1 && text.value) text.rows++;
  showQuote();
  previewSoon();
});

on(form, "change", ({ target }) => {
  // The preview names the old recipient, so it goes at once.
  if (target.name === "to") clearPreview();
  if (target.name === "voice") local.set(VOICE, target.value);
});
for (const option of findAll("[name=voice] option", form)) option.selected ||= option.value === local.get(VOICE);

// A whisper's recipient may have left, or the quoted message may have been withdrawn.
onUpdate(({ cards, panels }) => {
  const isRevised = reply.value && cards?.some((card) => card.revised);
  if (isRevised) showQuote();
  if (isRevised || panels?.some(({ id }) => id === "composer")) previewSoon();
});

on(form, "htmx:beforeRequest", () => {
  sent = { text: text.value, reply: reply.value };
});
on(form, "htmx:afterRequest", previewSoon);
// Whatever has been typed since sending stays in the box.
on(form, "done", () => {
  if (text.value.startsWith(sent.text)) text.value = text.value.slice(sent.text.length);
  if (fieldsOf(form).faces) fieldsOf(form).faces.value = "";
  if (reply.value === sent.reply) replyTo();
  else fireInput(form);
  scrollToNewest();
});

on(text, "keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  form.requestSubmit();
});

onClick("[data-break]", () => {
  text.setRangeText("\n", text.selectionStart, text.selectionEnd, "end");
  text.focus();
  fireInput(form);
});

onClick("[data-reply], #replying button", ({ dataset }) => {
  replyTo(dataset.reply, dataset.to);
  text.focus();
});
