// Drafting a Play and posting it.
import { fitLit, hasMap, light, onTap, places, showLayer } from "./table-board.js";
import { actionOffer, filtered, priceOf, unsigned } from "./table-offers.js";
import { afterPause, button, byId, card, enable, keep, kept, make, notify, offer, refill, say } from "./table-parts.js";
import { explained } from "./table-rules.js";
import { ask, onChange, poll, questioner, state } from "./table-server.js";
import { showTab } from "./table-tabs.js";

const ACTION = /\[[^[\]]*\]/g;
// `text` is the Play. `before` is its start, with only the Actions that were chosen ahead of the Move to `station`.
const BLANK = { text: "", before: "", station: null };
const [askCheck, askReach, askChoice, askEarly, askLate] = Array.from({ length: 5 }, questioner);
const [field, post, note] = ["text", "post", "note"].map(byId);
let draft = { ...BLANK, author: null, note: "", ...kept("draft") };
let earlierDrafts = [];
let reach = { question: null, plays: [] };
let earlyQuestion = null;
let checked = null;
let posting = false;

const mayPlay = () => Boolean(state?.authors.length);
const hasMove = () => Boolean(unsigned(draft.text.replace(ACTION, "")).trim());

function stand(words, mood = "") {
  Object.assign(byId("standing"), { textContent: words, className: mood });
}

function fitField() {
  field.style.height = "auto";
  field.style.height = `${field.scrollHeight + 2}px`;
}

// The verdict is out of date, and so is any answer that is on its way.
function uncheck() {
  keep("draft", draft);
  checked = null;
  enable(post, false);
  for (const asker of [askCheck, askChoice, askLate]) asker();
}

function forget() {
  uncheck();
  for (const id of ["likely", "late-list", "lines", "taken"]) refill(byId(id), []);
}

function redraft(changes, remembered = true) {
  if (remembered) earlierDrafts.push(draft);
  draft = { ...draft, ...changes };
  notify("");
  say(byId("why"), "");
  showTab("play");
  byId("moves").open = byId("early").open = byId("late").open = false;
  byId("panel").scrollTop = 0;
  return refresh();
}

async function refresh() {
  if (!state) return;
  const signed = draft.text.split(":")[0].trim();
  if (state.authors.includes(signed)) draft = { ...draft, author: signed };
  forget();
  if (field.value !== draft.text) field.value = draft.text;
  byId("drafting").hidden = !mayPlay();
  byId("dock").hidden = !state.active || !(mayPlay() || draft.text);
  document.body.classList.toggle("drafted", mayPlay() && Boolean(draft.text));
  fitField();
  if (!mayPlay()) {
    askReach();
    reach = { question: null, plays: [] };
    light([]);
    showLayer("draft", null);
    return stand("Your draft is kept until you may play.");
  }
  byId("undo").hidden = !earlierDrafts.length;
  byId("clear").hidden = !draft.text;
  byId("late").hidden = true;
  byId("early").hidden = !state.has_actions;
  showAuthors();
  showTaken();
  await Promise.all([check(), findReach()]);
  findEarly();
}

// The verdict

function showVerdict(answer) {
  const shown = answer.card ? explained(card(answer.card, "", !answer.legal)) : make("p", "warning", answer.message);
  if (answer.remedy) {
    const accept = button("Use this Play", () => redraft({ ...BLANK, text: answer.remedy }), "chief");
    (shown.querySelector(".remedy") ?? shown).append(accept);
  }
  if (answer.plan) {
    shown.append(make("p", "remedy", button("Draft the first of these", () => redraft({ ...BLANK, text: answer.plan[0] }), "chief")));
  }
  refill(byId("verdict"), [shown]);
  if (!answer.legal) (shown.querySelector(".remedy") ?? shown).scrollIntoView({ block: "nearest" });
}

async function check() {
  if (!draft.text.trim() || (draft.text === draft.before && !hasMove())) {
    refill(byId("verdict"), []);
    showLayer("draft", null);
    return stand(hasMap ? "Tap a lit place on the map, or type a Play." : "Choose a Move, or type a Play.");
  }
  stand("Checking…");
  const answer = await askCheck("check", { text: draft.text, note: draft.note, author: draft.author });
  if (!answer) return;
  checked = answer.legal ? answer : null;
  enable(post, Boolean(checked));
  stand(checked ? "✓ Legal. Nothing is sent until you post it." : "✕ This cannot be played as it stands.", checked ? "good" : "bad");
  showVerdict(answer);
  showLayer("draft", checked?.layer ?? null);
  if (checked) findLate();
}

