// Finding, making and listening to elements.

/** Like `querySelector`, but throws if nothing matches. @type {<S extends string>(selector: S, root?: ParentNode) => Found<S>} */
export const find = (selector, root = document) => {
  const found = root.querySelector(selector);
  if (!found) throw new Error(`Nothing matches ${selector}`);
  return found;
};

/** @type {<S extends string>(selector: S, root?: ParentNode) => Found<S>[]} */
export const findAll = (selector, root = document) => /** @type {never} */ ([...root.querySelectorAll(selector)]);

/** @type {<T extends string>(tag: T, properties: Partial<Found<T>>) => Found<T>} */
export const make = (tag, properties) => /** @type {never} */ (Object.assign(document.createElement(tag), properties));

/** @param {string} innerHTML */
export const parse = (innerHTML) => make("template", { innerHTML }).content;

/** `dataset`, typed for attributes that the template always sets. @param {HTMLElement} element */
export const dataOf = (element) => /** @type {Record<string, string>} */ (element.dataset);

/** @type {(form: HTMLFormElement) => Record<string, HTMLInputElement>} */
export const fieldsOf = (form) => /** @type {never} */ (form.elements);

/** @type {On} */
export const on = (root, type, listener) => root.addEventListener(type, /** @type {never} */ (listener));

/** @type {On} */
export const onCapture = (root, type, listener) => root.addEventListener(type, /** @type {never} */ (listener), true);

/** @type {<S extends string>(selector: S, listener: (element: Found<S>, event: MouseEvent) => unknown) => void} */
export const onClick = (selector, listener) =>
  on(document, "click", (event) => {
    const element = event.target.closest(selector);
    if (element) listener(element, event);
  });

/** @param {MouseEvent} event */
export const opensNewTab = (event) => event.ctrlKey || event.metaKey || event.shiftKey;

/** Tells listeners of a value that a script has changed. @param {Element} element */
export const fireInput = (element) => element.dispatchEvent(new Event("input", { bubbles: true }));

/** @param {Event} event */
export function cancel(event) {
  event.preventDefault();
  event.stopPropagation();
}

/** @param {HTMLElement} output @param {Preview} preview */
export function showResult(output, { says = "", refused = false }) {
  output.textContent = says;
  output.classList.toggle("bad", refused);
}
