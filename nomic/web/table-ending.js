// @ts-check
// The end of the game, and the way to the next one.
import { byId, notify, say } from "./table-parts.js";
import { ask, onChange, state } from "./table-server.js";
import { showTab } from "./table-tabs.js";

const list = new Intl.ListFormat("en-GB");

/** @param {boolean} shown */
function showEnding(shown) {
  byId("ending").hidden = !shown;
  byId(shown ? "result" : "play").focus({ preventScroll: true });
}

function result() {
  if (state.winners.includes(state.you ?? "")) return "You win!";
  if (!state.winners.length) return "The game is over.";
  return `${list.format(state.winners)} ${state.winners.length > 1 ? "win" : "wins"}.`;
}

onChange((earlier) => {
  byId("finished").hidden = !state.over;
  if (state.over === Boolean(earlier?.over)) return;
  say(byId("result"), result());
  say(byId("winner"), list.format(state.winners) || "All change");
  say(byId("result-more"), `The game took ${state.turn} ${state.turn === 1 ? "Turn" : "Turns"}.`);
  if (state.over) showTab("play");
  showEnding(state.over);
});

byId("see-board").onclick = () => showEnding(false);
byId("see-result").onclick = () => showEnding(true);
document.getElementById("again")?.addEventListener("click", async () => {
  const answer = await ask("again", {});
  if (answer.ok) location.assign(answer.link);
  else notify(answer.message);
});
