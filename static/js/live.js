// Keeps a page up to date: by socket or, where that fails, by polling. The page says what it already
// has, so nothing is missed or repeated however often it reconnects.
(() => {
  const root = document.querySelector("[data-live]");
  const POLL_MS = 2000;
  const REFUSED_POLL_MS = 15_000;
  const ANSWER_MS = 10_000; // Some proxies neither pass a socket on nor refuse it.
  const SILENCE_MS = 60_000; // The server says something more often than this.
  const ECHO_MS = 3000; // An action of our own should come back sooner than this.
  const MOST_RETRY_MS = 30_000;
  const PEEK_MS = 6000;
  const MOST_SECTIONS = 100; // Of one panel, in an address. Proxies refuse a long one.
  const LOST = "Connection lost. Trying again…";
  const SIGNED_OUT = "You are signed out. ";
  const REFUSALS = {
    401: SIGNED_OUT,
    404: "This has been deleted, or is no longer open to you.",
  };
  let socket, retry, silence, polling, peeking, echoed, troubled, wasRm;
  let failures = 0;

  const isLive = () => root.dataset.connected === "socket";

  const sectionsIn = (element) => [...element.querySelectorAll("[data-section]:not([data-gone], [data-gone] *)")];

  function versionsIn(panel) {
    const own = sectionsIn(panel).filter((section) => section.closest("[data-version]") === panel);
    return [panel.dataset.version, ...own.slice(0, MOST_SECTIONS).map((section) => section.dataset.section)].join(".");
  }

  // A panel comes without the sections that the page has already. Null if one cannot be found.
  function mended(html) {
    const { content } = Object.assign(document.createElement("template"), { innerHTML: html });
    const had = new Map(sectionsIn(document).map((section) => [section.dataset.section, section]));
    for (const gap of content.querySelectorAll("template[data-same]")) {
      if (!had.has(gap.dataset.same)) return null;
      gap.replaceWith(had.get(gap.dataset.same).cloneNode(true));
    }
    return content;
  }

  function address() {
    const url = new URL(root.dataset.live, location);
    url.searchParams.set("after", root.dataset.cursor);
    url.searchParams.set("have", [...document.querySelectorAll("[data-version]")].map(versionsIn).join(","));
    url.searchParams.set("sections", "");
    return url.href;
  }

  function status(text = "") {
    const note = document.querySelector("#connection");
    if ((note.firstChild?.data ?? "") === text) return;
    note.textContent = text;
    // In this tab, since drafts outlast the page.
    if (text === SIGNED_OUT) note.append(Object.assign(signInLink(), { target: "" }));
  }

  function apply(update) {
    const isRm = Boolean(update.rm);
    wasRm ??= isRm;
    if (update.panels && isRm !== wasRm) return location.reload();
    if (update.name) {
      if (Boolean(update.archived) !== "archived" in document.body.dataset) return location.reload();
      rename(update.name);
    }
    // All are mended before any is changed, since a section may move from one to another.
    const panels = (update.panels ?? []).map((panel) => ({ ...panel, fresh: mended(panel.html) }));
    for (const { id, version, fresh } of panels) {
      const panel = document.getElementById(id);
      if (!panel) return location.reload();
      if (!fresh) continue;
      morph(panel, fresh);
      panel.dataset.version = version;
    }
    const subject = root.dataset.namedBy && root.querySelector(root.dataset.namedBy);
    if (subject) document.title = `${subject.textContent} · ${document.querySelector(".campaign-name").textContent}`;
    root.dataset.cursor = update.cursor ?? root.dataset.cursor;
    root.dispatchEvent(new CustomEvent("live:update", { detail: update }));
    // What was just announced may have been withdrawn.
    if (update.cards?.some((card) => card.revised)) for (const id of ["peek", "announcer"]) document.getElementById(id).replaceChildren();
    announce((update.cards ?? []).filter((card) => card.summary));
    if (panels.some(({ fresh }) => !fresh)) wake();
  }

  function rename(name) {
    const shown = document.querySelector(".campaign-name");
    if (shown.textContent === name) return;
    document.title = document.title.slice(0, document.title.lastIndexOf(shown.textContent)) + name;
    shown.textContent = name;
  }

  function announce(cards) {
    if (!cards.length) return;
    const said = Object.assign(document.createElement("p"), { textContent: cards.map((card) => card.summary).join(". ") });
    document.querySelector("#announcer").replaceChildren(said);
    // The card would cover what is being typed.
    if (document.querySelector("#log")?.offsetParent || document.activeElement.closest(".editor")) return;
    const peek = document.querySelector("#peek");
    peek.innerHTML = cards.at(-1).html;
    peek.firstElementChild.removeAttribute("id");
    clearTimeout(peeking);
    peeking = setTimeout(() => peek.replaceChildren(), PEEK_MS);
  }

  // The socket

  function connect() {
    hangUp();
    const asked = address();
    socket = new WebSocket(asked.replace(/^http/, "ws"));
    expectWordWithin(ANSWER_MS);
    socket.onclose = tryLater;
    socket.onmessage = ({ data }) => {
      // A poll got in first, so this answers a page that is no longer there.
      if (!isLive() && asked !== address()) return connect();
      failures = 0;
      echoed = true;
      expectWordWithin(SILENCE_MS);
      receive("socket", JSON.parse(data));
    };
  }

  function hangUp() {
    clearTimeout(retry);
    clearTimeout(silence);
    if (socket) socket.onmessage = socket.onclose = null;
    socket?.close();
    if (!isLive()) return;
    delete root.dataset.connected;
    pollIn(POLL_MS);
  }

  function tryLater() {
    hangUp();
    // Spread out, so that a restarted server is not met by every screen at once.
    retry = setTimeout(connect, Math.min(1000 * 2 ** failures++, MOST_RETRY_MS) * (0.2 + Math.random()));
  }

  function expectWordWithin(ms) {
    clearTimeout(silence);
    silence = setTimeout(tryLater, ms);
  }

  // Polling, which goes on for as long as there is no socket

  function pollIn(ms) {
    clearTimeout(polling);
    polling = setTimeout(poll, ms);
  }

  async function poll() {
    if (isLive()) return;
    const asked = address();
    let update, refusal, reason;
    try {
      const response = await fetch(asked, { headers: { "HX-Request": "true" }, signal: AbortSignal.timeout(ANSWER_MS) });
      if (response.ok) update = await response.json();
      else refusal = response.status;
      if (refusal === 503 && response.headers.get("Content-Type")?.startsWith("text/plain")) reason = await response.text();
    } catch {
      // Offline, which the status says.
    }
    if (isLive()) return;
    pollIn(refusal < 500 ? REFUSED_POLL_MS : POLL_MS);
    if (!update) {
      troubled = true;
      delete root.dataset.connected;
      status(reason ?? REFUSALS[refusal] ?? LOST);
    } else if (asked === address()) {
      const recovered = troubled;
      receive("polling", update);
      if (recovered) connect();
    }
  }

  function receive(how, update) {
    troubled = false;
    status();
    root.dataset.connected = how;
    apply(update);
  }

  function wake() {
    connect();
    pollIn(POLL_MS);
  }

  document.addEventListener("htmx:beforeRequest", ({ detail }) => {
    if (detail.requestConfig.verb === "post") echoed = false;
  });
  document.addEventListener("done", () => {
    if (!isLive()) pollIn(0);
    else if (!echoed) expectWordWithin(ECHO_MS);
  });
  // A phone that has slept keeps a socket that looks open and is not.
  document.addEventListener("visibilitychange", () => document.hidden || wake());
  addEventListener("online", wake);
  addEventListener("offline", () => (tryLater(), status(LOST)));
  document.querySelector("#peek").addEventListener("click", ({ currentTarget }) => currentTarget.replaceChildren());
  wake();
})();
