// Starts the page, after one reload through the service worker if that is what it takes to have threads.

import { keepRelease } from "./offline.js";

const RETRY_AFTER_MS = 10_000;
const PATIENCE_MS = 4_000;
const COPY_AFTER_MS = 2_000;

/** Whether a reload would now bring the headers that threads need. */
async function reloadWouldIsolate() {
  if (crossOriginIsolated || navigator.serviceWorker.controller) return false;
  // A time stamp, because a flag would stay set through a hard reload, which bypasses the service worker.
  if (Date.now() - Number(sessionStorage.getItem("reloaded")) < RETRY_AFTER_MS) return false;
  const active = navigator.serviceWorker.register("service-worker.js").then(() => navigator.serviceWorker.ready);
  const inTime = await Promise.race([active, new Promise((resolve) => setTimeout(resolve, PATIENCE_MS))]);
  sessionStorage.setItem("reloaded", String(Date.now()));
  return Boolean(inTime);
}

// Where service workers or storage are blocked, the page runs on one thread.
if (await reloadWouldIsolate().catch(() => false)) {
  // After a plain reload Chromium brings this unstarted page back from its cache at the next one. So it is replaced,
  // from another address, since a move to the same one would load nothing.
  const address = location.href;
  history.replaceState(null, "", `${location.search || "?"}&starting${location.hash}`);
  location.replace(address);
} else {
  try {
    await (await import(new URL("indelscope-page.js", import.meta.url).href)).default();
  } catch (error) {
    const advice =
      error instanceof TypeError ? "Check the connection, and reload." : "It needs a browser from 2023 or later.";
    document.body.textContent = `indelscope could not start. ${advice} (${error})`;
  }
  // Later, so that it does not slow the first run. Without a network the last copy stays; without storage there is none.
  setTimeout(() => keepRelease().catch(() => {}), COPY_AFTER_MS);
}
