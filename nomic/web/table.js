// @ts-check
// The page of a Player or a watcher: it loads each part, and looks after leaving and coming back.
import { byId, confirmed, say } from "./table-parts.js";
import { act, onChange, poll, state } from "./table-server.js";
import "./table-actions.js";
import "./table-coach.js";
import "./table-ending.js";
import "./table-posting.js";
import "./table-proposals.js";
import "./table-story.js";
import "./table-talk.js";

onChange(() => {
  say(byId("fault"), state.fault);
  say(byId("timeout"), state.timeout && `Time out ${state.timeout}…`);
  byId("resign").hidden = !state.active;
  byId("absent").hidden = !state.active || !state.nomic || state.inactive;
  byId("away").hidden = !state.active || !state.inactive;
});

byId("timeout").onclick = async () => {
  const { timeout, version } = state;
  if ((await confirmed(`Time out ${timeout}?`, "Their time has run out. They lose this Turn.", "Post the Timeout")) !== null) {
    act("timeout", { version });
  }
};
byId("resign").onclick = async () => {
  if ((await confirmed("Resign from this game?", "You can go on watching, but you cannot play in it again.", "Resign")) !== null) {
    act("resign", { version: state.version });
  }
};
byId("absent").onclick = async () => {
  if ((await confirmed("Go Inactive?", "Your Turns are passed over, and you have no vote, until you come back.", "Go Inactive")) !== null) {
    act("inactive", { version: state.version });
  }
};
byId("return").onclick = () => act("active", { version: state.version });
byId("notice").onclick = () => say(byId("notice"), "");
poll();
