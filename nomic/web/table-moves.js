// @ts-check
// Choosing a Move, on the map or from a list.
import { light, onTap } from "./table-board.js";
import { BLANK, draft, mayPlay, onDraft, onStale, redraft, replace, stand } from "./table-draft.js";
import { actionsIn, lateActions, moveIn, unbracketed, unsigned, withLate } from "./table-notation.js";
import { filtered } from "./table-offers.js";
import { button, byId, fieldById, make, notify, offer, refill, say } from "./table-parts.js";
import { gameVersion, questioner, state } from "./table-server.js";
import { inWords, priceOf } from "./table-tokens.js";
import { showVerdict } from "./table-verdict.js";

/** @typedef {import("./table-tokens.js").Tokens} Tokens */
/** @typedef {{ text: string, station: string | null, line: string | null, cost: Tokens, gain: Tokens, price: string, free: boolean }} Move */

// With more free Moves than this, as when a first Move may go anywhere, only the coach's choices stand out.
const MOST_BOLD = 60;
const [askReach, askWay] = [questioner(), questioner()];
const filter = fieldById("move-filter");
const MOST_SPELT = 12;
/** @type {{ question: string, moves: Move[], spellings?: Record<string, string> }} */
let reach = { question: "", moves: [] };

/** @param {Move[]} moves */
const stationsOf = (moves) => [...new Set(moves.flatMap((move) => move.station ?? []))];

/**
 * Every Move's cost includes that of the Actions already chosen. One that adds nothing to it is as good as free.
 * @param {Move[]} moves
 */
function afterActions(moves) {
  /** @param {Move} move */
  const spent = (move) => Object.values(move.cost).reduce((sum, count) => sum + count, 0);
  const least = Math.min(...moves.map(spent));
  const marked = moves.map((move) => ({ ...move, free: spent(move) === least }));
  return marked.sort((one, other) => Number(other.free) - Number(one.free));
}

/**
 * Another way to the same Station keeps the Actions that follow the Move.
 * @param {{ text: string, station: string | null }} move
 */
function choose({ text, station }) {
  const late = station && station === draft.station ? lateActions(draft.text) : [];
  return replace({ text: withLate(text, late), station });
}

/** @param {Move} move */
function moveOffer(move) {
  const station = move.station && (reach.spellings?.[move.station] ?? move.station);
  const name = station ? station + (move.line ? ` (${move.line})` : "") : unbracketed(unsigned(move.text));
  const words = unbracketed(unsigned(move.text).replace(/\] (?!\[)/, "], then "));
  return offer(name, state.has_actions ? priceOf(move) : move.price, name === words ? "" : words, () => choose(move));
}

function showMoves() {
  const pass = reach.moves.find((move) => !move.station);
  Object.assign(byId("pass"), { hidden: !pass || Boolean(draft.text), onclick: () => pass && choose(pass) });
  say(byId("move-count"), `(${reach.moves.length})`);
  const wanted = filter.value.trim();
  const listed = filtered(
    reach.moves,
    wanted,
    (move) => `${move.station ?? ""} ${move.line ?? ""} ${unsigned(move.text)}`,
    moveOffer,
  );
  const further =
    wanted && offer(`Look for a way to “${wanted}”`, "", "With any Actions that it needs", () => goTo(wanted));
  refill(byId("move-list"), [...listed, further]);
}

function showLines() {
  const ways = reach.moves.filter((move) => move.station && move.station === draft.station);
  const byLine = new Set(ways.flatMap((move) => move.line || [])).size === ways.length;
  const choices = ways.map((move) => {
    const name = byLine ? move.line : unbracketed(unsigned(move.text));
    const made = button([name, inWords(move.cost)].filter(Boolean).join(", "), () => choose(move));
    made.ariaPressed = String(draft.text === move.text || draft.text.startsWith(`${move.text} [`));
    return made;
  });
  const heading = make("span", "quiet", byLine ? "Arrive on:" : "Ways there:");
  const isWholePlay = state.has_actions && ways[0]?.text === draft.text;
  const price = isWholePlay && make("span", "quiet", `${draft.station}: ${priceOf(ways[0])}`);
  refill(byId("lines"), ways.length > 1 ? [heading, ...choices] : [price]);
}

