// Adds the two response headers that threads need, which most static hosts do not send, and falls back on the copy
// that offline.js keeps when the host fails. It touches only indelscope's own files, and leaves when another
// application has taken their place, as happens on localhost.

const scope = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const HOME = new URL(".", location.href);
const PAGE = /^(index\.html)?$/;
const OWN_FILES =
  /^(indelscope-page[\w.]*|(boot|offline|worker)\.js|style\.css|icon\.svg|(single|threaded|snippets)\/.*)$/;
const MARK = /<meta name="?application-name"? content="?indelscope"?/;
const CACHES = `indelscope ${HOME.pathname} `;
// A host that has not answered by then is given up for a while, so that each file need not wait as long.
const PATIENCE_MS = 4_000;
const PAUSE_MS = 30_000;
let pausedUntil = 0;

/**
 * @param {string} address
 * @param {RegExp} pattern Of the path within our folder.
 */
function matches(address, pattern) {
  const path = address.split(/[?#]/)[0];
  return path.startsWith(HOME.href) && pattern.test(path.slice(HOME.href.length));
}

/** @param {Response} response */
function isolated(response) {
  // A redirect is opaque, and the request that follows it comes here again.
  if (response.status === 0) return response;
  const headers = new Headers(response.headers);
  headers.set("Cross-Origin-Opener-Policy", "same-origin");
  headers.set("Cross-Origin-Embedder-Policy", "require-corp");
  // A worker takes its policy from its own response, not from the page's meta tag.
  headers.append("Content-Security-Policy", "connect-src 'self'");
  return new Response(response.body, { status: response.status, statusText: response.statusText, headers });
}

async function ownCaches() {
  return (await caches.keys()).filter((name) => name.startsWith(CACHES));
}

/** @param {Request} request */
async function kept(request) {
  const address = matches(request.url, PAGE) ? HOME.href : request.url;
  for (const cacheName of await ownCaches()) {
    const copy = await caches.match(address, { cacheName, ignoreSearch: true, ignoreVary: true });
    if (copy) return copy;
  }
}

/**
 * From the host, or from the copy if the host is down, fails or hangs.
 * @param {Request} request
 */
async function fetchOrRecall(request) {
  const copy = await kept(request).catch(() => undefined);
  // A visit always asks the host again.
  if (copy && Date.now() < pausedUntil && request.mode !== "navigate") return copy;
  // The files keep their names between releases, so the host is always asked whether they have changed.
  const fetched = fetch(request, { cache: "no-cache" });
  if (!copy) return fetched;
  /** @type {Promise<undefined>} */
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
  const response = await Promise.race([fetched.catch(() => undefined), late]);
  const isUp = response !== undefined && response.status < 500;
  pausedUntil = isUp ? 0 : Date.now() + PAUSE_MS;
  return isUp ? response : copy;
}

/**
 * Whether this answer for our page's address shows that the page is gone.
 * @param {Response} response
 */
async function isForeign(response) {
  return response.status !== 0 && response.status < 500 && !MARK.test(await response.clone().text());
}

async function leave() {
  await scope.registration.unregister();
  await Promise.all((await ownCaches()).map((name) => caches.delete(name)));
}

/** @param {Request} request */
async function visit(request) {
  const response = await fetchOrRecall(request);
  if (!(await isForeign(response))) return isolated(response);
  await leave();
  // So that the newcomer's page is fetched, and then runs, without us.
  return Response.redirect(request.url, 307);
}

async function leaveIfGone() {
  if (await isForeign(await fetch(HOME, { cache: "no-cache" }))) await leave();
}

scope.addEventListener("install", () => scope.skipWaiting());
scope.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.mode === "navigate") {
    if (matches(request.url, PAGE) && request.method === "GET") event.respondWith(visit(request));
    else event.waitUntil(leaveIfGone().catch(() => {}));
    return;
  }
  // Another page may have files of the same names. A thread that starts from a blob has no referrer.
  const isForUs = !request.referrer || matches(request.referrer, PAGE) || matches(request.referrer, OWN_FILES);
  if (isForUs && request.method === "GET" && matches(request.url, OWN_FILES)) {
    event.respondWith(fetchOrRecall(request).then(isolated));
  }
});
