// The map. It shows an earlier Turn if one is being looked at, or else the draft, or else the game as it stands.
import { byId } from "./table-parts.js";

const map = byId("map") && startMap();
const layers = { past: null, draft: null, now: null };
let shown = null;
let inReach = [];

export function showLayer(name, layer, seeking = true) {
  layers[name] = layer;
  const wanted = layers.past ?? layers.draft ?? layers.now;
  if (wanted && wanted !== shown) map?.swap(wanted, seeking);
  shown = wanted;
  document.body.classList.toggle("past", Boolean(layers.past));
  light(inReach);
}

export function light(names) {
  inReach = names;
  map?.light(layers.past ? [] : names);
}

export function showKey(markup) {
  if (map && markup) byId("key").querySelector("div").innerHTML = markup;
}

export const onTap = (listener) => map?.onTap((name) => layers.past || listener(name));
export const fitLit = () => layers.past || map?.fitLit();
export const places = map?.names ?? [];
export const hasMap = Boolean(map);
