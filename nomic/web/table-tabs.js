// @ts-check
// The panel's tabs. The body hears a `tab` event when another is chosen.
import { byId } from "./table-parts.js";

const tabs = [...byId("tabs").querySelectorAll("button")];
export let openTab = "";

/** @param {Element} tab */
const nameOf = (tab) => tab.getAttribute("aria-controls") ?? "";

/** @param {string} name */
export function showTab(name) {
  if (name === openTab) return;
  openTab = name;
  for (const tab of tabs) {
    const chosen = tab.id === `${name}-tab`;
    tab.setAttribute("aria-selected", String(chosen));
    tab.tabIndex = chosen ? 0 : -1;
    byId(nameOf(tab)).hidden = !chosen;
  }
  document.body.classList.toggle("reading", name === "votes" || name === "rules");
  raise(name !== "play");
  byId("panel").scrollTop = 0;
  document.body.dispatchEvent(new Event("tab"));
}

/** @param {boolean} raised Whether the panel takes room from the board, on a phone. */
export function raise(raised) {
  document.body.classList.toggle("raised", raised);
  byId("raise").textContent = raised ? "Less" : "More";
  if (!raised) byId("panel").scrollTop = 0;
}

/** @param {() => unknown} listener */
export const onTab = (listener) => document.body.addEventListener("tab", listener);

for (const tab of tabs) {
  tab.onclick = () => showTab(nameOf(tab));
  tab.onkeydown = ({ key }) => {
    const shown = tabs.filter((each) => !each.hidden);
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (!step) return;
    const next = shown.at((shown.indexOf(tab) + step) % shown.length);
    next?.focus();
    next?.click();
  };
}
byId("raise").onclick = () => raise(!document.body.classList.contains("raised"));
// The keyboard is never left in a part of the panel that is too low to see.
byId("rest").addEventListener("focusin", () => byId("rest").querySelector(":focus-visible") && raise(true));
showTab("play");