// Moves

async function findReach() {
  const question = JSON.stringify([state.version, draft.author, draft.before]);
  const known = String(reach.stations);
  if (question !== reach.question) {
    const answer = await askReach("reach", { author: draft.author, before: draft.before });
    if (!answer) return;
    reach = { question, plays: answer.plays ?? [], stations: answer.stations ?? [] };
    if (!answer.ok) showVerdict(answer);
  } else askReach();
  light(reach.stations);
  if (!hasMove() && known !== String(reach.stations)) fitLit();
  showMoves();
  showLines();
}

const choose = (play) => redraft({ text: play.text, station: play.station });

function showMoves() {
  const pass = reach.plays.find((play) => !play.station);
  Object.assign(byId("pass"), { hidden: !pass || Boolean(draft.text), onclick: () => choose(pass) });
  say(byId("move-count"), `(${reach.plays.length})`);
  const offerOf = (play) => {
    const words = unsigned(play.text);
    const name = play.station ? play.station + (play.line ? ` (${play.line})` : "") : words;
    return offer(name, priceOf(play), name !== words && words, () => choose(play));
  };
  const wanted = byId("move-filter").value.trim();
  const listed = filtered(reach.plays, wanted, (play) => `${play.station ?? ""} ${play.line ?? ""} ${unsigned(play.text)}`, offerOf);
  const further = wanted && offer(`Look for a way to “${wanted}”`, "", "With any Actions that it needs", () => goTo(wanted));
  refill(byId("move-list"), [...listed, further]);
}

function showLines() {
  const ways = reach.plays.filter((play) => play.station && play.station === draft.station);
  const byLine = new Set(ways.map((play) => play.line || null).filter(Boolean)).size === ways.length;
  const choices = ways.map((play) => {
    const made = button((byLine ? play.line : unsigned(play.text)) + (play.cost ? `, ${play.cost}` : ""), () => choose(play));
    made.setAttribute("aria-pressed", draft.text === play.text || draft.text.startsWith(`${play.text} [`));
    return made;
  });
  refill(byId("lines"), ways.length > 1 ? [make("span", "quiet", byLine ? "Arrive on:" : "Ways there:"), ...choices] : []);
}

async function goTo(station) {
  if (!mayPlay()) return;
  stand(`Looking for a way to ${station}…`);
  const answer = await askChoice("way", { author: draft.author, before: draft.before, station });
  if (!answer) return;
  if (answer.text) return redraft({ text: answer.text, station });
  const shown = redraft({ text: draft.before, station: null }, draft.text !== draft.before);
  const mine = draft;
  await shown;
  if (draft !== mine) return;
  stand(`No way to ${station} was found for this Turn.`, "bad");
  showVerdict(answer);
}

// Actions

async function findEarly() {
  const text = draft.before || `${draft.author} :`;
  const question = JSON.stringify([state.version, text]);
  if (!mayPlay() || !byId("early").open || question === earlyQuestion) return;
  earlyQuestion = question;
  refill(byId("early-list"), [make("p", "quiet", "Looking…")]);
  const answer = await askEarly("actions", { text });
  if (!answer) return;
  const offers = (answer.actions ?? []).filter((action) => !action.needs_move).map((action) => actionOffer(action, addEarly));
  refill(byId("early-list"), offers.length ? offers : [make("p", "quiet", "None is open.")]);
}

// The Move is kept if it can still be made.
async function startWith(before) {
  const { station } = draft;
  const shown = redraft({ text: before, before, station: null });
  const mine = draft;
  await shown;
  const again = station && draft === mine && reach.plays.find((play) => play.station === station);
  if (again) redraft({ text: again.text, station }, false);
}
const addEarly = (filling) => startWith(filling.text);

async function findLate() {
  if (!state.has_actions) return;
  const answer = await askLate("actions", { text: draft.text, author: draft.author });
  const actions = answer?.actions ?? [];
  if (!actions.length) return;
  const offerOf = (action) => actionOffer(action, (filling) => redraft({ text: filling.text }));
  byId("late").hidden = false;
  refill(byId("late-list"), actions.map(offerOf));
  const likely = actions.filter((action) => action.likely).slice(0, 2).map(offerOf);
  for (const each of likely) each.firstChild.prepend("Add ");
  refill(byId("likely"), likely);
  if (likely.length) stand("✓ Legal, and there is an Action worth adding.", "good");
}

