// @ts-check
// The map. It shows an earlier Turn if one is being looked at, or else the draft, or else the game as it stands.
import { glide } from "./table-glide.js";
import { byId } from "./table-parts.js";
import { onChange, state } from "./table-server.js";
import { you } from "./table-strip.js";

/** @typedef {{ bright: string[], faint: string[] }} Lights */
/** @typedef {{ stations: string[], onTap: (name: string) => void }} Targets */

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

/** Look at whatever matters most to you now. */
export function comeBack() {
  if (layers.past || watching || !state) return;
  const sites = you()?.sites ?? [];
  if (targets) map?.hold([], targets.stations);
  else if (layers.draft) map?.seek(true);
  else if (sites.length || inReach.bright.length) map?.hold(sites.slice(0, 1), [...sites, ...inReach.bright]);
  else if (state.turn > state.first) map?.seek(true);
}

/**
 * @param {keyof layers} name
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
    if (!layers.past) (targets?.onTap ?? listener)(name);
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
