// @ts-check
// The draft of your Play. It is kept across tabs and reloads, and you are told if anything else changes it.
import { actionsIn, lateActions, moveIn, unbracketed } from "./table-notation.js";
import { afterPause, byId, fieldById, keep, kept, notify, say } from "./table-parts.js";
import { gameVersion, onChange, state } from "./table-server.js";
import { labelOf } from "./table-strip.js";
import { raise, showTab } from "./table-tabs.js";

/**
 * @typedef {object} Draft
 * @property {string} text The Play.
 * @property {string} before Its start, with only the Actions that were chosen ahead of the Move to `station`.
 * @property {string | null} station
 * @property {string | null} author
 * @property {string} note
 * @property {number | null} turn The last Turn that had been played when it was written.
 * @property {string | null} id It is given one when it is first posted, and keeps it until it changes.
 * @property {string | null} posting The version of the game against which it is being posted, until the answer comes.
 */

export const BLANK = { text: "", before: "", station: null };
const UNWRITTEN = { ...BLANK, author: null, note: "", turn: null, id: null, posting: null };
const [field, note] = [fieldById("text"), fieldById("note")];
/** @type {Draft} */
export let draft = { ...UNWRITTEN, ...kept("draft") };
/** @type {Draft[]} */
let earlierDrafts = [];
/** @type {(() => unknown)[]} */
const listeners = [];
/** @type {(() => unknown)[]} */
const staleListeners = [];
/** @type {(() => unknown)[]} */
const choiceListeners = [];

export const mayPlay = () => Boolean(state?.authors.length);
/** @param {() => unknown} listener Called when the draft or the game has changed. */
export const onDraft = (listener) => listeners.push(listener);
/** @param {() => unknown} listener Called at once when what was known about the draft is out of date. */
export const onStale = (listener) => staleListeners.push(listener);
/** @param {() => unknown} listener Called once the page shows a draft that you chose, and did not type. */
export const onChoice = (listener) => choiceListeners.push(listener);

/** @type {(words: string, mood?: "" | "good" | "bad") => void} */
export function stand(words, mood = "") {
  Object.assign(byId("standing"), { textContent: words, className: mood });
}

/** @param {Partial<Draft>} changes */
export function amend(changes) {
  draft = { ...draft, ...changes };
  keep("draft", draft.text || draft.note ? draft : null);
}

function fitField() {
  field.style.height = "auto";
  field.style.height = `${field.scrollHeight + 2}px`;
}

function goStale() {
  byId("list-moves").hidden = Boolean(moveIn(draft.text));
  for (const listener of staleListeners) listener();
}

export async function refresh() {
  if (!state) return;
  const signed = draft.text.split(":")[0].trim();
  if (state.authors.includes(signed)) draft = { ...draft, author: signed };
  if (mayPlay() && !draft.posting && !state.authors.includes(draft.author ?? "")) {
    draft = { ...draft, author: state.authors[0], before: "" };
    earlierDrafts = [];
  }
  goStale();
  if (field.value !== draft.text) field.value = draft.text;
  if (note.value !== draft.note) note.value = draft.note;
  field.readOnly = note.readOnly = Boolean(draft.posting);
  byId("drafting").hidden = !mayPlay();
  byId("dock").hidden = !state.active || !(mayPlay() || draft.text);
  byId("undo").hidden = !earlierDrafts.length;
  byId("clear").hidden = !draft.text;
  document.body.classList.toggle("drafted", mayPlay() && Boolean(draft.text));
  fitField();
  await Promise.all(listeners.map((listener) => listener()));
}

/**
 * Change the draft, unless it is being posted.
 * @param {Partial<Draft>} changes
 * @param {boolean} remembered Whether Undo comes back to the draft as it was.
 */
export async function redraft(changes, remembered = true) {
  if (draft.posting) return;
  if (remembered) earlierDrafts.push(draft);
  amend({ ...changes, turn: state.turn, id: null });
  notify("");
  say(byId("why"), "");
  showTab("play");
  for (const id of ["moves", "early", "late"]) byId(id).removeAttribute("open");
  raise(false);
  const shown = refresh();
  for (const listener of choiceListeners) listener();
  await shown;
}

/**
 * Put another Play in the draft's place, and name any chosen Action that it leaves out.
 * @param {Partial<Draft> & { text: string }} changes
 */
export function replace(changes) {
  if (draft.posting) return;
  const chosen = [...actionsIn(draft.before).map(([action]) => action), ...lateActions(draft.text)];
  const lost = chosen.filter((action) => !changes.text.includes(action));
  const shown = redraft(changes);
  if (lost.length) notify(`This Play leaves out ${unbracketed(lost.join(" "))}. Undo brings back the one before.`);
  return shown;
}

/** The draft has been posted. */
export function finish() {
  earlierDrafts = [];
  amend({ ...UNWRITTEN, author: draft.author });
}

/** @param {import("./table-server.js").State | null} earlier */
function news(earlier) {
  const since = draft.text ? draft.turn : earlier?.turn;
  const advice = draft.text ? " Your draft is kept: look it over before you post it." : "";
  if (state.turn < (since ?? 0)) return `The game has been taken back to Turn ${state.turn + 1}.${advice}`;
  if (!draft.text || state.over) return "";
  if (state.turn > (since ?? state.turn)) {
    return `${labelOf(state.last_player)} has played since you drafted this.${advice}`;
  }
  const isChanged = earlier && JSON.stringify(earlier.sections) !== JSON.stringify(state.sections);
  return isChanged ? `The position has changed.${advice}` : "";
}

onChange((earlier) => {
  if (earlier && gameVersion(earlier) === gameVersion(state) && `${earlier.authors}` === `${state.authors}`) return;
  const words = draft.posting ? "" : news(earlier);
  if (words) {
    notify(words);
    say(byId("why"), "");
    draft = { ...draft, turn: state.turn };
  }
  refresh();
});

addEventListener("storage", ({ key }) => {
  if (key !== `${location.pathname}draft`) return;
  const earlier = draft;
  draft = { ...UNWRITTEN, ...kept("draft") };
  if (earlier.text && earlier.text !== draft.text && !earlier.posting) {
    earlierDrafts.push(earlier);
    notify("Your draft was changed in another tab.");
  }
  if (earlier.posting) earlierDrafts = [];
  refresh();
});

const refreshSoon = afterPause(refresh);

/** @param {Partial<Draft>} changes */
function typed(changes) {
  amend({ ...changes, turn: state.turn, id: null });
  goStale();
  stand("Checking…");
  refreshSoon();
}

addEventListener("resize", fitField);
byId("noting").toggleAttribute("open", Boolean(draft.note));
note.oninput = () => typed({ note: note.value });
field.oninput = () => {
  typed({ text: field.value, station: null, before: field.value.startsWith(draft.before) ? draft.before : "" });
  showTab("play");
  byId("panel").scrollTop = 0;
  fitField();
};
byId("clear").onclick = () => redraft(BLANK);
byId("undo").onclick = () =>
  draft.posting || redraft({ ...earlierDrafts.pop(), note: draft.note, posting: null }, false);
