// Turns on push notifications for this browser, or says why it cannot. Also offers to install the site.
import { dataOf, find, findAll, on } from "./dom.js";
import { NO_ANSWER, post, reasonOf } from "./http.js";

const NO_SERVICE =
  "The browser could not reach its push service. Some, such as Brave, have that switched off in their settings.";

const install = find("#install");
install.hidden = matchMedia("(display-mode: standalone)").matches;
on(window, "beforeinstallprompt", (offer) => {
  find("div", install).hidden = false;
  find("button", install).onclick = () => offer.prompt();
});
on(window, "appinstalled", () => install.toggleAttribute("hidden", true));

/** @param {HTMLElement} form @param {string[]} states */
function show(form, ...states) {
  for (const part of findAll("[data-when]", form)) part.hidden = !states.includes(dataOf(part).when);
  form.hidden = states.includes("on");
}

/** @param {HTMLElement} form */
async function state(form) {
  if (!isSecureContext) return "insecure";
  // Only Apple's browsers have `standalone`, and of those only phones and tablets have touch.
  const isIosTab = "standalone" in navigator && !navigator.standalone && navigator.maxTouchPoints;
  if (!window.PushManager && isIosTab) return "uninstalled";
  if (!window.PushManager || !navigator.serviceWorker) return "unsupported";
  if (Notification.permission === "denied") return "blocked";
  const worker = await navigator.serviceWorker.getRegistration();
  return "on" in form.dataset && (await worker?.pushManager.getSubscription()) ? "on" : "off";
}

/** @param {string} url */
async function send(url, fields = {}) {
  const response = await post(url, new URLSearchParams(fields));
  if (!response?.ok) throw new Error((await reasonOf(response)) ?? NO_ANSWER);
  return response;
}

/** @param {HTMLElement} form */
async function subscribe(form) {
  // This comes first, since Safari shows the prompt only straight after a tap.
  if ((await Notification.requestPermission()) !== "granted") return show(form, await state(form));
  await navigator.serviceWorker.register(dataOf(form).worker);
  const { pushManager } = await navigator.serviceWorker.ready;
  const { key } = await (await send(dataOf(form).key)).json();
  // An earlier subscription may have expired, or belong to another account.
  await (await pushManager.getSubscription())?.unsubscribe();
  const subscribed = await pushManager
    .subscribe({ userVisibleOnly: true, applicationServerKey: key })
    .catch(() => null);
  if (!subscribed) throw new Error(NO_SERVICE);
  const { endpoint, keys } = subscribed.toJSON();
  await send(dataOf(form).add, { endpoint, ...keys });
  location.reload();
}

const form = document.querySelector("#subscribe");
if (form) {
  state(form).then((current) => show(form, current));
  on(form, "submit", async (event) => {
    event.preventDefault();
    find("button", form).disabled = true;
    await subscribe(form).catch(({ message }) => {
      find("[data-when=failed]", form).textContent = message;
      show(form, "off", "failed");
    });
    find("button", form).disabled = false;
  });
}
