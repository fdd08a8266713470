// @ts-check
// Small makers of elements. Words always go in as text; `markup` is only for the cards that the server has rendered.

/** @typedef {Node | string | false | null | undefined} Child One that is empty is left out. */

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} id */
export const fieldById = (id) => /** @type {HTMLInputElement} */ (byId(id));
/** @param {Child[]} children */
const present = (children) => children.flatMap((child) => child || []);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Child[]} children
 */
export function make(tag, className = "", ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...present(children));
  return element;
}

/** @type {(label: Child, onclick: (() => unknown) | null, className?: string) => HTMLButtonElement} */
export function button(label, onclick, className = "") {
  return Object.assign(make("button", className, label), { type: "button", onclick });
}

/**
 * A wide button: what it is, what it costs, and perhaps a line about it.
 * @type {(name: string, price?: string, about?: string, onclick?: () => unknown) => HTMLButtonElement}
 */
export function offer(name, price, about, onclick) {
  const made = button(make("b", "", name), onclick ?? null, "offer");
  if (price) made.append(" ", make("span", "price", price));
  if (about) made.append(" ", make("span", "quiet", about));
  return made;
}

/** @param {string} markup */
export function card(markup, title = "", refused = false) {
  const made = make("div", refused ? "card refused" : "card");
  made.innerHTML = markup;
  if (title) made.prepend(make("h2", "", title));
  return made;
}

/**
 * Show these words, or hide the element if there are none.
 * @type {(element: HTMLElement, words: string | null | undefined) => void}
 */
export function say(element, words) {
  if (element.textContent !== (words ?? "")) element.textContent = words ?? "";
  element.hidden = !words;
}

/**
 * Replace an element's children, without losing the keyboard's place among them.
 * @type {(parent: Element, children: Child[]) => void}
 */
export function refill(parent, children) {
  const focused = parent.contains(document.activeElement) ? document.activeElement?.textContent : null;
  parent.replaceChildren(...present(children));
  if (focused === null) return;
  const same = [...parent.querySelectorAll("button")].find((each) => each.textContent === focused);
  (same ?? /** @type {HTMLElement | null} */ (parent.closest("[tabindex]")))?.focus({ preventScroll: true });
}

/** @type {(element: Element, enabled: boolean) => void} */
export const enable = (element, enabled) => element.setAttribute("aria-disabled", String(!enabled));
/** @param {Element} element */
export const isEnabled = (element) => element.getAttribute("aria-disabled") !== "true";

/** @type {(text: string, wanted: string) => boolean} */
export function matches(text, wanted) {
  /** @param {string} words */
  const plain = (words) => words.toLowerCase().replace(/['’]/g, "");
  return plain(wanted).split(/\s+/).every((word) => plain(text).includes(word));
}

/** @param {string} moment */
export function localTime(moment) {
  return new Date(moment).toLocaleString([], { weekday: "short", day: "numeric", month: "short", hour: "numeric", minute: "2-digit" });
}

/**
 * A function that does its work once the calls to it have paused.
 * @param {() => unknown} work
 */
export function afterPause(work) {
  let timer = 0;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(work, 300);
  };
}

/** @param {string | null | undefined} words */
export const notify = (words) => say(byId("notice"), words);

/**
 * Gives null if the Player thinks better of it, and otherwise their reason.
 * @type {(question: string, consequence: string, verb: string, needsReason?: boolean) => Promise<string | null>}
 */
export function confirmed(question, consequence, verb, needsReason = false) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("asking"));
  say(byId("question"), question);
  say(byId("consequence"), consequence);
  say(byId("agree"), verb);
  byId("reasoning").hidden = !needsReason;
  Object.assign(byId("reason"), { value: "", required: needsReason });
  byId("decline").onclick = () => dialog.close();
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
 dialog.onclose = () => resolve(dialog.returnValue ? fieldById("reason").value : null);
});
}

/**
 * What is half written outlasts a reload and is shared between tabs, where the browser lets it be stored.
 * @param {string} name
 */
export function kept(name) {
  try {
    return JSON.parse(localStorage.getItem(location.pathname + name) ?? "null");
  } catch {
    return null;
  }
}

/** @type {(name: string, value: unknown) => void} */
export function keep(name, value) {
  try {
    if (value === null) localStorage.removeItem(location.pathname + name);
    else localStorage.setItem(location.pathname + name, JSON.stringify(value));
  } catch {
    // It lasts as long as the page does.
  }
}