/** Where a Play must call a Station something else, such as a pun, the map alone does not say what you would play. */
function showSpellings() {
  const spelt = moveIn(draft.text) ? [] : Object.entries(reach.spellings ?? {}).slice(0, MOST_SPELT);
  const choices = spelt.map(([station, spelling]) => button(spelling, () => goTo(station)));
  refill(byId("spellings"), choices);
}

function showAuthors() {
  const choices = state.authors.map((author) => {
    const made = button(author, () => author === draft.author || replace({ ...BLANK, author }));
    made.ariaPressed = String(author === draft.author);
    return made;
  });
  const isPlain = choices.length === 1 && draft.author === state.you;
  refill(byId("authors"), isPlain ? [] : [make("span", "quiet", "Play as:"), ...choices]);
}

function showLights() {
  const all = stationsOf(reach.moves);
  const free = stationsOf(reach.moves.filter((move) => move.free));
  const advised = all.filter((name) => state.coach?.stations.includes(name));
  light({ bright: free.length > MOST_BOLD && advised.length ? advised : free, faint: all });
}

/** @param {string} station */
export async function goTo(station) {
  if (!mayPlay() || draft.posting) return;
  if (station === draft.station && moveIn(draft.text)) return;
  // Going where the coach says is following the coach, so its Actions come too.
  const advised = state.coach?.stations.includes(station) && !draft.text && state.coach.play;
  if (advised) return replace({ ...BLANK, text: advised.text });
  stand(`Looking for a way to ${station}…`);
  const answer = await askWay("way", { author: draft.author, before: draft.before, station });
  if (!answer) return;
  if (answer.text) return choose({ text: answer.text, station });
  stand(`No way to ${station} was found for this Turn.${draft.text ? " Your draft is kept." : ""}`, "bad");
  showVerdict(answer);
}

/**
 * Begin the Play with other Actions. The Move is kept if it can still be made, and so is all that follows it.
 * @param {string} before
 * @param {string | null} named A Station that the new Action names, which is moved to if no other is in reach.
 */
export async function startWith(before, named = null) {
  const { station, text } = draft;
  const shown = redraft({ text: before, before, station: null });
  const mine = draft.text;
  await shown;
  if (draft.text !== mine) return;
  const isOnlyWay = named && String(stationsOf(reach.moves)) === named;
  const ways = reach.moves.filter((move) => move.station && move.station === (isOnlyWay ? named : station));
  const again = ways.find((move) => moveIn(move.text) === moveIn(text)) ?? ways[0];
  const isKept = again && again.station === station;
  if (again) redraft({ text: withLate(again.text, isKept ? lateActions(text) : []), station: again.station }, false);
  const needed = isKept ? actionsIn(again.text).filter(([action]) => !`${before}${text}`.includes(action)) : [];
  if (needed.length) notify(`The way to ${station} now needs ${unbracketed(needed.join(" "))}.`);
  if (!station || isKept) return;
  const lost = [`the Move to ${station}`, ...lateActions(text).map(unbracketed)].join(" and ");
  notify(`That rules out ${lost}. Undo brings it back.`);
}

onStale(() => {
  askWay();
  refill(byId("lines"), []);
});

onDraft(async () => {
  const question = mayPlay() ? JSON.stringify([gameVersion(state), draft.author, draft.before]) : "";
  showAuthors();
  if (question && question !== reach.question) {
    const answer = await askReach("reach", { author: draft.author, before: draft.before });
    if (!answer) return;
    const moves = answer.plays ?? [];
    reach = { question, moves: draft.before ? afterActions(moves) : moves, spellings: answer.spellings };
    if (!answer.ok && !draft.posting) showVerdict(answer);
  } else askReach();
  if (!question) reach = { question, moves: [] };
  showLights();
  showMoves();
  showLines();
  showSpellings();
  if (question && !draft.text && !stationsOf(reach.moves).length) stand("No Move is in reach. Try Hint, or an Action.");
});

onTap(goTo);
filter.oninput = showMoves;
