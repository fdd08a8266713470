// @ts-check
// Offering an Action, and choosing among its forms: on the map if they name places, or else from a list.
import { aimAt, hasMap } from "./table-board.js";
import { draft, mayPlay, onStale } from "./table-draft.js";
import { unbracketed } from "./table-notation.js";
import { button, byId, make, matches, notify, offer, refill, say } from "./table-parts.js";
import { explainer } from "./table-rules.js";
import { onChange, state } from "./table-server.js";
import { you } from "./table-strip.js";
import { raise } from "./table-tabs.js";
import { inWords, priceOf } from "./table-tokens.js";

/** @typedef {import("./table-tokens.js").Tokens} Tokens */
/** @typedef {{ text: string, added: string[], station: string | null, thing: string | null, about: string, cost: Tokens, gain: Tokens }} Filling */
/** @typedef {{ name: string, summary: string, rule: string, likely: boolean, needs_move: boolean, fillings: Filling[] }} Action */
/** @typedef {(filling: Filling) => unknown} Choose */

const MOST_LISTED = 60;
/** @type {{ name: string, text: string } | null} The Action whose place is being picked, and the draft that it is for. */
let picking = null;

/**
 * Offers for the items whose words are wanted, as far as a page can show them.
 * @template Item
 * @param {Item[]} items
 * @param {string} wanted
 * @param {(item: Item) => string} wordsOf
 * @param {(item: Item) => HTMLElement} offerOf
 */
export function filtered(items, wanted, wordsOf, offerOf) {
  const found = items.filter((item) => matches(wordsOf(item), wanted));
  const shown = found.slice(0, MOST_LISTED).map(offerOf);
  const more = found.length - shown.length;
  if (more) shown.push(make("p", "quiet", `And ${more} more: type to narrow them down.`));
  return found.length ? shown : [make("p", "quiet", "None.")];
}

/** @param {Filling} filling */
const labelOf = (filling) => unbracketed(filling.added.join(" "));

/** @type {(action: Action, fillings: Filling[], choose: Choose) => void} */
function chooseFromList(action, fillings, choose) {
  const filter = Object.assign(make("input"), {
    type: "search",
    placeholder: "Find a choice",
    ariaLabel: "Find a choice",
  });
  const list = make("div", "offers");
  const rule = button(`Rule ${action.rule}`, null, "rule");
  rule.dataset.rule = action.rule;
  /** @param {Filling} filling */
  const offerOf = (filling) =>
    offer(filling.thing ?? labelOf(filling), priceOf(filling), filling.about, () => {
      /** @type {HTMLDialogElement} */ (byId("popup")).close();
      choose(filling);
    });
  const show = () => refill(list, filtered(fillings, filter.value, labelOf, offerOf));
  filter.oninput = show;
  filter.hidden = fillings.length < 13;
  show();
  const balance = make("p", "balance", make("b", "", "You have: "), inWords(you()?.tokens ?? {}) || "no Tokens");
  explainer.open(action.name, make("p", "", action.summary, " ", rule), balance, filter, list);
}

function stopPicking() {
  if (!picking) return;
  picking = null;
  byId("picking").hidden = true;
  aimAt(null);
}

/** @type {(action: Action, choose: Choose) => void} */
function chooseOnMap(action, choose) {
  /** @type {Choose} */
  function pick(filling) {
    stopPicking();
    return choose(filling);
  }
  /** @param {string} station */
  function onTap(station) {
    const there = action.fillings.filter((filling) => filling.station === station);
    if (there.length === 1) pick(there[0]);
    else if (there.length) chooseFromList(action, there, pick);
    else say(byId("picking-words"), `${action.name}: not ${station}. Tap an orange ring.`);
  }
  picking = { name: action.name, text: draft.text };
  raise(false);
  byId("picking").hidden = false;
  say(byId("picking-words"), `${action.name}: tap an orange ring.`);
  say(byId("picking-about"), action.summary);
  byId("picking-list").onclick = () => chooseFromList(action, action.fillings, pick);
  byId("picking-list").focus();
  aimAt({ stations: action.fillings.flatMap((filling) => filling.station ?? []), onTap });
}

/**
 * @param {Action} action
 * @param {Choose} choose Called at once, or when one of several choices has been made.
 */
export function actionOffer(action, choose) {
  const { name, summary, fillings } = action;
  const prices = new Set(fillings.map((filling) => priceOf({ cost: filling.cost, gain: {} })));
  const price = prices.size > 1 ? "prices vary" : [...prices][0];
  if (hasMap && fillings.every((filling) => filling.station)) {
    return offer(`${name}…`, price, summary, () => chooseOnMap(action, choose));
  }
  if (fillings.length > 1) return offer(`${name}…`, price, summary, () => chooseFromList(action, fillings, choose));
  const [only] = fillings;
  const about = labelOf(only) === name ? summary : `${labelOf(only)}. ${only.about || summary}`;
  return offer(name, priceOf(only), about, () => choose(only));
}

onStale(() => {
  if (draft.posting || draft.text !== picking?.text) stopPicking();
});
// A remark or a vote leaves you to go on picking. After a Play, the rings may be in the wrong places.
onChange((earlier) => {
  if (!picking || (mayPlay() && earlier?.layer === state.layer)) return;
  notify(`The position has changed, so choose “${picking.name}” again.${draft.text ? " Your draft is kept." : ""}`);
  stopPicking();
});
byId("picking-cancel").onclick = stopPicking;
addEventListener("keydown", ({ key }) => key === "Escape" && stopPicking());
