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
    note.append(button);
    htmx.process(note);
  }

  // An offer ends once it is answered, whether it was taken here, on its card or among the RM's tools.
  document.addEventListener("htmx:afterRequest", ({ detail: { requestConfig, xhr } }) => {
    if (requestConfig.verb !== "post" || !xhr.status) return;
    toasts.querySelector(`[hx-post="${CSS.escape(requestConfig.path)}"]`)?.parentElement.remove();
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
