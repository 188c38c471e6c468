// Serves the built page as a plain static host would, and drives it in the browser that BROWSER names.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import puppeteer from "puppeteer-core";
import serve from "serve-handler";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const examples = `${root}www/examples`;
const PATIENCE_MS = 60_000;
export const isChrome = process.env.BROWSER === "chrome";

/**
 * No special headers, and under a sub-path. `refuses` makes some files go missing, and `edits` changes scripts.
 * The page keeps no offline copy unless `offline` is set.
 */
export async function host(refuses = () => false, edits = {}, offline = false) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(`${request.method} ${request.url}`);
    if (!request.url.startsWith("/lab/") || refuses(request.url) || (!offline && request.url.endsWith("release.txt")))
      return response.writeHead(404).end();
    request.url = request.url.slice("/lab".length).split("?")[0];
    if (edits[request.url]) {
      const script = edits[request.url](readFileSync(`${root}dist${request.url}`, "utf8"));
      return response.writeHead(200, { "Content-Type": "text/javascript" }).end(script);
    }
    return serve(request, response, { public: `${root}dist` });
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  server.unref();
  return { url: `http://127.0.0.1:${server.address().port}/lab/`, requests, server };
}

export function launch() {
  const names = isChrome ? "command -v chromium || command -v google-chrome" : "command -v firefox";
  const executablePath = execFileSync("sh", ["-c", names], { encoding: "utf8" }).trim();
  const chromeFlags = ["--disable-gpu", "--disable-quic", "--disable-component-update"];
  if (process.getuid?.() === 0) chromeFlags.push("--no-sandbox");
  const args = isChrome ? chromeFlags : [];
  return puppeteer.launch({
    browser: isChrome ? "chrome" : "firefox",
    executablePath,
    args,
    timeout: 2 * PATIENCE_MS,
    protocolTimeout: 900_000,
  });
}

/** Fails where `promise` would hang. */
function bounded(promise, milliseconds, what) {
  const late = setTimeout(milliseconds, null, { ref: false }).then(() => assert.fail(`${what} took too long`));
  return Promise.race([promise, late]);
}

/** Returns once the page has started, with threads unless `isolated` is false. */
export async function open(page, url, isolated = true) {
  page.setDefaultTimeout(PATIENCE_MS);
  await page.setViewport({ width: 1200, height: 900 });
  await page.goto(url, { waitUntil: [] }).catch(() => {});
  const hasStarted = async (isolated) => {
    if (!document.querySelector("main")) return false;
    if (crossOriginIsolated || !isolated) return true;
    // On a busy machine the page may have given up waiting for its service worker.
    await navigator.serviceWorker.ready;
    location.reload();
  };
  // The first visit reloads once. Any call that is under way then fails or is lost, and so may be the next few.
  const deadline = Date.now() + PATIENCE_MS;
  while (!(await bounded(page.evaluate(hasStarted, isolated), 5_000, "the page").catch(() => false))) {
    assert.ok(Date.now() < deadline, `${url} did not start`);
    await setTimeout(100);
  }
  return page;
}

/** Waits until the page has caught up: Yew spreads a large render over several tasks, and paints canvases last. */
export function settled(page) {
  const isPainted = async () => {
    await new Promise((resolve) => requestIdleCallback(resolve, { timeout: 500 }));
    return [...document.querySelectorAll("canvas:not([width])")].every((canvas) => !canvas.checkVisibility());
  };
  return page.waitForFunction(isPainted, { polling: 50 });
}

export async function text(page, selector) {
  return (await page.waitForSelector(selector)).evaluate((element) => element.textContent);
}

export async function upload(page, selector, ...paths) {
  await (await page.$(selector)).uploadFile(...paths);
}

export async function click(page, selector) {
  await page.waitForSelector(`${selector}:enabled`);
  await settled(page);
  await page.click(`${selector}:enabled`);
  await settled(page);
}

/** Opens a part of a result that is one click away. */
export async function unfold(page, name) {
  await page.waitForSelector(`#fold-${name}`);
  await settled(page);
  await page.click(`#fold-${name} > summary`);
  await page.waitForSelector(`#fold-${name} > div`);
  await settled(page);
}

