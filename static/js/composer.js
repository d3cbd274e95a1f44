// The message box: it says what a message will be before it is sent, and empties once it has been.
(() => {
  const PAUSE_MS = 250;
  const MOST_ROWS = 6;
  const form = document.querySelector("#say");
  const output = form.querySelector("output");
  const replying = form.querySelector("#replying");
  const { text, reply, usual } = form.elements;
  const VOICE = `voice ${document.body.dataset.account} ${form.dataset.preview}`;
  let waiting, asking, sent, answered;

  const changed = () => form.dispatchEvent(new Event("input", { bubbles: true }));

  function show({ says = "", refused = false }) {
    output.textContent = says;
    output.classList.toggle("bad", refused);
  }

  async function preview() {
    asking?.abort();
    if (!text.value.trim()) return show({});
    asking = new AbortController();
    const response = await askAbout(form, form.dataset.preview, { signal: asking.signal });
    const answer = await response?.json().catch(() => null);
    // A refusal that is already under the box need not be over it too.
    if (response) show(answer && !form.querySelector(".problem") ? answer : {});
  }

  function previewSoon() {
    clearTimeout(waiting);
    waiting = setTimeout(preview, PAUSE_MS);
  }

  form.addEventListener("input", () => {
    form.querySelector(".problem")?.remove();
    // The box grows with what is typed, and shows what that answers.
    text.rows = 1;
    while (text.rows < MOST_ROWS && text.scrollHeight > text.clientHeight + 1 && text.value) text.rows++;
    showQuote();
    previewSoon();
  });
  // What was said of other readers must not stand until the server has answered.
  form.addEventListener("change", ({ target }) => target.name === "to" && forget());
  // Whoever a whisper is for may have left, and what it answers may have been withdrawn.
  document.querySelector(".table").addEventListener("live:update", ({ detail }) => {
    const revised = reply.value && detail.cards?.some((card) => card.revised);
    if (revised) queueMicrotask(showQuote);
    if (revised || detail.panels?.some(({ id }) => id === "composer")) previewSoon();
  });

  function forget() {
    asking?.abort();
    show({});
  }

  function showQuote() {
    replying.hidden = !reply.value;
    const card = document.getElementById(`entry-${reply.value}`);
    const quoted = card?.querySelector(".words") ?? card?.querySelector(".title");
    replying.querySelector("span").textContent = quoted?.textContent ?? "An earlier message";
  }

  // A reply chooses its reader, and `usual` keeps the writer's own choice until it is over.
  // If the reader has gone, nothing is chosen, and the server refuses to send.
  function answer(key, to) {
    const choices = [...form.querySelectorAll("[name=to]")];
    if (key && !reply.value) usual.value = choices.find(({ checked }) => checked)?.value ?? "";
    if (key || reply.value) {
      for (const choice of choices) choice.checked = choice.value === (key ? to : usual.value);
      form.querySelector("details").open = Boolean(form.querySelector("details :checked") || form.elements.faces?.value);
    }
    reply.value = key;
    forget();
    changed();
  }

  form.addEventListener("htmx:beforeRequest", () => ([sent, answered] = [text.value, reply.value]));
  form.addEventListener("htmx:afterRequest", previewSoon);
  // Whatever has been typed since sending stays in the box.
  form.addEventListener("done", () => {
    if (text.value.startsWith(sent)) text.value = text.value.slice(sent.length);
    if (form.elements.faces) form.elements.faces.value = "";
    if (reply.value === answered) answer("");
    else changed();
  });

  text.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  });

  form.querySelector("[data-break]").addEventListener("click", () => {
    text.setRangeText("\n", text.selectionStart, text.selectionEnd, "end");
    text.focus();
    changed();
  });

  document.addEventListener("click", ({ target }) => {
    const button = target.closest("[data-reply], #replying button");
    if (!button) return;
    answer(button.dataset.reply ?? "", button.dataset.to);
    text.focus();
  });

  // Whoever plays by post speaks as their character next time too.
  form.addEventListener("change", ({ target }) => target.name === "voice" && localStorage.setItem(VOICE, target.value));
  for (const option of form.elements.voice ?? []) option.selected ||= option.value === localStorage.getItem(VOICE);
})();
