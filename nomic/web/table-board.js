// @ts-check
// The map. It shows a Turn that is being looked at or has just arrived, or else the draft, or else the game.
import { draft, mayPlay } from "./table-draft.js";
import { glide } from "./table-glide.js";
import { byId } from "./table-parts.js";
import { onChange, pause, questioner, state } from "./table-server.js";
import { you } from "./table-strip.js";

/** @typedef {{ bright: string[], faint: string[] }} Lights */
/** @typedef {{ stations: string[], onTap: (name: string) => void }} Targets */

// When a first Move may go anywhere, there is no one place to look.
const MOST_HELD = 60;
const WATCHING = 2000;
const MOST_WATCHED = 8;
const askTurn = questioner();
const map = document.getElementById("map") ? startMap() : null;
const calm = matchMedia("(prefers-reduced-motion: reduce)");
/** @type {Record<"past" | "watched" | "draft" | "now", string | null>} */
const layers = { past: null, watched: null, draft: null, now: null };
/** @type {string | null} */
let shown = null;
/** @type {Lights} */
let inReach = { bright: [], faint: [] };
/** @type {Targets | null} */
let targets = null;
// The place that was last tapped for an Action.
let picked = "";
/** @type {number[] | null} The Turns that are being watched, one after another. */
let watching = null;

export const hasMap = Boolean(map);

function relight() {
  if (layers.past) map?.light([]);
  else if (targets) map?.light(targets.stations);
  else map?.light(inReach.bright, inReach.faint);
}

function stopWatching() {
  watching = null;
  if (layers.watched) showLayer("watched", null);
}

/** Where the Piece is that you are to play, which may be the Drone or one of several. */
function yourSites() {
  if (!mayPlay() || draft.author === state.you) return you()?.sites ?? [];
  return state.players.flatMap((player) => player.pieces?.[draft.author ?? ""] ?? []);
}

/** Look at whatever matters most to you now: the place that you chose, or else your Piece. */
function comeBack() {
  if (!map || layers.past || watching || !state) return;
  const sites = yourSites();
  const drafted = layers.draft ? [draft.station ?? [], map.changed()].flat() : [];
  const here = [...drafted, ...sites].slice(0, 1);
  /** @param {string[]} places */
  const mayHold = (places) => here.length || (places.length && places.length <= MOST_HELD);
  if (targets) {
    if (mayHold(targets.stations)) map.hold(here, targets.stations, 1);
  } else if (layers.draft) {
    map.hold(picked && draft.text.includes(picked) ? [picked] : here, [...here, ...drafted]);
  } else if (mayHold(inReach.bright)) {
    map.hold(here, [...sites, ...inReach.bright]);
  } else if (!draft.text && map.changed().length) {
    map.seek(true);
  }
}

/**
 * @param {keyof typeof layers} name
 * @param {string | null} layer
 */
export function showLayer(name, layer) {
  const isChosen = name === "past" || name === "draft";
  if (isChosen && layer && layer !== layers[name]) stopWatching();
  layers[name] = layer;
  const wanted = layers.past ?? layers.watched ?? layers.draft ?? layers.now;
  const isNew = wanted !== shown;
  if (wanted && isNew) map?.swap(wanted, Boolean(layers.past));
  shown = wanted;
  document.body.classList.toggle("past", Boolean(layers.past));
  relight();
  if (isNew && isChosen) comeBack();
}

/** @param {Lights} lights */
export function light(lights) {
  const isNew = String(lights.bright) !== String(inReach.bright);
  inReach = lights;
  relight();
  if (isNew && !layers.draft) comeBack();
}

/** @param {Targets | null} wanted The Stations that an Action may name, which take the place of the Moves. */
export function aimAt(wanted) {
  targets = wanted;
  document.body.classList.toggle("picking", Boolean(wanted));
  stopWatching();
  relight();
  comeBack();
}

/** @param {(name: string) => void} listener */
export function onTap(listener) {
  map?.onTap((name) => {
    if (layers.past) return;
    picked = targets ? name : "";
    (targets?.onTap ?? listener)(name);
  });
}

/**
 * Go and see each of these Turns in order, after any that are still to be seen, and then come back.
 * @param {number[]} turns
 */
async function watch(turns) {
  if (watching) return void watching.push(...turns);
  if (!turns.length) return;
  watching = turns;
  // The board stays as it was until the first of them has been fetched.
  layers.watched = shown;
  for (const turn of turns) {
    const layer = turn === state.turn ? state.layer : (await askTurn(`turn/${turn}`))?.layer;
    if (watching !== turns) return;
    if (!layer) continue;
    showLayer("watched", layer);
    map?.seek(true);
    glide(byId("map"));
    await pause(WATCHING);
    if (watching !== turns) return;
  }
  stopWatching();
  comeBack();
}

/**
 * The Turns that have come since an earlier state, but for your own Play, which you saw as you drafted it.
 * @param {import("./table-server.js").State} earlier
 */
function unseen(earlier) {
  const first = Math.max(earlier.turn + (draft.posting ? 2 : 1), state.turn - MOST_WATCHED + 1);
  const last = state.last_player === state.you ? state.turn - 1 : state.turn;
  return Array.from({ length: Math.max(0, last - first + 1) }, (_, step) => first + step);
}

onChange((earlier) => {
  // A record that could not be read when the page was made has now been mended.
  if (earlier && state.layer && !map) return location.reload();
  if (!map) return;
  byId("key").lastElementChild?.replaceChildren(document.createRange().createContextualFragment(state.key));
  const isBusy = layers.past || targets || (layers.draft && !draft.posting);
  if (earlier && state.turn < earlier.turn) stopWatching();
  else if (earlier && !isBusy && !calm.matches && !document.hidden) watch(unseen(earlier));
  showLayer("now", state.layer);
  if (earlier?.turn !== state.turn) comeBack();
});

if (map) {
  byId("window").addEventListener("pointerdown", stopWatching);
  new ResizeObserver(comeBack).observe(byId("window"));
  byId("way-back").onclick = () => {
    Object.assign(byId("follow"), { checked: true }).dispatchEvent(new Event("change"));
    stopWatching();
    comeBack();
  };
}
