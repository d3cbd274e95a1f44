// Makes an element's children match new HTML by changing as little as it can, so that focus, typing,
// scrolling and open menus survive a live update. An element with `data-keep` is left alone, and one that
// is deleted while it is being edited stays, marked `data-gone`.
import { parse } from "./dom.js";

/** @param {Node} node */
const keyOf = (node) => (node instanceof Element && (node.id || node.getAttribute("data-key"))) || "";
/** @param {Node} node */
const isKept = (node) => node instanceof Element && node.hasAttribute("data-keep");
/** @param {Node} a @param {Node} b */
const alike = (a, b) => a.nodeName === b.nodeName && keyOf(a) === keyOf(b) && isKept(a) === isKept(b);

/** @param {Element} old @param {Element} fresh */
function copyAttributes(old, fresh) {
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    if (name === "open" && old.nodeName === "DETAILS") continue; // The user opens and closes it.
    const value = fresh.getAttribute(name);
    if (value === null) old.removeAttribute(name);
    else if (value !== old.getAttribute(name)) old.setAttribute(name, value);
  }
}

/** @param {Node} parent @param {Node} fresh */
function morphChildren(parent, fresh) {
  const unmatched = [...parent.childNodes];
  const pairs = [...fresh.childNodes].map((wanted) => {
    const index = unmatched.findIndex((old) => alike(old, wanted));
    return { old: index < 0 ? null : unmatched.splice(index, 1)[0], wanted };
  });
  for (const old of unmatched.filter((each) => !isKept(each))) {
    if (old instanceof Element && old.querySelector("[data-keep] form")) old.setAttribute("data-gone", "");
    else old.remove();
  }
  /** @type {(node: Node) => Node | null} */
  const after = ({ nextSibling: node }) => (node && unmatched.includes(node) ? after(node) : node);

  // Moving a node would take its focus away, so the one that holds it stays and the rest move.
  let next = null;
  for (const { old, wanted } of pairs.reverse()) {
    const isPlaced = old && (after(old) === next || old.contains(document.activeElement));
    if (!isPlaced) parent.insertBefore(old ?? wanted, next);
    if (old instanceof Text && old.data !== wanted.nodeValue) old.nodeValue = wanted.nodeValue;
    if (old instanceof Element && wanted instanceof Element && !isKept(old)) {
      copyAttributes(old, wanted);
      morphChildren(old, wanted);
    }
    next = old ?? wanted;
  }
}

/** @param {Element} element @param {string | DocumentFragment} fresh */
export function morph(element, fresh) {
  morphChildren(element, typeof fresh === "string" ? parse(fresh) : fresh);
  htmx.process(element);
}

/** With the element's own attributes. @param {Element} element @param {Element} fresh */
export function morphWhole(element, fresh) {
  if (element.nodeName !== fresh.nodeName) element.replaceWith(fresh);
  else {
    copyAttributes(element, fresh);
    morphChildren(element, fresh);
  }
  htmx.process(element.isConnected ? element : fresh);
}
