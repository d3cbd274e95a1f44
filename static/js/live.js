// Keeps a page connected to the server: by WebSocket or, where that fails, by polling.
import { find, on } from "./dom.js";
import { signInLink } from "./forms.js";
import { jsonOf, reasonOf, request } from "./http.js";
import { apply, root, updatesUrl } from "./updates.js";

const POLL_MS = 2000;
const REFUSED_POLL_MS = 15_000;
const TIMEOUT_MS = 10_000; // Some proxies neither pass a socket on nor refuse it.
const SILENCE_MS = 60_000; // The server sends a heartbeat more often than this.
const ECHO_MS = 3000; // The update for an action of our own should come sooner than this.
const MOST_RETRY_MS = 30_000;
const LOST = "Connection lost. Trying again…";
const SIGNED_OUT = "You are signed out. ";
/** @type {Record<number, string>} */
const REFUSALS = { 401: SIGNED_OUT, 404: "This has been deleted, or is no longer open to you." };
const timers = { retry: 0, silence: 0, poll: 0 };
/** @type {WebSocket | undefined} */
let socket;
let failures = 0;
let echoed = false;
let pollFailed = false;

const hasSocket = () => root.dataset.connected === "socket";

/** @param {keyof typeof timers} timer @param {() => unknown} task @param {number} ms */
function schedule(timer, task, ms) {
  clearTimeout(timers[timer]);
  timers[timer] = setTimeout(task, ms);
}

function showStatus(text = "") {
  const note = find("#connection");
  if ((note.firstChild?.nodeValue ?? "") === text) return;
  note.textContent = text;
  // The link can open in this tab, since drafts are saved.
  if (text === SIGNED_OUT) note.append(signInLink(""));
}

function connect() {
  disconnect();
  const url = updatesUrl();
  socket = new WebSocket(url.replace(/^http/, "ws"));
  schedule("silence", retryLater, TIMEOUT_MS);
  socket.onclose = retryLater;
  socket.onmessage = ({ data }) => {
    // A poll has changed the page since the socket said what it had, so this update does not fit.
    if (!hasSocket() && url !== updatesUrl()) return connect();
    failures = 0;
    echoed = true;
    schedule("silence", retryLater, SILENCE_MS);
    receive("socket", JSON.parse(data));
  };
}

function disconnect() {
  clearTimeout(timers.retry);
  clearTimeout(timers.silence);
  if (socket) socket.onmessage = socket.onclose = null;
  socket?.close();
  if (!hasSocket()) return;
  delete root.dataset.connected;
  schedule("poll", poll, POLL_MS);
}

// Backs off with jitter, so that a restarted server is not met by every page at once.
function retryLater() {
  disconnect();
  schedule("retry", connect, Math.min(1000 * 2 ** failures++, MOST_RETRY_MS) * (0.2 + Math.random()));
}

// Polling goes on for as long as there is no socket.
async function poll() {
  if (hasSocket()) return;
  const url = updatesUrl();
  const response = await request(url, { signal: AbortSignal.timeout(TIMEOUT_MS) });
  const status = response?.status ?? 0;
  const update = await jsonOf(response);
  const reason = status === 503 ? await reasonOf(response) : REFUSALS[status];
  if (hasSocket()) return;
  schedule("poll", poll, status >= 400 && status < 500 ? REFUSED_POLL_MS : POLL_MS);
  if (!update) {
    pollFailed = true;
    delete root.dataset.connected;
    showStatus(reason ?? LOST);
  } else if (url === updatesUrl()) {
    const hasRecovered = pollFailed;
    receive("polling", update);
    if (hasRecovered) connect();
  }
}

/** @param {string} transport @param {Update} update */
function receive(transport, update) {
  pollFailed = false;
  showStatus();
  root.dataset.connected = transport;
  apply(update, reconnect);
}

function reconnect() {
  connect();
  schedule("poll", poll, POLL_MS);
}

on(document, "htmx:beforeRequest", ({ detail }) => {
  if (detail.requestConfig.verb === "post") echoed = false;
});
on(document, "done", () => {
  if (!hasSocket()) schedule("poll", poll, 0);
  else if (!echoed) schedule("silence", retryLater, ECHO_MS);
});
// A phone that has slept keeps a socket that looks open and is not.
on(document, "visibilitychange", () => document.hidden || reconnect());
on(window, "online", reconnect);
on(window, "offline", () => {
  retryLater();
  showStatus(LOST);
});
// By this event every module has run, so none misses the first update.
on(document, "DOMContentLoaded", reconnect);
