// @ts-check
// What is always in sight: each Player, whose Turn it is, and the time left.
import { byId, localTime, make, say } from "./table-parts.js";
import { onChange, state } from "./table-server.js";
import { inLocalTime, timeLeft } from "./table-times.js";
import { counters } from "./table-tokens.js";

/** @typedef {import("./table-server.js").Player} Player */

const FAR = 16;
const title = document.title;
const list = new Intl.ListFormat("en-GB");

export const you = () => state.players.find((player) => player.name === state.you);

/** @param {string} name */
export const labelOf = (name) => state.players.find((player) => player.name === name)?.label ?? name;

/** @param {string} markup The Player's Piece, as the server has drawn it. */
function sign(markup) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  made.setAttribute("viewBox", "-13 -13 26 26");
  return Object.assign(made, { ariaHidden: "true", innerHTML: markup });
}

/** @param {number} turns */
function nearness(turns) {
  const bar = Object.assign(make("progress"), { max: FAR, value: Math.max(1, FAR - turns), ariaHidden: "true" });
  const words = turns > 1 ? `wins in ~${turns}` : "may win next";
  const title = turns > 1 ? `About ${turns} Turns from a win` : "";
  return [Object.assign(make("span", "nearness quiet", turns ? words : "has won"), { title }), bar];
}

/** @param {Player} player */
function seat({ name, label, sign: markup, lv, tokens, turns_to_win }) {
  const heading = make("p", "", markup && sign(markup), make("b", "", label));
  if (name === state.you) heading.append(make("span", "quiet", "you"));
  if (lv !== undefined) heading.append(make("span", "lv", `LV ${lv}`));
  const near = typeof turns_to_win === "number" ? nearness(turns_to_win) : [];
  const made = make("li", "", heading, tokens && make("p", "", counters(tokens), ...near));
  made.ariaCurrent = String(state.awaited.includes(name) || state.authors.includes(name));
  return made;
}

function status() {
  if (state.over) return state.winners.length ? `Won by ${list.format(state.winners.map(labelOf))}.` : state.status;
  if (state.authors.length) return "Your Turn";
  if (state.buzzed) return inLocalTime(state.status);
  if (state.awaited.length) return `Waiting for ${list.format(state.awaited.map(labelOf))}.`;
  const from = you()?.may_play_from;
  return from ? `You may play from ${localTime(from)}.` : inLocalTime(state.status);
}

/** A game with no order of play has no time limit on a Turn. */
function showClock() {
  const deadline = state?.ordered && !state.over ? state.deadline : null;
  say(byId("deadline"), deadline && timeLeft(deadline));
  byId("deadline").title = deadline ? `Until ${localTime(deadline)}` : "";
}

onChange(() => {
  const yours = state.authors.length > 0;
  document.body.classList.toggle("yours", yours);
  document.title = yours ? `Your Turn · ${title}` : title;
  say(byId("status"), status());
  const yoursFirst = [...state.players].sort((one, other) => Number(other === you()) - Number(one === you()));
  byId("strip").replaceChildren(...yoursFirst.map(seat));
  showClock();
});
setInterval(showClock, 15000);
