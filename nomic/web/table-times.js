// @ts-check
// Times, in the reader's own zone.
import { localTime } from "./table-parts.js";

// The day that may follow in brackets is UTC's, which need not be the reader's.
const MOMENT = /(\d{4}-\d\d-\d\dT\d\d:\d\d(?::\d\d)?(?:Z|[+-]\d\d:\d\d))(?: \((?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)\))?/g;

/** @param {string} text */
export const inLocalTime = (text) => text.replace(MOMENT, (_, moment) => localTime(moment));

/**
 * Rewrite each time in an element, except in what a Player wrote.
 * @template {Element} E
 * @param {E} element
 */
export function localised(element) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    if (!node.parentElement?.closest(".play, .note")) node.nodeValue = inLocalTime(node.nodeValue ?? "");
  }
  return element;
}

/** @param {string} deadline */
export function timeLeft(deadline) {
  const minutes = Math.ceil((Date.parse(deadline) - Date.now()) / 60000);
  const hours = Math.floor(minutes / 60);
  if (minutes <= 0) return "Time is up";
  if (hours >= 24) return `${Math.floor(hours / 24)} d ${hours % 24} h left`;
  return hours ? `${hours} h ${minutes % 60} min left` : `${minutes} min left`;
}
