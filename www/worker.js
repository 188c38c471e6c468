// Loads the library, on a thread pool where the browser allows one, and hands it the page's requests.

/**
 * @typedef {object} Library
 * @property {() => Promise<unknown>} default
 * @property {(threads: number) => Promise<void>} initThreadPool
 * @property {(channel: string) => void} reportFaultsTo
 * @property {(request: unknown, post: (response: unknown) => void) => void} serve
 */

const MOST_THREADS = 32;

/** @param {"threaded" | "single"} build */
async function load(build) {
  /** @type {Library} */
  const library = await import(`./${build}/indelscope_worker.js`);
  await library.default();
  return library;
}

const query = new URLSearchParams(location.search);

async function loadThreaded() {
  const library = await load("threaded");
  // The page passes its address's query on, so ?threads=N works there.
  const wanted = Math.trunc(Number(query.get("threads")));
  // A pool that fails to start can block this worker for good, so it is the page that keeps the time.
  postMessage("starting the pool");
  await library.initThreadPool(Math.min(wanted > 0 ? wanted : navigator.hardwareConcurrency, MOST_THREADS));
  return library;
}

const ready = (async () => {
  const threaded = crossOriginIsolated && !query.has("single");
  const library = await (threaded ? loadThreaded().catch(() => load("single")) : load("single"));
  library.reportFaultsTo(self.name);
  postMessage("ready");
  return library;
})();

addEventListener("message", async (event) => {
  /** @param {string} cause */
  const report = (cause) => new BroadcastChannel(self.name).postMessage(cause);
  // A fetch or an import that fails throws a TypeError. Memory that cannot be had is a RangeError.
  const library = await ready.catch((error) => report(error instanceof TypeError ? "unreachable" : String(error)));
  try {
    library?.serve(event.data, (response) => postMessage(response));
  } catch (error) {
    report(String(error));
  }
});