/** Waits until an element's text matches. */
export function says(page, selector, pattern) {
  const matches = (selector, source) => new RegExp(source).test(document.querySelector(selector)?.textContent ?? "");
  return page.waitForFunction(matches, { polling: 50 }, selector, pattern.source);
}

export const valueIn = (page, selector) => page.$eval(selector, (input) => input.value);

/** Replaces a box's text by the keyboard, and leaves the focus there. */
export async function retype(page, selector, keys) {
  await settled(page);
  await page.click(selector);
  await page.$eval(selector, (input) => input.select());
  await page.keyboard.type(keys);
}

/** Drops files on an element. Chromium takes them from the disk by its own drag and drop. */
export async function drop(page, selector, ...paths) {
  const element = await page.waitForSelector(selector);
  if (isChrome) {
    await element.scrollIntoView();
    const data = { items: [], files: paths, dragOperationsMask: 1 };
    const [session, { x, y }] = await Promise.all([page.createCDPSession(), element.clickablePoint()]);
    for (const type of ["dragEnter", "dragOver", "drop"])
      await session.send("Input.dispatchDragEvent", { type, x, y, data });
    return;
  }
  const files = paths.map((path) => [path.split("/").at(-1), readFileSync(path).toString("base64")]);
  await element.evaluate((target, files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, bytes] of files) dataTransfer.items.add(new File([Uint8Array.fromBase64(bytes)], name));
    target.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, files);
}

export const isInView = (page, selector) =>
  page.$eval(selector, (element) => {
    const { top, bottom } = element.getBoundingClientRect();
    return bottom > 0 && top < innerHeight;
  });

/** The bytes that a button would save. */
export async function download(page, selector) {
  await page.evaluate(() => {
    const create = URL.createObjectURL;
    window.saved = new Promise((resolve) => {
      URL.createObjectURL = (blob) => {
        resolve(blob);
        return create(blob);
      };
    });
    HTMLAnchorElement.prototype.click = () => {};
  });
  await click(page, selector);
  const encoded = await bounded(
    page.evaluate(async () => new Uint8Array(await (await window.saved).arrayBuffer()).toBase64()),
    PATIENCE_MS,
    selector,
  );
  return Buffer.from(encoded, "base64");
}

// The tests use the build that `cargo test` leaves, and the benchmark a release.
const program = `${root}target/${process.env.PROFILE ?? "debug"}/indelscope`;

/** The command's standard output. */
export function indelscope(folder, ...words) {
  return execFileSync(program, words, { cwd: folder, encoding: "utf8", maxBuffer: 1 << 28 });
}

/** Moves a slider, or fills a box, as a user's input would. */
export function set(page, selector, value) {
  return page.$eval(
    selector,
    (input, value) => {
      input.value = value;
      for (const kind of ["input", "change"]) input.dispatchEvent(new Event(kind, { bubbles: true }));
    },
    value,
  );
}

export async function picture(page, figure) {
  await settled(page);
  return page.$eval(`${figure} canvas`, (canvas) => canvas.toDataURL());
}

/** The serious and critical findings of axe-core. */
async function barriers(page) {
  await page.evaluate(readFileSync(`${root}node_modules/axe-core/axe.min.js`, "utf8"));
  const { violations } = await page.evaluate(() => axe.run({ resultTypes: ["violations"] }));
  const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
  return serious.map(({ id, nodes }) => `${id}: ${nodes.map((node) => node.target).join(", ")}`);
}

/** Checks that axe-core finds nothing serious and that nothing overflows a phone's width. */
export async function assertUsable(page) {
  await settled(page);
  assert.deepEqual(await barriers(page), []);
  await page.setViewport({ width: 320, height: 740 });
  if (isChrome) await page.emulateMediaFeatures([{ name: "prefers-color-scheme", value: "dark" }]);
  await settled(page);
  assert.deepEqual(await barriers(page), []);
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  await page.setViewport({ width: 1200, height: 900 });
}
