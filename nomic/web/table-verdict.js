// @ts-check
// The referee's verdict on the draft.
import { hasMap, showLayer } from "./table-board.js";
import { BLANK, draft, mayPlay, onDraft, onStale, redraft, replace, stand } from "./table-draft.js";
import { moveIn } from "./table-notation.js";
import { button, byId, card, enable, make, refill } from "./table-parts.js";
import { explained } from "./table-rules.js";
import { questioner } from "./table-server.js";
import { raise } from "./table-tabs.js";

/** @typedef {import("./table-server.js").Answer} Answer */

const askCheck = questioner();
/** @type {(() => unknown)[]} */
const listeners = [];
/** @type {Answer | null} The answer that the draft is legal, if it is. */
export let checked = null;

/** @param {() => unknown} listener */
export const onLegal = (listener) => listeners.push(listener);

/** @param {Answer} answer */
export function showVerdict(answer) {
  const shown = answer.card ? explained(card(answer.card, "", !answer.legal)) : make("p", "warning", answer.message);
  if (answer.remedy) {
    const accept = button("Use this Play", () => redraft({ ...BLANK, text: answer.remedy }), "chief");
    (shown.querySelector(".remedy") ?? shown).append(accept);
  }
  if (answer.plan) {
    const begin = button("Draft the first of these", () => replace({ ...BLANK, text: answer.plan[0] }), "chief");
    shown.append(make("p", "remedy", begin));
  }
  refill(byId("verdict"), [shown]);
  if (answer.legal) return;
  if (document.activeElement !== byId("text")) raise(true);
  (shown.querySelector(".remedy") ?? shown).scrollIntoView({ block: "nearest" });
}

/** @param {string} words */
function showNoVerdict(words) {
  refill(byId("verdict"), []);
  showLayer("draft", null);
  stand(words);
}

onStale(() => {
  checked = null;
  enable(byId("post"), false);
  askCheck();
});

onDraft(async () => {
  if (draft.posting) return;
  if (!mayPlay()) return showNoVerdict("Your draft is kept until you may play.");
  if (!draft.text.trim() || (draft.text === draft.before && !moveIn(draft.text))) {
    return showNoVerdict(hasMap ? "Tap a ring on the map. The bold ones are free." : "Choose a Move, or type a Play.");
  }
  stand("Checking…");
  const answer = await askCheck("check", { text: draft.text, note: draft.note, author: draft.author });
  if (!answer) return;
  checked = answer.legal ? answer : null;
  enable(byId("post"), Boolean(checked));
  if (checked) stand("✓ Legal. Nothing is sent until you post it.", "good");
  else stand("✕ This cannot be played as it stands.", "bad");
  showVerdict(answer);
  showLayer("draft", checked?.layer ?? null);
  if (checked) for (const listener of listeners) listener();
});
