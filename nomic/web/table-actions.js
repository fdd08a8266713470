// @ts-check
// Adding Actions to the draft, before the Move or after it, and taking them off again.
import { draft, mayPlay, onDraft, onStale, redraft, stand } from "./table-draft.js";
import { startWith } from "./table-moves.js";
import { actionsIn, moveIn, unbracketed, withEarly, without } from "./table-notation.js";
import { actionOffer } from "./table-offers.js";
import { button, byId, make, notify, refill } from "./table-parts.js";
import { gameVersion, questioner, state } from "./table-server.js";
import { raise, showTab } from "./table-tabs.js";
import { onLegal } from "./table-verdict.js";

/** @typedef {import("./table-offers.js").Action} Action */

const [askEarly, askLate] = [questioner(), questioner()];
const [early, late] = [byId("early"), byId("late")];
let earlyQuestion = "";

/** @type {import("./table-offers.js").Choose} */
async function addEarly(filling) {
  const wasWritten = moveIn(draft.text) && !draft.station;
  if (!wasWritten) return startWith(filling.text, filling.station);
  const withAction = { text: withEarly(draft.text, filling.added), before: "" };
  if (!filling.station) return redraft(withAction);
  // An Action that names a place may settle where the Move goes, as a Walk does.
  await startWith(filling.text, filling.station);
  if (draft.before !== filling.text) return;
  if (draft.station) notify("That takes the place of the Play that you had. Undo brings it back.");
  else redraft(withAction, false);
}

async function findEarly() {
  const text = draft.before || `${draft.author} :`;
  const question = JSON.stringify([gameVersion(state), text]);
  if (!mayPlay() || !early.hasAttribute("open") || question === earlyQuestion) return;
  earlyQuestion = question;
  refill(byId("early-list"), [make("p", "quiet", "Looking…")]);
  const answer = await askEarly("actions", { text });
  if (!answer) return;
  /** @type {Action[]} */
  const actions = answer.actions ?? [];
  const offers = actions.filter((action) => !action.needs_move).map((action) => actionOffer(action, addEarly));
  refill(byId("early-list"), offers.length ? offers : [make("p", "quiet", "None is open.")]);
}

async function findLate() {
  if (!state.has_actions) return;
  const answer = await askLate("actions", { text: draft.text, author: draft.author });
  /** @type {Action[]} */
  const actions = answer?.actions ?? [];
  if (!actions.length) return;
  /** @param {Action} action */
  const offerOf = (action) => actionOffer(action, (filling) => redraft({ text: filling.text }));
  const likely = actions.filter((action) => action.likely).slice(0, 2);
  late.hidden = false;
  refill(byId("late-list"), actions.map(offerOf));
  refill(byId("likely"), likely.map(offerOf));
  if (likely.length) stand("✓ Legal, and there is an Action worth adding.", "good");
}

/** @type {(action: string, at: number) => unknown} */
function takeOff(action, at) {
  const chosenAt = draft.before.lastIndexOf(action);
  if (chosenAt < 0) return redraft({ text: without(draft.text, action, at) });
  if (draft.station || !moveIn(draft.text)) return startWith(without(draft.before, action, chosenAt));
  return redraft({ text: without(draft.text, action, at), before: "" });
}

onStale(() => {
  askLate();
  late.hidden = true;
  for (const id of ["likely", "late-list", "taken"]) refill(byId(id), []);
});

onDraft(() => {
  early.hidden = byId("act").hidden = !state.has_actions;
  const chips = actionsIn(draft.text).map(({ 0: action, index }) => {
    const made = button(`${unbracketed(action)} ✕`, () => takeOff(action, index));
    return Object.assign(made, { ariaLabel: `Take off ${unbracketed(action)}` });
  });
  refill(byId("taken"), chips);
  findEarly();
});

onLegal(findLate);
early.addEventListener("toggle", findEarly);
for (const list of [byId("moves"), early, late]) {
  list.addEventListener("toggle", () => {
    if (!list.hasAttribute("open")) return;
    raise(true);
    list.scrollIntoView({ block: "start" });
  });
}

/** @param {HTMLElement} list */
function openList(list) {
  showTab("play");
  list.setAttribute("open", "");
  raise(true);
  list.querySelector("summary")?.focus();
}

byId("list-moves").onclick = () => openList(byId("moves"));
byId("act").onclick = () => openList(late.hidden ? early : late);
