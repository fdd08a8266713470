// Small makers of elements. Words always go in as text; `markup` is only for the cards that the server has rendered.
export const byId = (id) => document.getElementById(id);

export function make(tag, className = "", ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children.filter(Boolean));
  return element;
}

export function button(label, onclick, className = "") {
  return Object.assign(make("button", className, label), { type: "button", onclick });
}

// A wide button: what it is, what it costs, and perhaps a line about it.
export function offer(name, price, about, onclick) {
  const made = button(make("b", "", name), onclick, "offer");
  if (price) made.append(" ", make("span", "price", price));
  if (about) made.append(" ", make("span", "quiet", about));
  return made;
}

export function card(markup, title = "", refused = false) {
  const made = make("div", refused ? "card refused" : "card");
  made.innerHTML = markup;
  if (title) made.prepend(make("h2", "", title));
  return made;
}

// Show these words, or hide the element if there are none.
export function say(element, words) {
  if (element.textContent !== (words ?? "")) element.textContent = words ?? "";
  element.hidden = !words;
}

// Replace an element's children, without losing the keyboard's place among them.
export function refill(parent, children) {
  const focused = parent.contains(document.activeElement) ? document.activeElement.textContent : null;
  parent.replaceChildren(...children.filter(Boolean));
  if (focused === null) return;
  const same = [...parent.querySelectorAll("button")].find((each) => each.textContent === focused);
  (same ?? parent.closest("[tabindex]"))?.focus({ preventScroll: true });
}

export const enable = (element, enabled) => element.setAttribute("aria-disabled", !enabled);
export const isEnabled = (element) => element.getAttribute("aria-disabled") !== "true";

export function matches(text, wanted) {
  const plain = (words) => words.toLowerCase().replace(/['’]/g, "");
  return plain(wanted).split(/\s+/).every((word) => plain(text).includes(word));
}

export function localTime(moment) {
  return new Date(moment).toLocaleString([], { weekday: "short", day: "numeric", month: "short", hour: "numeric", minute: "2-digit" });
}

// A function that does its work once the calls to it have paused.
export function afterPause(work) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(work, 300);
  };
}

export const notify = (words) => say(byId("notice"), words);

// Gives null if the Player thinks better of it, and otherwise their reason.
export function confirmed(question, consequence, verb, needsReason = false) {
  const dialog = byId("asking");
  say(byId("question"), question);
  say(byId("consequence"), consequence);
  say(byId("agree"), verb);
  byId("reasoning").hidden = !needsReason;
  Object.assign(byId("reason"), { value: "", required: needsReason });
  byId("decline").onclick = () => dialog.close();
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue ? byId("reason").value : null)));
}

// What is half written outlasts a reload, where the browser lets it be stored.
export function kept(name) {
  try {
    return JSON.parse(sessionStorage.getItem(location.pathname + name));
  } catch {
    return null;
  }
}

export function keep(name, value) {
  try {
    sessionStorage.setItem(location.pathname + name, JSON.stringify(value));
  } catch {
    // It lasts as long as the page does.
  }
}
