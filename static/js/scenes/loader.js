// Loads the map's code only once there is a scene to draw, and passes updates on to the map.
/** @import { View } from "./view.js" */
import "../live.js";
import "../order.js";
import { dataOf, find, on } from "../dom.js";
import { sleep } from "../http.js";
import { onUpdate, root } from "../updates.js";

const RETRY_MS = 3000;
let frame = document.querySelector(".scene");
/** @type {Promise<{View: typeof View}> | undefined} */
let loading;
/** @type {View | undefined} */
let view;

// A browser never retries an import that failed, so the files are first fetched into its cache, all at once.
/** @param {string[]} urls The view's module, and then all that it imports. */
async function load(urls) {
  const download = async (/** @type {string} */ url) => {
    const response = await fetch(url).catch(() => null);
    if (response?.ok && (await response.blob().catch(() => null))) return;
    await sleep(RETRY_MS);
    await download(url);
  };
  await Promise.all(urls.map(download));
  return import(urls[0]);
}

async function draw() {
  if (!frame) return;
  loading ??= load(dataOf(frame).modules.split(" "));
  const loaded = await loading;
  if (!frame?.querySelector("#scene-ground > *")) return;
  view ??= new loaded.View(frame);
  view.update();
}

// On a phone, unless the viewer is typing.
function showMap() {
  const tab = document.querySelector("[data-show=map]");
  if (tab?.offsetParent && !document.activeElement?.matches("input, textarea")) tab.click();
}

onUpdate(({ flash, panels }) => {
  if (flash) return view?.tokens.moved(flash.moved ?? {});
  if (frame !== document.querySelector(".scene")) {
    view?.remove();
    view = undefined;
    frame = document.querySelector(".scene");
    if (frame) showMap();
    else if (root.dataset.pane === "map") find("[data-show=talk]").click();
  }
  if (panels?.some(({ id }) => id.startsWith("scene") || id === "order")) draw();
});
on(root, "scene:look", showMap);
draw();
