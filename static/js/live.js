// Keeps a page up to date: by socket or, where that fails, by polling. The page says what it already
// has, so nothing is missed or repeated however often it reconnects.
(() => {
  const root = document.querySelector("[data-live]");
  const POLL_MS = 2000;
  const SILENCE_MS = 60_000; // The server says something more often than this.
  const ECHO_MS = 3000; // An action of our own should come back sooner than this.
  const PEEK_MS = 6000;
  let socket, retry, silence, peeking;
  let failures = 0;

  function address() {
    const url = new URL(root.dataset.live, location);
    const versions = [...document.querySelectorAll("[data-version]")].map((panel) => panel.dataset.version);
    url.searchParams.set("after", root.dataset.cursor);
    url.searchParams.set("have", versions.join(","));
    return url;
  }

  function status(text = "") {
    const note = document.querySelector("#connection");
    if (note.textContent !== text) note.textContent = text;
  }

  function apply(update) {
    for (const { id, version, html } of update.panels ?? []) {
      const panel = document.getElementById(id);
      if (!panel) return location.reload(); // The viewer's role has changed.
      morph(panel, html);
      panel.dataset.version = version;
    }
    root.dataset.cursor = update.cursor ?? root.dataset.cursor;
    root.dispatchEvent(new CustomEvent("live:update", { detail: update }));
    announce((update.cards ?? []).filter((card) => card.summary));
  }

  function announce(cards) {
    if (!cards.length) return;
    const said = Object.assign(document.createElement("p"), { textContent: cards.map((card) => card.summary).join(". ") });
    document.querySelector("#announcer").replaceChildren(said);
    if (document.querySelector("#log")?.offsetParent) return;
    const peek = document.querySelector("#peek");
    peek.innerHTML = cards.at(-1).html;
    peek.firstElementChild.removeAttribute("id");
    clearTimeout(peeking);
    peeking = setTimeout(() => peek.replaceChildren(), PEEK_MS);
  }

  function expectWordWithin(ms) {
    clearTimeout(silence);
    silence = setTimeout(connect, ms);
  }

  function connect() {
    clearTimeout(retry);
    socket?.close();
    const mine = (socket = new WebSocket(address().href.replace(/^http/, "ws")));
    expectWordWithin(SILENCE_MS);
    // Some proxies neither pass a socket on nor refuse it.
    setTimeout(() => mine.readyState === WebSocket.CONNECTING && mine.close(), 5 * POLL_MS);
    mine.onmessage = ({ data }) => {
      if (mine !== socket) return;
      failures = 0;
      status();
      root.dataset.connected = "socket";
      expectWordWithin(SILENCE_MS);
      apply(JSON.parse(data));
    };
    mine.onclose = () => {
      if (mine !== socket) return;
      socket = null;
      clearTimeout(silence);
      delete root.dataset.connected;
      // Spread out, so that a restarted server is not met by every screen at once.
      retry = failures++ ? setTimeout(poll, 0, Math.min(failures - 1, 15)) : setTimeout(connect, 200 + Math.random() * 1500);
    };
  }

  async function poll(times) {
    clearTimeout(retry);
    const mine = (retry = setTimeout(() => {}));
    let update, refusal;
    try {
      const response = await fetch(address(), { headers: { "HX-Request": "true" }, signal: AbortSignal.timeout(10_000) });
      if (response.ok) update = await response.json();
      refusal = { 401: "You are signed out. Sign in again in another tab to carry on.", 404: "This is no longer open to you." }[response.status];
    } catch {
      // Offline, which the status says.
    }
    if (mine !== retry || socket) return;
    status(update ? "" : (refusal ?? "Connection lost. Trying again…"));
    if (update) {
      root.dataset.connected = "polling";
      apply(update);
    }
    retry = setTimeout(times > 1 ? poll : connect, POLL_MS, times - 1);
  }

  document.addEventListener("htmx:beforeRequest", ({ detail }) => {
    if (detail.requestConfig.verb === "post" && socket) expectWordWithin(ECHO_MS);
  });
  document.addEventListener("done", () => socket || poll(5));
  document.addEventListener("visibilitychange", () => document.hidden || connect());
  addEventListener("online", connect);
  addEventListener("offline", () => status("Connection lost. Trying again…"));
  document.querySelector("#peek").addEventListener("click", ({ currentTarget }) => currentTarget.replaceChildren());
  connect();
})();
