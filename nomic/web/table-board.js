// @ts-check
// The map. It shows an earlier Turn if one is being looked at, or else the draft, or else the game as it stands.
import { draft } from "./table-draft.js";
import { glide } from "./table-glide.js";
import { byId } from "./table-parts.js";
import { onChange, state } from "./table-server.js";
import { you } from "./table-strip.js";

/** @typedef {{ bright: string[], faint: string[] }} Lights */
/** @typedef {{ stations: string[], onTap: (name: string) => void }} Targets */

// When a first Move may go anywhere, there is no one place to look.
const MOST_HELD = 60;
const WATCHING = 2400;
const map = document.getElementById("map") ? startMap() : null;
const calm = matchMedia("(prefers-reduced-motion: reduce)");
/** @type {Record<"past" | "draft" | "now", string | null>} */
const layers = { past: null, draft: null, now: null };
/** @type {string | null} */
let shown = null;
/** @type {Lights} */
let inReach = { bright: [], faint: [] };
/** @type {Targets | null} */
let targets = null;
// The place that was last tapped for an Action.
let picked = "";
// While another Player's Play is being watched, this is the timer that ends it.
let watching = 0;

export const hasMap = Boolean(map);

function relight() {
  if (layers.past) map?.light([]);
  else if (targets) map?.light(targets.stations);
  else map?.light(inReach.bright, inReach.faint);
}

function stopWatching() {
  clearTimeout(watching);
  watching = 0;
}

/** Look at whatever matters most to you now: the place that you chose, or else your Piece. */
function comeBack() {
  if (!map || layers.past || watching || !state) return;
  const sites = you()?.sites ?? [];
  const drafted = layers.draft ? map.changed() : [];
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
  layers[name] = layer;
  const wanted = layers.past ?? layers.draft ?? layers.now;
  const isNew = wanted !== shown;
  if (wanted && isNew) map?.swap(wanted, Boolean(layers.past));
  shown = wanted;
  document.body.classList.toggle("past", Boolean(layers.past));
  relight();
  if (!isNew || name === "now") return;
  if (layer) stopWatching();
  comeBack();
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

/** Go and see the Play that has just been made, and then come back. */
function watchPlay() {
  stopWatching();
  map?.seek(true);
  glide(byId("map"));
  watching = setTimeout(() => {
    stopWatching();
    comeBack();
  }, WATCHING);
}

onChange((earlier) => {
  // A record that could not be read when the page was made has now been mended.
  if (earlier && state.layer && !map) return location.reload();
  if (!map) return;
  byId("key").lastElementChild?.replaceChildren(document.createRange().createContextualFragment(state.key));
  showLayer("now", state.layer);
  if (earlier?.turn === state.turn) return;
  const isAnothers = earlier && state.turn > earlier.turn && state.last_player !== state.you;
  if (isAnothers && !calm.matches && shown === layers.now) watchPlay();
  else comeBack();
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
