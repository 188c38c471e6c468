import assert from "node:assert/strict";
import { test } from "node:test";
import { click, host, says, text } from "./harness.js";
import { visit } from "./suite.js";

test("it works offline after one visit, and a new release replaces the copy", async () => {
  let release = "first";
  const edits = {
    "/release.txt": (listing) => release + listing,
    "/boot.js": (script) => `window.release = "${release}";\n${script}`,
  };
  const { url, server } = await host(undefined, edits, true);
  const kept = (page) =>
    page.waitForFunction(
      async (release) => {
        const names = await caches.keys();
        return names.length === 1 && names[0].includes(release) && (await caches.match("boot.js"));
      },
      { polling: 200 },
      release,
    );
  const page = await visit(url);
  await kept(page);
  release = "second";
  await page.reload();
  await kept(page);
  await page.close();
  server.close();
  server.closeAllConnections();

  const offline = await visit(`${url}?threads=2`);
  assert.equal(await offline.evaluate(() => window.release), "second");
  await click(offline, "#example-zipf");
  await offline.select(".infer [name=effort]", "quick");
  await click(offline, "#run");
  assert.match(await text(offline, ".note"), /on 2 threads/);
});

/** From now on, the server answers so. */
function replace(server, answer) {
  server.removeAllListeners("request");
  server.on("request", answer);
}

async function visitUntilKept() {
  const { url, server } = await host(undefined, {}, true);
  const page = await visit(url);
  await page.waitForFunction(async () => await caches.match("boot.js"), { polling: 200 });
  return { url, server, page };
}

test("the copy serves while the host answers 503, or hangs", async () => {
  const { url, server } = await visitUntilKept();
  for (const answer of [(_, response) => response.writeHead(503).end("Down"), () => {}]) {
    replace(server, answer);
    const page = await visit(url);
    await click(page, "#example-zipf");
    await says(page, ".overview", /Taxa8/);
    await page.close();
  }
  server.closeAllConnections();
});

test("another application on our port gets none of our headers, and our worker leaves", async () => {
  const { url, server, page } = await visitUntilKept();
  replace(server, (_, response) => response.writeHead(200, { "Content-Type": "text/html" }).end("<h1>Another</h1>"));
  for (const path of ["other/page", ""]) {
    await page.goto(url + path);
    assert.equal(await text(page, "h1"), "Another");
    const policies = await page.evaluate(async (url) => {
      const { headers } = await fetch(`${url}worker.js`);
      return [crossOriginIsolated, headers.get("Content-Security-Policy")];
    }, url);
    assert.deepEqual(policies, [false, null]);
    await page.waitForFunction(async () => !(await navigator.serviceWorker.getRegistration()), { polling: 100 });
  }
});

test("it also leaves at a visit to our own address", async () => {
  const { server, page } = await visitUntilKept();
  replace(server, (_, response) => response.writeHead(404, { "Content-Type": "text/html" }).end("<h1>Not here</h1>"));
  await page.reload();
  const left = async () => [crossOriginIsolated, navigator.serviceWorker.controller, await caches.keys()];
  assert.deepEqual([await text(page, "h1"), await page.evaluate(left)], ["Not here", [false, null, []]]);
});

test("a lost network is named, and the run works once it is back", async () => {
  let isDown = true;
  const page = await visit((await host((url) => isDown && url.includes("indelscope_worker"))).url);
  await click(page, "#example-zipf");
  assert.match(await text(page, ".error"), /could not be fetched/);
  isDown = false;
  await click(page, "#run");
  await page.waitForSelector(".verdict");
});
