// A picture that is dropped or pasted anywhere on the page goes into the form for a new scene.
import { fieldsOf, find, on } from "../dom.js";

/** A picture that waits for the form to open. @type {File | null} */
let waiting = null;

function fill() {
  const field = document.querySelector("input[name=picture]");
  if (!waiting || !field?.form) return;
  const chosen = new DataTransfer();
  chosen.items.add(waiting);
  field.files = chosen.files;
  fieldsOf(field.form).name.focus();
  waiting = null;
}

/** @param {Event} event @param {DataTransfer | null} data */
function take(event, data) {
  if (!data?.files.length) return;
  event.preventDefault();
  waiting = data.files[0];
  fill();
  if (waiting) find("[data-takes-pictures]").click();
}

on(document, "dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
on(document, "drop", (event) => take(event, event.dataTransfer));
on(document, "paste", (event) => take(event, event.clipboardData));
on(document, "htmx:afterSettle", fill);
