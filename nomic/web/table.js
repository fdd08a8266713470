// The page of a Player or a watcher: its heading, and the parts that have no file of their own.
import { hasMap, showKey, showLayer } from "./table-board.js";
import { byId, confirmed, localTime, say } from "./table-parts.js";
import { act, onChange, poll, state } from "./table-server.js";
import "./table-draft.js";
import "./table-proposals.js";
import "./table-story.js";

const title = document.title;

onChange((earlier) => {
  // A record that could not be read when the page was made has now been mended.
  if (earlier && state.layer && !hasMap) return location.reload();
  const yours = state.authors.length > 0;
  document.body.classList.toggle("yours", yours);
  document.title = yours ? `Your Turn · ${title}` : title;
  say(byId("status"), yours && !state.over ? "Your Turn" : state.status);
  say(byId("deadline"), state.deadline && !state.over ? `by ${localTime(state.deadline)}` : "");
  say(byId("result"), state.over ? (state.winners.includes(state.you) ? "You win!" : state.status) : "");
  say(byId("fault"), state.fault);
  say(byId("timeout"), state.timeout && `Time out ${state.timeout}…`);
  byId("resign").hidden = !state.active;
  byId("absent").hidden = !state.active || !state.nomic || state.inactive;
  byId("away").hidden = !state.active || !state.inactive;
  if (byId("aim")) byId("aim").hidden = state.over || Boolean(state.coach) || state.turn - state.first > 3;
  showKey(state.key);
  showLayer("now", state.layer, earlier?.turn !== state.turn);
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
