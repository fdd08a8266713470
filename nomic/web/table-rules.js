// The game's words and rules: explained where they are tapped, and looked up in their own tab.
import { afterPause, byId, make, offer } from "./table-parts.js";
import { localised } from "./table-times.js";
import { onChange, questioner, state } from "./table-server.js";

const [askAll, askSome] = [questioner(), questioner()];
let rules = new Map();
export const explainer = startExplaining(JSON.parse(document.body.dataset.glossary), (number) => rules.get(number));

export function explained(element) {
  const seen = new Set();
  for (const each of element.querySelectorAll(".wordy")) explainer.link(each, seen);
  return localised(element);
}

function list(found) {
  const offers = found.map((rule) => {
    const made = offer(rule.title);
    made.dataset.rule = rule.number;
    return made;
  });
  byId("rule-list").replaceChildren(...(offers.length ? offers : [make("p", "quiet", "No rule has those words.")]));
}

async function search() {
  const words = byId("rule-filter").value.trim();
  const answer = await askSome(words && `rules?q=${encodeURIComponent(words)}`);
  if (!words) list([...rules.values()]);
  else if (answer) list(answer.rules ?? []);
}

// Only a step that is not a Play can change the rules.
const decrees = ({ log }) => JSON.stringify(log.filter((step) => step.kind !== "play" && step.kind !== "note").at(-1));

onChange(async (earlier) => {
  if (state.fault || (earlier && !earlier.fault && decrees(earlier) === decrees(state))) return;
  const answer = await askAll("rules");
  if (!answer?.ok) return;
  rules = new Map(answer.rules.map((rule) => [rule.number, rule]));
  search();
});

byId("rule-filter").oninput = afterPause(search);
byId("help").onclick = () => explainer.open("Guide", byId("guide").content.cloneNode(true), explainer.words());
