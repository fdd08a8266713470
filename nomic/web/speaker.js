// The pages work without this. It adds the buttons that copy a link, gives local times, and sends a form once for a double tap.
document.body.classList.add("live");
for (const button of document.querySelectorAll("[data-copy]")) {
  button.addEventListener("click", async () => {
    getSelection().selectAllChildren(button.parentElement.querySelector("code"));
    try {
      await navigator.clipboard.writeText(button.dataset.copy);
      button.textContent = "Copied";
    } catch {
      // Without TLS a browser has no clipboard to offer.
      button.textContent = document.execCommand("copy") ? "Copied" : "Selected";
    }
    setTimeout(() => (button.textContent = "Copy"), 2000);
  });
}

for (const time of document.querySelectorAll("time")) {
  time.textContent = new Date(time.dateTime).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
}

let sent = false;
addEventListener("submit", (event) => {
  if (sent) return event.preventDefault();
  sent = true;
  setTimeout(() => (sent = false), 3000);
});
addEventListener("pageshow", () => (sent = false));