function takeOff({ 0: action, index }) {
  const without = (text, at) => `${text.slice(0, at).trimEnd()} ${text.slice(at + action.length).trimStart()}`.trim();
  const orNothing = (text) => (unsigned(text) ? text : "");
  const early = draft.before.lastIndexOf(action);
  if (early >= 0 && (draft.station || !hasMove())) return startWith(orNothing(without(draft.before, early)));
  redraft({ text: orNothing(without(draft.text, index)), before: early < 0 ? draft.before : "" });
}

function showTaken() {
  const chips = [...draft.text.matchAll(ACTION)].map((found) =>
    Object.assign(button(`${found[0]} ✕`, () => takeOff(found)), { ariaLabel: `Take off ${found[0]}` }),
  );
  refill(byId("taken"), chips);
}

function showAuthors() {
  const choices = state.authors.map((author) => {
    const made = button(author, () => redraft({ ...BLANK, author }));
    made.setAttribute("aria-pressed", author === draft.author);
    return made;
  });
  const plain = choices.length === 1 && draft.author === state.you;
  refill(byId("authors"), plain ? [] : [make("span", "quiet", "Play as:"), ...choices]);
}

// Posting

async function send() {
  if (posting || !checked) return;
  posting = true;
  enable(post, false);
  stand("Posting…");
  const answer = await ask("post", { text: draft.text, note: draft.note, author: draft.author, version: checked.version });
  if (answer.ok) {
    draft = { ...draft, ...BLANK, note: "" };
    earlierDrafts = [];
    note.value = byId("move-filter").value = "";
    byId("noting").open = false;
    byId("panel").scrollTop = 0;
    if (byId("dock").contains(document.activeElement)) byId("play").focus({ preventScroll: true });
  }
  const stale = "The game has changed, so your Play was not posted. Look it over, and post it again if it still suits.";
  notify(answer.code === 409 ? stale : answer.message);
  await poll();
  posting = false;
  follow();
}

// Each Station that the coach recommends can be tapped, as on the map. So can its Play.
function showCoaching() {
  const { words, stations = [], play } = state.coach ?? {};
  byId("coach").hidden = !words;
  refill(byId("coach"), [
    words,
    ...stations.flatMap((name) => [" ", button(name, () => goTo(name), "place")]),
    " ",
    play && button(play.label, () => redraft({ ...BLANK, text: play.text }), "place"),
  ]);
}

function follow() {
  showCoaching();
  if (mayPlay() && !state.authors.includes(draft.author)) {
    draft = { ...draft, author: state.authors[0], before: "" };
    earlierDrafts = [];
  }
  say(byId("why"), "");
  refresh();
}

const refreshSoon = afterPause(refresh);
const checkSoon = afterPause(() => mayPlay() && check());

onChange(() => posting || follow());
onTap(goTo);
addEventListener("resize", fitField);
note.value = draft.note;
byId("noting").open = Boolean(draft.note);
note.oninput = () => {
  draft = { ...draft, note: note.value };
  uncheck();
  checkSoon();
};
field.oninput = () => {
  draft = { ...draft, text: field.value, station: null, before: field.value.startsWith(draft.before) ? draft.before : "" };
  showTab("play");
  forget();
  stand("Checking…");
  fitField();
  refreshSoon();
};
// Enter goes to the button, so that posting is always a step of its own.
field.onkeydown = (event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  event.preventDefault();
  post.focus();
};
byId("dock").onsubmit = (event) => {
  event.preventDefault();
  send();
};
byId("move-filter").oninput = showMoves;
byId("early").ontoggle = findEarly;
byId("clear").onclick = () => redraft(BLANK);
byId("undo").onclick = () => redraft({ ...earlierDrafts.pop(), note: draft.note }, false);
byId("hint").onclick = async () => {
  stand("Thinking…");
  const answer = await askChoice("hint", { author: draft.author });
  if (!answer) return;
  if (answer.text) redraft({ ...BLANK, text: answer.text });
  else refresh();
  say(byId("why"), answer.why || answer.message);
};
// A choice hides the list that it was made from, so the keyboard is taken on to the next thing to do.
byId("drafting").addEventListener("click", ({ target, detail }) => {
  if (!detail && target.closest("#move-list button, #pass, .remedy button")) post.focus();
});
