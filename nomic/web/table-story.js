// What has happened: the tables, the latest steps, and stepping back through the Turns.
import { showLayer } from "./table-board.js";
import { button, byId, card, confirmed, enable, make, refill, say } from "./table-parts.js";
import { explained } from "./table-rules.js";
import { act, onChange, questioner, state } from "./table-server.js";
import { onTab, openTab } from "./table-tabs.js";

const askTurn = questioner();
const slider = byId("slider");
let looking = null;
let compared;

async function buzz(turn) {
  const reason = await confirmed(`Buzz Turn ${turn}?`, "Play stops until the Speaker rules on whether it was legal.", "Buzz", true);
  if (reason !== null) act("buzz", { turn, reason });
}

const buzzer = (turn) => make("p", "row", button(`Buzz Turn ${turn}…`, () => buzz(turn)));

function stepCard(step) {
  const made = explained(card(step.card, step.title));
  if (step.kind === "play" && state.buzzable.includes(step.number)) made.append(buzzer(step.number));
  return made;
}

function showTables(parent, sections, earlier) {
  showSections(parent, sections, earlier);
  fitTables(explained(parent));
}

// Look at the game as it stood after this Turn. The last Turn, or null, is the game as it stands.
async function look(turn) {
  looking = turn === null || turn >= state.turn ? null : Math.max(turn, state.first);
  Object.assign(slider, { min: state.first, max: state.turn });
  slider.value = looking ?? state.turn;
  enable(byId("back"), Number(slider.value) > state.first);
  enable(byId("next"), looking !== null);
  const answer = await askTurn(looking !== null && `turn/${looking}`);
  if (looking !== null && !answer?.ok) return;
  byId("log").hidden = looking !== null;
  showLayer("past", answer?.layer ?? null);
  showTables(byId("then-document"), answer?.sections ?? []);
  if (!answer) return refill(byId("then"), []);
  const title = looking === state.first ? "At the start" : `After Turn ${looking}`;
  refill(byId("then"), [explained(card(answer.card ?? "", title)), make("p", "row", button("Back to now", () => look(null)))]);
}

onChange((earlier) => {
  if (earlier?.turn !== state.turn) compared = earlier?.sections;
  showTables(byId("document"), state.sections, compared);
  const latest = state.log.toReversed();
  const lastPlay = latest.findIndex((step) => step.kind === "play");
  const recent = latest.slice(0, Math.min(3, lastPlay + 1 || 3));
  refill(byId("recent"), recent.map((step) => explained(card(step.card, step.title))));
  const played = latest[lastPlay] && card(latest[lastPlay].card).querySelector(".play");
  say(byId("last"), played && `${latest[lastPlay].title}. ${played.textContent}`);
  const unlogged = state.buzzable.filter((turn) => !latest.some((step) => step.kind === "play" && step.number === turn));
  const cards = latest.length ? latest.map(stepCard) : [make("p", "quiet", "Nothing has been played yet.")];
  refill(byId("log"), [...unlogged.map(buzzer), ...cards]);
  look(looking);
});

const fit = () => fitTables(byId("panel"));
addEventListener("resize", fit);
onTab(() => {
  fit();
  if (openTab !== "story" && looking !== null) look(null);
});
slider.oninput = () => look(Number(slider.value));
byId("back").onclick = () => look(Number(slider.value) - 1);
byId("next").onclick = () => look(Number(slider.value) + 1);
