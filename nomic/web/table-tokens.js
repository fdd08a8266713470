// @ts-check
// Tokens, as coloured counters and in words.
import { make } from "./table-parts.js";

/** @typedef {Record<string, number>} Tokens How many there are of each code. */

/** @type {Record<string, string>} */
const NAMES = { Go: "Gold", Si: "Silver", Br: "Bronze", Bk: "Black", Re: "Red", Bu: "Blue", Gr: "Green" };

/** @param {Tokens} tokens */
const held = (tokens) => Object.keys(NAMES).filter((code) => tokens[code]);

/** @param {Tokens} tokens */
export const inWords = (tokens) =>
  held(tokens)
    .map((code) => `${tokens[code]} ${NAMES[code]}`)
    .join(", ");

/** @param {{ cost: Tokens, gain: Tokens }} priced */
export function priceOf({ cost, gain }) {
  const price = inWords(cost) ? `costs ${inWords(cost)}` : "free";
  return inWords(gain) ? `${price}; gains ${inWords(gain)}` : price;
}

/**
 * Gold is shown even when there is none, because it wins the game.
 * @param {Tokens} tokens
 */
export function counters(tokens) {
  const made = make("span", "counters");
  for (const code of new Set(["Go", ...held(tokens)])) {
    const counter = make("span", `counter ${code}`, String(tokens[code] ?? 0));
    counter.title = NAMES[code];
    made.append(counter);
  }
  return Object.assign(made, { role: "img", ariaLabel: inWords(tokens) || "No Tokens" });
}
