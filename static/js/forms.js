// What every page's forms share: dialogs, editors, one-time keys, and errors that lose no typing.
(() => {
  const dialog = document.querySelector("#dialog");
  const dialogBody = document.querySelector("#dialog-body");
  const FIRST_FIELD = "input:not([type=hidden]), select, textarea";

  // Dialogs and editors

  function editorFor(link) {
    return link.closest(".editor") ?? link.closest("li, header").querySelector(":scope > .editor");
  }

  // A dialog that was left through a `data-dialog="aside"` link, and opens again afterwards.
  let interrupted = null;
  const optionsOf = (form) => [...form.querySelectorAll("option")];

  async function resume() {
    const { url, offered } = interrupted;
    interrupted = null;
    await htmx.ajax("GET", url, { source: dialogBody, target: dialogBody });
    // What was made meanwhile is what was wanted.
    const made = optionsOf(dialogBody).find(({ value }) => !offered.includes(value));
    if (!made) return;
    made.selected = true;
    made.dispatchEvent(new Event("input", { bubbles: true }));
  }

  function close(form) {
    const editor = form.closest(".editor");
    if (editor) {
      editor.replaceChildren();
      editor.parentElement.querySelector("[data-editor]")?.focus();
    } else if (dialog.contains(form)) {
      if (interrupted) resume();
      else dialog.close();
    }
  }

  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[data-dialog], a[data-editor]");
    const copy = event.target.closest("[data-copy]");
    if (link && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
      event.preventDefault();
      const form = link.dataset.dialog === "aside" && link.closest("dialog form");
      if (form) interrupted = { url: form.getAttribute("action"), offered: optionsOf(form).map(({ value }) => value) };
      const target = "dialog" in link.dataset ? dialogBody : editorFor(link);
      if (target.contains(link) || target === dialogBody || !target.childElementCount) {
        htmx.ajax("GET", link.href, { source: link, target });
      } else {
        target.querySelector(FIRST_FIELD).focus();
      }
    } else if (event.target.closest("[data-close]")) {
      close(event.target);
    } else if (copy) {
      // The clipboard API is missing over plain HTTP, which is how a laptop serves its table.
      document.querySelector(copy.dataset.copy).select();
      if (document.execCommand("copy")) toast("Copied.");
    }
  });

  // An iPhone lays its keyboard over the page, where other phones make the page shorter.
  function clearKeyboard() {
    const { height, offsetTop, scale } = visualViewport;
    if (scale > 1) return;
    dialog.style.setProperty("--in-view", `${height}px`);
    dialog.style.setProperty("--keyboard", `${Math.max(0, document.documentElement.clientHeight - height - offsetTop)}px`);
  }
  visualViewport.addEventListener("resize", clearKeyboard);
  visualViewport.addEventListener("scroll", clearKeyboard);

  dialog.addEventListener("pointerdown", (event) => {
    if (event.target === dialog && !dialog.dataset.typed) dialog.close();
  });
  dialog.addEventListener("input", (event) => {
    if (event.target.matches("textarea, [type=text]")) dialog.dataset.typed = "yes";
  });
  dialog.addEventListener("cancel", (event) => {
    if (!interrupted) return;
    event.preventDefault();
    resume();
  });
  dialog.addEventListener("close", () => {
    if (dialog.open) return;
    interrupted = null;
    dialogBody.replaceChildren();
    delete dialog.dataset.typed;
  });

  // Back closes the dialog. The step that this adds to the history is kept for the next dialog,
  // since taking it away again would race with whatever follows a closing.
  function open() {
    dialog.showModal();
    if (history.state === "dialog") return;
    history.scrollRestoration = "manual";
    history.replaceState("beneath", "");
    history.pushState("dialog", "");
    history.scrollRestoration = "auto";
  }
  addEventListener("popstate", ({ state }) => {
    if (state !== "beneath") return;
    if (dialog.open) dialog.close();
    else history.back();
  });

  document.addEventListener("htmx:afterSettle", ({ target }) => {
    const form = target.matches("form.dialog") ? target : target.querySelector(":scope > form.dialog");
    if (!form) return;
    if (dialog.contains(form) && !dialog.open) open();
    // A search box would bring up a phone's keyboard, over the choices.
    const finder = matchMedia("(pointer: fine)").matches ? [".finder input"] : [];
    const wanted = ["[aria-invalid=true]", "[autofocus]", ...finder, dialog.contains(form) ? "footer .primary" : FIRST_FIELD];
    const first = wanted.map((selector) => form.querySelector(selector)).find(Boolean);
    first?.focus({ preventScroll: true });
    if (first?.matches("input[autofocus]:not([aria-invalid=true])")) first.select();
    const error = form.querySelector(".error, .errorlist");
    const inView = error?.closest(".field") ?? error ?? (dialog.contains(form) ? null : form);
    inView?.scrollIntoView({ block: "nearest" });
  });

  // A dialog that answers with itself, as a shop does, keeps its place. Its rows may still have
  // moved, so the second tap of a double one must not press whatever is now under the finger.
  // A tap's own time is used, since a page busy with the first may hear of the second late.
  const DOUBLE_TAP_MS = 600;
  const FINGER = 30;
  let pressed = null;

  dialog.addEventListener("click", (event) => {
    const button = event.target.closest("[data-stays] button[name]");
    if (!button) return;
    const [at, y, taps] = [event.timeStamp, event.clientY, event.detail];
    const isSecond = taps && at - pressed?.at < DOUBLE_TAP_MS && Math.abs(y - pressed.y) < FINGER;
    if (isSecond) event.preventDefault();
    else pressed = { at, y, name: button.name, value: button.value };
  });
  dialog.addEventListener("htmx:beforeSwap", ({ detail }) => {
    if (detail.requestConfig.verb === "post" && pressed) pressed.top = dialog.scrollTop;
  });
  dialog.addEventListener("htmx:afterSwap", () => {
    if (pressed?.top === undefined || !dialog.querySelector("[data-stays]")) return;
    const isPressed = ({ name, value }) => name === pressed.name && value === pressed.value;
    [...dialog.querySelectorAll("button")].find(isPressed)?.focus({ preventScroll: true });
    dialog.scrollTop = pressed.top;
    delete pressed.top;
  });

  // Nor may it press what a closing dialog or a passing turn has uncovered.
  const UNCOVERED_MS = 400;
  let sent = null;

  document.addEventListener("click", (event) => {
    if (!(event.detail && matchMedia("(pointer: coarse)").matches)) return;
    const [button, at, x, y] = [event.target.closest("button"), event.timeStamp, event.clientX, event.clientY];
    if (at - sent?.at < UNCOVERED_MS && Math.hypot(x - sent.x, y - sent.y) < FINGER && button !== sent.button) {
      event.preventDefault();
      event.stopPropagation();
    } else {
      sent = button?.matches("[hx-post], form.dialog :not([type=button])") ? { button, at, x, y } : null;
    }
  }, true);

  // Sending. A key lasts until the server answers, so a retry after a lost answer rolls once.

  const keys = new WeakMap();
  const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("");
  // The cookie, unlike the page, is still right after signing in again in another tab.
  const csrfToken = () => document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1] ?? "";

  // Asks what a form would do, without using up its key. There is no answer if it was not reached.
  window.askAbout = (form, url, { signal, headers }) => {
    const body = new URLSearchParams(new FormData(form, form.querySelector("button.primary")));
    body.delete("once");
    body.set("csrfmiddlewaretoken", csrfToken());
    return fetch(url, { method: "POST", body, signal, headers: { "HX-Request": "true", ...headers } }).catch(() => null);
  };

  document.addEventListener("htmx:confirm", (event) => {
    const { elt, verb, triggeringEvent } = event.detail;
    const again = elt.matches(".htmx-request") || triggeringEvent?.detail > 1;
    if (verb === "post" && again && !("autosave" in elt.dataset)) event.preventDefault();
    if (elt.matches("form.htmx-request .preview")) event.preventDefault();
  });

  document.addEventListener("htmx:configRequest", ({ detail }) => {
    if (detail.verb !== "post") return;
    if (!keys.has(detail.elt)) keys.set(detail.elt, newKey());
    detail.parameters.once = keys.get(detail.elt);
    detail.parameters.csrfmiddlewaretoken = csrfToken();
    detail.elt.querySelector(":scope > .problem")?.remove();
    // It would now be a preview of doing the same again.
    detail.elt.querySelectorAll(".preview").forEach((preview) => htmx.trigger(preview, "htmx:abort"));
  });

  document.addEventListener("input", ({ target }) => keys.delete(target.closest("form")));

  // Choices with `data-instead-of` and the fields that it names are two ways to say one thing.
  document.addEventListener("input", ({ target }) => {
    const choices = target.form?.querySelector("[data-instead-of]");
    const names = choices?.dataset.insteadOf.split(" ") ?? [];
    if (choices?.contains(target)) names.forEach((name) => { target.form.elements[name].value = ""; });
    else if (names.includes(target.name)) choices.querySelectorAll("input").forEach((radio) => { radio.checked = false; });
  }, true);

  // A link with `data-saves` leaves by way of that form, and tells it where it was going.
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[data-saves]");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    const form = document.querySelector(link.dataset.saves);
    const button = Object.assign(document.createElement("button"), { name: "then", value: link.pathname, hidden: true });
    form.append(button);
    form.requestSubmit(button);
    button.remove();
  });

  document.addEventListener("submit", ({ target: form }) => {
    if (form.method === "post" && !form.elements.once) {
      form.append(Object.assign(document.createElement("input"), { type: "hidden", name: "once", value: newKey() }));
    }
  });
  addEventListener("pageshow", () => document.querySelectorAll("input[name=once]").forEach((input) => input.remove()));

  // Answers

  const isPlain = (xhr) => xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");

  document.addEventListener("htmx:beforeSwap", ({ detail }) => {
    if (detail.xhr.status !== 422) return;
    // A refusal is the form again, with its errors, or just the reason.
    Object.assign(detail, { shouldSwap: !isPlain(detail.xhr), isError: false });
    if (isPlain(detail.xhr)) report(detail.requestConfig.elt, detail.xhr.responseText);
  });

  document.addEventListener("htmx:beforeOnLoad", ({ detail }) => {
    if (detail.xhr.status < 500) keys.delete(detail.elt);
  });

  document.addEventListener("done", ({ target, detail }) => {
    const resuming = interrupted && dialog.contains(target);
    close(target);
    if (resuming || document.querySelector("[data-live]")) return toast.of(detail);
    toast.afterReload(detail);
    location.reload();
  });

  function report(source, ...content) {
    // Nobody asked for it, and it will ask again. A form's `hidden` may be a field of that name.
    if (source.hasAttribute("hidden")) return;
    if (!source.matches("form")) {
      const form = source.closest("dialog form");
      return form ? report(form, ...content) : toast(...content);
    }
    const problem = Object.assign(document.createElement("p"), { className: "notice error problem", role: "alert" });
    problem.append(...content);
    problem.dataset.keep = "";
    source.querySelector(":scope > .problem")?.remove();
    source.insertBefore(problem, source.querySelector(":scope > footer"));
    problem.scrollIntoView({ block: "nearest" });
  }

  window.signInLink = () => {
    const href = `/accounts/login/?${new URLSearchParams({ next: location.pathname + location.search })}`;
    return Object.assign(document.createElement("a"), { href, target: "_blank", textContent: "Sign in" });
  };

  document.addEventListener("htmx:responseError", ({ detail: { elt, xhr } }) => {
    const content = [isPlain(xhr) ? xhr.responseText : "The server is not answering. Try again in a moment."];
    if (xhr.status === 401) {
      content.push(" ", signInLink());
    }
    report(elt, ...content);
  });

  document.addEventListener("htmx:sendError", ({ detail }) => {
    report(detail.elt, "The server cannot be reached. Nothing is lost: try again in a moment.");
  });
})();
