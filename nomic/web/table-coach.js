// @ts-check
// Advice: the aim, the coach's words, and Hint.
import { BLANK, draft, onStale, refresh, replace, stand } from "./table-draft.js";
import { goTo } from "./table-moves.js";
import { button, byId, refill, say } from "./table-parts.js";
import { onChange, questioner, state } from "./table-server.js";

// With no coach, the aim and the twists are shown for so many Turns, and are always in the Guide.
const OPENING = 3;
const askHint = questioner();

/**
 * Each Station that the words recommend can be tapped, as on the map.
 * @type {(words: string, stations: string[]) => (string | HTMLElement)[]}
 */
function withPlaces(words, stations) {
  const [name] = stations.filter((each) => words.includes(each)).sort((one, other) => other.length - one.length);
  if (!name) return [words];
  const at = words.indexOf(name);
  const others = stations.filter((each) => each !== name);
  const place = button(name, () => goTo(name), "place");
  return [...withPlaces(words.slice(0, at), others), place, ...withPlaces(words.slice(at + name.length), others)];
}

onChange(() => {
  const { aim, words, stations = [], play } = state.coach ?? {};
  if (aim || state.aim) say(byId("aim-words"), aim || state.aim);
  // A vote may have changed the aim since the Guide was written.
  const guide = /** @type {HTMLTemplateElement} */ (byId("guide")).content.querySelector(".aim");
  if (guide && state.aim) guide.textContent = state.aim;
  if (state.coach) document.body.classList.add("coached");
  const isWanted = document.body.classList.contains("coached") || state.turn - state.first <= OPENING;
  byId("aim").hidden = state.over || !isWanted || !byId("aim-words").textContent;
  for (const twist of document.querySelectorAll(".twist")) twist.toggleAttribute("hidden", state.over || !isWanted);
  byId("coach").hidden = !words;
  refill(byId("coach"), [
    ...withPlaces(words ?? "", stations),
    " ",
    play && button("Draft it for me", () => replace({ ...BLANK, text: play.text }), "chief advised"),
  ]);
});

onStale(() => askHint());
byId("hint").onclick = async () => {
  if (draft.posting) return;
  stand("Thinking…");
  const answer = await askHint("hint", { author: draft.author });
  if (!answer) return;
  if (answer.text) replace({ ...BLANK, text: answer.text });
  else refresh();
  say(byId("why"), answer.why || answer.message);
};
