// The lists that a Play is built from: Moves, Actions, and each Action's choices.
import { button, byId, make, matches, offer, refill } from "./table-parts.js";
import { explainer } from "./table-rules.js";

const MOST_LISTED = 60;

export const unsigned = (text) => text.replace(/^[^:[\]]*:\s*/, "");
export const priceOf = ({ cost, gain }) => [cost && `costs ${cost}`, gain && `gains ${gain}`].filter(Boolean).join(", ");

// Offers for the items whose words are wanted, as far as a page can show them.
export function filtered(items, wanted, wordsOf, offerOf) {
  const found = items.filter((item) => matches(wordsOf(item), wanted));
  const more = found.length - MOST_LISTED;
  const last = more > 0 ? `And ${more} more: type to narrow them down.` : found.length ? "" : "None.";
  return [...found.slice(0, MOST_LISTED).map(offerOf), last && make("p", "quiet", last)];
}

function chooseFilling(action, choose) {
  const filter = Object.assign(make("input"), { type: "search", placeholder: "Find a choice", ariaLabel: "Find a choice" });
  const list = make("div", "offers");
  const rule = button(`Rule ${action.rule}`, null, "rule");
  rule.dataset.rule = action.rule;
  const offerOf = (filling) =>
    offer(filling.label, priceOf(filling), "", () => {
      byId("popup").close();
      choose(filling);
    });
  filter.oninput = () => refill(list, filtered(action.fillings, filter.value, (filling) => filling.label, offerOf));
  filter.oninput();
  filter.hidden = action.fillings.length < 9;
  explainer.open(action.phrase, make("p", "", action.summary, " ", rule), filter, list);
}

// `choose(filling)` is called at once, or when one of several choices has been made.
export function actionOffer(action, choose) {
  const [first, ...others] = action.fillings;
  if (!others.length) return offer(first.label, priceOf(first), action.summary, () => choose(first));
  return offer(`${action.phrase}…`, priceOf(action), action.summary, () => chooseFilling(action, choose));
}
