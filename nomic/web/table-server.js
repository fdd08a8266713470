// @ts-check
// Asking the server, and keeping up with the game.
import { byId, notify } from "./table-parts.js";

/** @typedef {{ ok: boolean, code: number, message?: string } & Record<string, any>} Answer */
/** @typedef {{ kind: string, number: number | null, title: string, card: string }} Step */
/** @typedef {{ aim: string, words: string, stations: string[], play: { text: string, label: string } | null }} Coach */
/**
 * @typedef {object} Player As strip.py gives them.
 * @property {string} name
 * @property {string} label
 * @property {string} sign
 * @property {string[]} sites
 * @property {string | null} may_play_from
 * @property {Record<string, string>} [pieces] The Station of each, by its name.
 * @property {number} [lv]
 * @property {Record<string, number>} [tokens]
 * @property {number | null} [turns_to_win]
 */
/**
 * @typedef {object} Lists
 * @property {Player[]} players
 * @property {string[]} authors
 * @property {string[]} awaited
 * @property {string} aim
 * @property {string[]} winners
 * @property {string[]} remarks
 * @property {number[]} buzzable
 * @property {Step[]} log
 * @property {Coach | null} coach
 */
/** @typedef {Lists & Record<string, any>} State As showing.py gives it. */

const EVERY = 2000;
const WHEN_HIDDEN = 15000;
const LONGEST = 30000;
const MOST_QUESTIONS = 2;
const HEADERS = { "Content-Type": "application/json", Prefer: "refusal=200" };
/** @type {((earlier: State | null) => unknown)[]} */
const listeners = [];
/** @type {State} There is none until the first poll is answered. */
export let state;

/**
 * The version of the game itself, which a remark or the passing of time does not change.
 * @param {State} of
 */
export const gameVersion = (of) => of.version.split("-")[0];

/**
 * Never throws. The answer has the HTTP `code`, which is 0 if the server was not reached, and is `ok` or has a `message`.
 * @type {(route: string, body?: object) => Promise<Answer>}
 */
export async function ask(route, body) {
  const posting = body && { method: "POST", body: JSON.stringify(body) };
  let code = 0;
  try {
    const response = await fetch(route, { headers: HEADERS, signal: AbortSignal.timeout(LONGEST), ...posting });
    code = response.ok ? 0 : response.status;
    const answer = await response.json();
    return { ...answer, ok: response.ok && !answer.message, code: response.status };
  } catch {
    return { ok: false, code, message: "The table could not be reached. Try again in a moment." };
  }
}

/** @param {Answer} answer */
export const isPassing = ({ code }) => code === 0 || code === 429 || code > 500;
/** @param {number} time */
export const pause = (time) => new Promise((resolve) => setTimeout(resolve, time));

let underWay = 0;
/** @type {(() => void)[]} */
const waiting = [];

function letQuestionsOn() {
  for (const goOn of waiting.splice(0)) goOn();
}

/**
 * The server limits what one seat may have under way. So questions take turns, and a tab that is out of sight asks none.
 * @type {(route: string, body: object | undefined, isWanted: () => boolean) => Promise<Answer | null>}
 */
async function askInTurn(route, body, isWanted) {
  while (isWanted() && (underWay >= MOST_QUESTIONS || document.hidden)) {
    await new Promise((resolve) => waiting.push(() => resolve(null)));
  }
  if (!isWanted()) return null;
  underWay++;
  const answer = await ask(route, body);
  underWay--;
  letQuestionsOn();
  return answer;
}

/**
 * One line of questions that change nothing. Each is repeated until the server can answer, and gives null once a later
 * one has been asked. Asking nothing drops the question in hand.
 * @returns {(route?: string | false, body?: object) => Promise<Answer | null>}
 */
export function questioner() {
  let asked = 0;
  return async (route, body) => {
    const mine = ++asked;
    for (let wait = 1000; route && mine === asked; wait = Math.min(wait * 2, 8000)) {
      const answer = await askInTurn(route, body, () => mine === asked);
      if (answer && !isPassing(answer)) return mine === asked ? answer : null;
      if (answer) await pause(wait);
    }
    return null;
  };
}

/**
 * Send something that lands only once, however often it is sent, until the server answers.
 * @param {string} route
 * @param {{ id: string }} body
 * @param {() => void} onDelay Called each time that no answer comes.
 */
export async function deliver(route, body, onDelay) {
  for (let wait = 1000; ; wait = Math.min(wait * 2, 8000)) {
    const answer = await ask(route, body);
    if (!isPassing(answer)) return answer;
    onDelay();
    await pause(wait);
  }
}

export const newId = () => [...crypto.getRandomValues(new Uint32Array(4))].map((part) => part.toString(36)).join("");

/**
 * Do something to the game, and show what came of it.
 * @type {(route: string, body: object) => Promise<boolean>}
 */
export async function act(route, body) {
  const answer = await ask(route, body);
  notify(answer.ok ? "" : answer.message);
  await poll();
  return answer.ok;
}

/**
 * `listener(earlier)` is called with the state before, whenever `state` is new.
 * @param {(earlier: State | null) => unknown} listener
 */
export const onChange = (listener) => listeners.push(listener);

let polled = 0;
let wait = EVERY;
let timer = 0;

export async function poll() {
  clearTimeout(timer);
  const mine = ++polled;
  const answer = await ask(state ? `state?since=${encodeURIComponent(state.version)}` : "state");
  if (mine !== polled) return;
  byId("offline").hidden = answer.ok || !isPassing(answer);
  if (answer.code === 403 || answer.code === 404)
    return notify("This link no longer works. Ask the Speaker for a new one.");
  wait = answer.code === 429 ? Math.min(wait * 2, LONGEST) : EVERY;
  timer = setTimeout(poll, document.hidden ? Math.max(wait, WHEN_HIDDEN) : wait);
  if (!answer.ok || answer.same) return;
  const earlier = state ?? null;
  state = /** @type {State & Answer} */ (answer);
  for (const listener of listeners) listener(earlier);
}

document.addEventListener("visibilitychange", () => {
  if (document.hidden) return;
  poll();
  letQuestionsOn();
});
