// @ts-check
// The pages work without this. It adds the buttons that copy a link, gives local times, sends a form once for a double
// tap, checks a proposal as it is typed, and keeps the pages up to date.
const EVERY = 2000;
const MOMENT = /\d{4}-\d\d-\d\dT\d\d:\d\d(:\d\d)?Z/g;
const FIELDS = "input:not([type=hidden]), textarea, select";
const main = /** @type {HTMLElement} */ (document.querySelector("main"));
/** @type {WeakSet<Element>} */
const typedIn = new WeakSet();

/** @param {HTMLElement} button */
async function copy(button) {
  const code = button.parentElement?.querySelector("code");
  if (code) getSelection()?.selectAllChildren(code);
  try {
    await navigator.clipboard.writeText(button.dataset.copy ?? "");
    button.textContent = "Copied";
  } catch {
    // Without TLS a browser has no clipboard to offer.
    button.textContent = document.execCommand("copy") ? "Copied" : "Selected";
  }
  setTimeout(() => button.replaceChildren("Copy"), 2000);
}

/** @param {string} moment */
const local = (moment) => new Date(moment).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

// A record's own words keep their times as they were written.
function showLocalTimes() {
  for (const time of main.querySelectorAll("time")) time.textContent = local(time.dateTime);
  const texts = document.createTreeWalker(main, NodeFilter.SHOW_TEXT);
  for (let text = texts.nextNode(); text; text = texts.nextNode()) {
    const words = text.nodeValue ?? "";
    if (words.match(MOMENT) && !text.parentElement?.closest(".play, .note, code, textarea")) {
      text.nodeValue = words.replace(MOMENT, local);
    }
  }
}

/** @param {Element} panel */
const nameOf = (panel) => panel.id || panel.querySelector("h2")?.textContent;

/** @param {Element} panel */
function isBeingFilledIn(panel) {
  const isRefused = Boolean(panel.querySelector("[role=alert]"));
  const fields = [...panel.querySelectorAll(FIELDS)];
  return fields.some((field) => isRefused || typedIn.has(field) || field === document.activeElement);
}

/**
 * The new panel takes over the old one's refusal, whatever was unfolded, and the keyboard's place.
 * @param {Element} old
 * @param {Element} fresh
 */
function replacePanel(old, fresh) {
  const focused = old.contains(document.activeElement) ? document.activeElement?.textContent : null;
  const unfolded = [...old.querySelectorAll("details[open] > summary")].map((each) => each.textContent);
  for (const details of fresh.querySelectorAll("details")) {
    details.open = unfolded.includes(details.querySelector("summary")?.textContent ?? "");
  }
  fresh.querySelector("h2")?.after(...old.querySelectorAll("[role=alert]"));
  old.replaceWith(fresh);
  const controls = /** @type {NodeListOf<HTMLElement>} */ (fresh.querySelectorAll("a, button, summary"));
  [...controls].find((each) => each.textContent === focused)?.focus({ preventScroll: true });
}

/** @param {HTMLElement} page The `main` of this page as it is now. */
function showAfresh(page) {
  const version = page.querySelector("[name=version]")?.getAttribute("value") ?? "";
  const olds = [...main.querySelectorAll(":scope > .panel")];
  let last = main.querySelector(":scope > .done");
  for (const fresh of page.querySelectorAll(":scope > .panel")) {
    const place = olds.findIndex((each) => nameOf(each) === nameOf(fresh));
    const [old] = place < 0 ? [] : olds.splice(place, 1);
    if (old && isBeingFilledIn(old)) {
      last = old;
      continue;
    }
    if (old) replacePanel(old, fresh);
    else if (last) last.after(fresh);
    else main.prepend(fresh);
    last = fresh;
  }
  for (const gone of olds.filter((each) => !isBeingFilledIn(each))) gone.remove();
  for (const field of main.querySelectorAll("[name=version]")) field.setAttribute("value", version);
  main.dataset.version = page.dataset.version;
  showLocalTimes();
}

// The server answers 204 while nothing has changed.
async function keepUp() {
  try {
    if (document.hidden) return;
    const response = await fetch(`${main.dataset.source}?since=${main.dataset.version}`, {
      signal: AbortSignal.timeout(30000),
    });
    if (response.status !== 200) return;
    const page = new DOMParser().parseFromString(await response.text(), "text/html").querySelector("main");
    if (page) showAfresh(page);
  } catch {
    // The server is out of reach, and is asked again in a moment.
  } finally {
    setTimeout(keepUp, EVERY);
  }
}

let checkTimer = 0;

/** Show what the referee makes of the proposal in a member's form, unless the form has changed meanwhile. */
async function sayBack() {
  const place = document.getElementById("said-back");
  const form = place?.closest("form");
  const change = form?.querySelector("textarea");
  if (!place || !form || !change) return;
  if (!change.value.trim()) return place.replaceChildren();
  // An example is kept as if it had been typed.
  typedIn.add(change);
  const [body, asked] = [new FormData(form), checkTimer];
  if (!String(body.get("title")).trim()) body.set("title", "Untitled");
  const response = await fetch(place.dataset.source ?? "", { method: "POST", body }).catch(() => null);
  const markup = response?.ok ? await response.text() : "";
  if (asked === checkTimer) place.innerHTML = markup;
}

addEventListener("input", ({ target }) => {
  if (!(target instanceof Element && target.closest("#propose"))) return;
  document.querySelector("#propose > [role=alert]")?.remove();
  clearTimeout(checkTimer);
  checkTimer = setTimeout(sayBack, 400);
});

let isSent = false;
function allowSending() {
  isSent = false;
}

addEventListener("submit", (event) => {
  if (isSent) return event.preventDefault();
  isSent = true;
  setTimeout(allowSending, 3000);
});
addEventListener("pageshow", allowSending);
addEventListener("input", ({ target }) => target instanceof Element && typedIn.add(target));
addEventListener("click", ({ target }) => target instanceof HTMLElement && target.dataset.copy && copy(target));
document.body.classList.add("live");
showLocalTimes();
if (!document.querySelector("#propose > [role=alert]")) sayBack();
if (main.dataset.source) setTimeout(keepUp, EVERY);
