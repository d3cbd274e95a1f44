// Brief notices. One about something destroyed has an Undo, and stays for longer.
(() => {
  const toasts = document.querySelector("#toasts");
  const BRIEF_MS = 5000;
  const UNDO_MS = 15000;

  function expire(note, ms) {
    setTimeout(() => (note.matches(":hover, :focus-within") ? expire(note, BRIEF_MS) : note.remove()), ms);
  }

  function show(note, undo) {
    toasts.append(note);
    expire(note, undo ? UNDO_MS : BRIEF_MS);
    if (!undo) return;
    const button = Object.assign(document.createElement("button"), { type: "button", textContent: "Undo" });
    button.setAttribute("hx-post", undo);
    // If more would go with it, the answer is a dialog that says what.
    button.setAttribute("hx-target", "#dialog-body");
    button.addEventListener("htmx:afterRequest", ({ detail }) => detail.xhr.status && note.remove());
    note.append(button);
    htmx.process(note);
  }

  // The same thing can be undone from its card, or from the RM's tools.
  document.addEventListener("htmx:beforeOnLoad", ({ detail: { requestConfig, xhr } }) => {
    if (requestConfig.verb !== "post" || xhr.status >= 400) return;
    for (const button of toasts.querySelectorAll("[hx-post]")) {
      if (button !== requestConfig.elt && button.getAttribute("hx-post") === requestConfig.path) button.parentElement.remove();
    }
  });

  function made(...content) {
    const note = Object.assign(document.createElement("p"), { className: "toast" });
    note.append(...content);
    return note;
  }

  window.toast = (...content) => show(made(...content));
  window.toast.of = ({ notice, undo }) => notice && show(made(notice), undo);
  window.toast.afterReload = ({ notice, undo }) => sessionStorage.setItem("toast", JSON.stringify({ notice, undo }));

  for (const note of [...toasts.children]) show(note, note.dataset.undo);
  toast.of(JSON.parse(sessionStorage.getItem("toast") ?? "{}"));
  sessionStorage.removeItem("toast");
})();
