// @ts-check
// Taking the text of a Play apart at its Actions, which are in square brackets.

const ACTION = /\[[^[\]]*\]/g;
const AFTER_THE_MOVE = /(?:\s*\[[^[\]]*\])*\s*$/;
const BEFORE_THE_MOVE = /^(?:[^:[\]]*:)?(?:\s*\[[^[\]]*\])*/;

/** @param {string} text */
export const unsigned = (text) => text.replace(/^[^:[\]]*:\s*/, "");

/** @param {string} text */
export const moveIn = (text) => unsigned(text).replace(ACTION, "").trim();

/** @param {string} text */
export const actionsIn = (text) => [...text.matchAll(ACTION)];

/** @param {string} text */
export const unbracketed = (text) => text.replace(/\]\s*\[/g, ", ").replace(/[[\]]/g, "");

/** @param {string} text */
export function lateActions(text) {
  const tail = moveIn(text) ? (text.match(AFTER_THE_MOVE)?.[0] ?? "") : "";
  return actionsIn(tail).map(([action]) => action);
}

/** @type {(text: string, actions: string[]) => string} */
export const withEarly = (text, actions) => text.replace(BEFORE_THE_MOVE, (start) => `${start} ${actions.join(" ")} `).replace(/ +/g, " ").trim();

/** @type {(text: string, actions: string[]) => string} */
export const withLate = (text, actions) => [text, ...actions.filter((action) => !text.includes(action))].join(" ");

/** @type {(text: string, action: string, at: number) => string} */
export function without(text, action, at) {
  const rest = `${text.slice(0, at).trimEnd()} ${text.slice(at + action.length).trimStart()}`.trim();
  return unsigned(rest) ? rest : "";
}
