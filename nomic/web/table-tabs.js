// The panel's tabs. The body hears a `tab` event when another is chosen.
import { byId } from "./table-parts.js";

const tabs = [...byId("tabs").children];
export let openTab = "";

export function showTab(name) {
  if (name === openTab) return;
  openTab = name;
  for (const tab of tabs) {
    const chosen = tab.id === `${name}-tab`;
    tab.setAttribute("aria-selected", chosen);
    tab.tabIndex = chosen ? 0 : -1;
    byId(tab.getAttribute("aria-controls")).hidden = !chosen;
  }
  document.body.classList.toggle("reading", name === "votes" || name === "rules");
  byId("panel").scrollTop = 0;
  document.body.dispatchEvent(new Event("tab"));
}

export const onTab = (listener) => document.body.addEventListener("tab", listener);

for (const tab of tabs) {
  tab.onclick = () => showTab(tab.getAttribute("aria-controls"));
  tab.onkeydown = ({ key }) => {
    const shown = tabs.filter((each) => !each.hidden);
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (!step) return;
    const next = shown.at((shown.indexOf(tab) + step) % shown.length);
    next.focus();
    next.click();
  };
}
showTab("play");
