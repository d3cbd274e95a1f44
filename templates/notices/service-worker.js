// Shows pushes, and opens what they are about. It caches nothing, and handles no request. {% load static %}
const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

worker.addEventListener("install", () => worker.skipWaiting());
worker.addEventListener("activate", (event) => event.waitUntil(worker.clients.claim()));

worker.addEventListener("push", (event) => {
  const { title, body, url, tag } = event.data?.json() ?? {};
  const options = { body, tag, icon: "{% static 'img/die-192.png' %}", renotify: true, data: url };
  event.waitUntil(worker.registration.showNotification(title, options));
});

worker.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(go(new URL(event.notification.data, location.href)));
});

// A window that is elsewhere may have something half typed, so only one at the same page is used.
/** @param {URL} url */
async function go(url) {
  const windows = await worker.clients.matchAll({ type: "window" });
  const open = windows.find((each) => new URL(each.url).pathname === url.pathname);
  if (!open) return worker.clients.openWindow(url.href);
  await open.focus();
  return open.navigate(url.href);
}
