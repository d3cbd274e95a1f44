// While a response is slow in coming, shows how far the server has got with it.
import { dataOf, find, on, onClick } from "./dom.js";

const POLL_MS = 800;
const UPLOAD = "form[enctype='multipart/form-data']";
const meter = find("#progress");
const bar = find("progress", meter);
/** The elements whose requests are under way. @type {Set<Element>} */
const pending = new Set();
let timer = 0;

/** @param {{doing: string, fraction?: number | null} | null} job */
function show(job) {
  meter.togglePopover(Boolean(job));
  if (!job) return;
  const words = find("span", meter);
  if (words.textContent !== `${job.doing}…`) words.textContent = `${job.doing}…`;
  if (typeof job.fraction === "number") bar.value = job.fraction;
  else bar.removeAttribute("value");
}

async function poll() {
  const response = await fetch(dataOf(meter).url).catch(() => null);
  const job = await response?.json().catch(() => null);
  show(job ?? ([...pending].some((source) => source.matches(UPLOAD)) ? { doing: "Sending the file" } : null));
  timer = job || pending.size ? setTimeout(poll, POLL_MS) : 0;
}

/** @param {Element | null} source */
function watch(source) {
  if (source) pending.add(source);
  if (!timer) timer = setTimeout(poll, POLL_MS);
}

on(document, "htmx:beforeSend", ({ detail: { elt, xhr } }) => {
  watch(elt);
  on(xhr, "loadend", () => pending.delete(elt) && !pending.size && show(null));
});
// An upload always leaves the page. Another form may get a download, whose end cannot be seen.
on(window, "submit", ({ target, defaultPrevented }) => defaultPrevented || watch(target.closest(UPLOAD)));
onClick("a[download]", () => watch(null));
on(window, "pageshow", ({ persisted }) => persisted && pending.clear());
