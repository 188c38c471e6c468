import assert from "node:assert/strict";
import { existsSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { test } from "node:test";
import { click, download, examples, host, root, text, unfold, upload } from "./harness.js";
import { visit } from "./suite.js";

async function run(page, effort) {
  await page.select(".infer [name=effort]", effort);
  await click(page, "#run");
}

test("a worker that runs out of memory gives a message, keeps the inputs, and the next run works", async () => {
  // 16 MB hold a quick run but not a thorough one.
  const edits = { "/threaded/indelscope_worker.js": (script) => script.replace(/maximum:\s*\d+/, "maximum:256") };
  const page = await visit(`${(await host(undefined, edits)).url}?threads=2`);
  await click(page, "#example-zipf");
  await run(page, "thorough");
  assert.match(await text(page, ".error"), /stopped unexpectedly/);
  await run(page, "quick");
  assert.match(await text(page, ".verdict .law dd"), /^A Zipf law/);
});

test("a pool that hangs as it starts is replaced", async () => {
  let starts = 0;
  const hang = (script) => script.replace("await library.initThreadPool", "await new Promise(() => {}); $&");
  const edits = { "/worker.js": (script) => (starts++ === 0 ? hang(script) : script) };
  const page = await visit((await host(undefined, edits)).url);
  await click(page, "#example-zipf");
  await page.waitForSelector("#run:enabled");
  assert.ok(starts > 1);
});

test("new files during a run end it, and only their result is ever shown", async () => {
  const page = await visit((await host()).url);
  await click(page, "#example-zipf");
  await run(page, "standard");
  await page.waitForFunction(() => /thread/.test(document.querySelector(".progress")?.textContent));
  await upload(page, "#alignment", `${examples}/truncated.fasta`, `${examples}/truncated.nwk`);
  await page.waitForFunction(() => !document.querySelector(".progress") && !document.querySelector(".verdict"));
  await run(page, "quick");
  assert.match(await text(page, ".verdict .law dd"), /Set aside: .*t3/);
});

test("names stay text, and a run asks for nothing but the page's own files", async () => {
  const folder = mkdtempSync(`${tmpdir()}/indelscope-`);
  const name = "<script>x</script><img>";
  const paths = ["fasta", "nwk"].map((ending) => {
    writeFileSync(
      `${folder}/<b>.${ending}`,
      readFileSync(`${examples}/truncated.${ending}`, "utf8").replace("t3", name),
    );
    return `${folder}/<b>.${ending}`;
  });
  const [{ url, requests }, elsewhere] = [await host(), await host()];
  const page = await visit(url);
  const seen = [];
  page.on("request", (request) => seen.push(request.url()));
  await upload(page, "#alignment", ...paths);
  await run(page, "quick");
  assert.ok((await text(page, ".verdict .law dd")).includes(name));
  assert.equal(await text(page, ".alignment .name"), "<b>.fasta");
  assert.equal(await page.$("main script, main img, main b"), null);
  await unfold(page, "law");
  assert.doesNotMatch((await download(page, "#families [aria-label$=SVG]")).toString(), /<script/);

  assert.deepEqual(
    seen.filter((address) => !address.replace("blob:", "").startsWith(new URL(url).origin)),
    [],
  );
  assert.deepEqual(
    requests.filter((line) => !line.startsWith("GET /lab/") || !existsSync(`${root}dist/${line.slice(9)}`)),
    [],
  );
  await page.evaluate((address) => fetch(address, { mode: "no-cors" }).catch(() => {}), elsewhere.url);
  assert.deepEqual(elsewhere.requests, [], "the content security policy lets no request out");
});
