// @ts-check
// Remarks between the Players.
import { byId, card, enable, fieldById, keep, kept, notify, say } from "./table-parts.js";
import { deliver, newId, onChange, poll, state } from "./table-server.js";
import { onTab, openTab } from "./table-tabs.js";

const remarks = byId("remarks");
let unread = 0;

function showUnread() {
  if (openTab === "talk") unread = 0;
  say(byId("unread"), unread ? String(unread) : "");
}

onChange((earlier) => {
  const fresh = state.remarks.slice(remarks.childElementCount);
  if (state.remarks.length < remarks.childElementCount) {
    remarks.replaceChildren(...state.remarks.map((markup) => card(markup)).reverse());
  }
  for (const markup of fresh) remarks.prepend(card(markup));
  if (earlier) unread += fresh.length;
  showUnread();
});
onTab(showUnread);

if (document.getElementById("saying")) {
  const field = fieldById("remark");
  /** @type {{ text: string, id: string }} */
  let remark = kept("remark") ?? { text: "", id: "" };
  field.value = remark.text;
  field.oninput = () => {
    remark = { text: field.value, id: newId() };
    keep("remark", remark.text ? remark : null);
  };
  byId("saying").onsubmit = async (event) => {
    event.preventDefault();
    if (field.readOnly || !field.value.trim()) return;
    field.readOnly = true;
    enable(byId("say"), false);
    const answer = await deliver("say", remark, () => notify("No answer yet. Trying again: it will be said only once."));
    field.readOnly = false;
    enable(byId("say"), true);
    notify(answer.message);
    if (!answer.ok) return;
    field.value = "";
    keep("remark", null);
    poll();
  };
}
