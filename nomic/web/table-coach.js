// @ts-check
// Advice: the aim, the coach's words, and Hint.
import { BLANK, draft, onStale, refresh, replace, stand } from "./table-draft.js";
import { goTo } from "./table-moves.js";
import { unbracketed } from "./table-notation.js";
import { button, byId, refill, say } from "./table-parts.js";
import { onChange, questioner, state } from "./table-server.js";

// With no coach, the aim is shown for so many Turns, and is always in the Guide.
const OPENING = 3;
const askHint = questioner();

onChange(() => {
  const { aim, words, stations = [], play } = state.coach ?? {};
  if (aim) say(byId("aim-words"), aim);
  if (state.coach) document.body.classList.add("coached");
  const isWanted = document.body.classList.contains("coached") || state.turn - state.first <= OPENING;
  byId("aim").hidden = state.over || !isWanted || !byId("aim-words").textContent;
  byId("coach").hidden = !words;
  refill(byId("coach"), [
    words,
    ...stations.flatMap((name) => [" ", button(name, () => goTo(name), "place")]),
    " ",
    play && button(unbracketed(play.label), () => replace({ ...BLANK, text: play.text }), "place advised"),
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
