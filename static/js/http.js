// Requests that htmx does not make. Each gives null if it is aborted or the server cannot be reached.

export const NO_ANSWER = "The server is not answering. Try again in a moment.";

// The cookie, unlike the page, is still right after signing in again in another tab.
export const csrfToken = () => document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1] ?? "";
export const randomKey = () => crypto.getRandomValues(new Uint32Array(4)).join("");

/** @param {number} ms */
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** @param {string} url @param {Record<string, string>} query */
export function withQuery(url, query) {
  const result = new URL(url, location.href);
  for (const [name, value] of Object.entries(query)) result.searchParams.set(name, value);
  return result.href;
}

/** With htmx's header, an error comes as a status and plain text. @param {string} url @param {RequestInit} options */
export const request = (url, options = {}) =>
  fetch(url, { ...options, headers: { "HX-Request": "true", ...options.headers } }).catch(() => null);

/** @param {string} url @param {URLSearchParams | FormData} body @param {RequestInit} options */
export const post = (url, body, options = {}) =>
  request(url, { ...options, method: "POST", body, headers: { "X-CSRFToken": csrfToken(), ...options.headers } });

/**
 * Asks for an editor's fields as they would be with these values, after the step that `verb` names.
 * @type {(form: HTMLFormElement, values: FormData, verb: string, options?: RequestInit) => Promise<Response | null>}
 */
export const askToRedraw = (form, values, verb, options) => {
  const body = new URLSearchParams(/** @type {never} */ (values));
  for (const token of ["once", "csrfmiddlewaretoken"]) body.delete(token);
  body.set("verb", verb);
  return post(form.getAttribute("action") ?? "", body, options);
};

/** @param {Response | null} response */
export const jsonOf = async (response) => (response?.ok ? response.json().catch(() => null) : null);

/** The server's own words for an error, if it gave any. @param {Response | null} response */
export const reasonOf = async (response) =>
  response?.headers.get("Content-Type")?.startsWith("text/plain") ? response.text().catch(() => null) : null;

/**
 * Asks what a form would do, without using up its idempotency key.
 * @type {(form: HTMLFormElement, url: string, options: RequestInit) => Promise<Preview | null>}
 */
export const preview = async (form, url, options) => {
  const body = new URLSearchParams(/** @type {never} */ (new FormData(form, form.querySelector("button.primary"))));
  body.delete("once");
  body.delete("csrfmiddlewaretoken");
  const response = await post(url, body, options);
  return response?.json().catch(() => ({})) ?? null;
};
