// The browser's storage. It can be full or forbidden, and pages must work all the same.

/** @type {<T>(use: () => T) => T | null} */
const attempt = (use) => {
  try {
    return use();
  } catch {
    return null;
  }
};

/** @param {"localStorage" | "sessionStorage"} area */
const storage = (area) => ({
  keys: () => attempt(() => Object.keys(window[area])) ?? [],
  get: (/** @type {string} */ key) => attempt(() => window[area].getItem(key)),
  json: (/** @type {string} */ key) => attempt(() => JSON.parse(window[area].getItem(key) ?? "null")),
  set: (/** @type {string} */ key, /** @type {string} */ value) => attempt(() => window[area].setItem(key, value)),
  remove: (/** @type {string} */ key) => attempt(() => window[area].removeItem(key)),
});

export const local = storage("localStorage");
export const session = storage("sessionStorage");
// For use in keys, since several people may share a browser.
export const { account } = document.body.dataset;
