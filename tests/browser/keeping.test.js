// Nothing is lost, and what is typed is what runs.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import {
  assertUsable,
  click,
  download,
  drop,
  examples,
  host,
  isInView,
  retype,
  says,
  text,
  upload,
  valueIn,
} from "./harness.js";
import { visit } from "./suite.js";

async function runExample(page, name) {
  await click(page, `#example-${name}`);
  await page.select(".infer [name=effort]", "quick");
  await click(page, "#run");
  await says(page, ".used", new RegExp(`example-${name}`));
}

const settingsOf = async (page) => JSON.parse(await download(page, ".save")).settings;

test("a result stays through all that once destroyed it, and a reload", async () => {
  const page = await visit((await host()).url);
  await runExample(page, "truncated");
  await click(page, ".without");
  await page.waitForSelector("#comparison");
  const result = await download(page, ".save");

  await click(page, "#example-truncated");
  await click(page, ".tree .paste");
  await click(page, ".tree .accept");
  assert.match(await text(page, ".error"), /box is empty/);
  assert.equal(await page.$(".outdated"), null);
  await click(page, ".put-back");
  await says(page, ".outdated", /settings above have changed/);
  await page.select(".infer [name=effort]", "thorough");
  await click(page, "#run");
  await click(page, ".cancel");
  await click(page, ".alignment .paste");
  await page.type(".alignment textarea:not([hidden])", ">é\nAC-T\n>b\nACGT\n>c\nAGGT\n");
  await click(page, ".alignment .accept");
  await says(page, ".outdated", /not of the files above/);

  await page.reload();
  await page.waitForSelector("#comparison");
  await says(page, ".overview", /Taxa3/);
  assert.deepEqual(await download(page, ".save"), result);
  await click(page, ".bring-back");
  await says(page, ".overview", /Taxa7/);
  assert.equal(await page.$(".outdated"), null);
});

test("two tabs share the recent runs, of which any two are compared, saved or forgotten", async () => {
  const { url } = await host();
  const first = await visit(url);
  await runExample(first, "zipf");
  const saved = await download(first, ".save-run");
  const second = await visit(url);
  await runExample(second, "faulty");
  assert.match(await text(second, ".verdict:not(.zipf, .poor_fit) .aside"), /unrelated stretch/);
  await first.bringToFront();
  await says(first, ".recent summary", /kept on this device \(2\)/);
  await first.click(".recent summary");
  for (const row of [1, 2]) await click(first, `.recent li:nth-child(${row}) input`);
  assert.match(await text(first, "#compared"), /example-zipf.fastaexample-faulty.fasta/);
  await assertUsable(first);
  assert.deepEqual(await download(first, ".recent li:nth-child(2) .save-kept"), saved);
  await click(first, ".open-run");
  await says(first, ".used", /example-faulty/);
  await click(first, ".forget-run");
  await second.bringToFront();
  await says(second, ".recent summary", /\(1\)/);
  await says(second, ".infer .error", /Another tab has forgotten this run/);
  assert.ok(await second.$(".verdict"));
});

test("with the storage full, results stay and are said not to be kept", async () => {
  const page = await visit((await host()).url);
  await page.evaluate(() => {
    const put = IDBObjectStore.prototype.put;
    IDBObjectStore.prototype.put = function (...values) {
      const request = put.apply(this, values);
      request.addEventListener("success", () => this.transaction.abort(), { once: true });
      return request;
    };
    IDBTransaction.prototype.commit = () => {};
    Storage.prototype.setItem = () => {
      throw new DOMException("Full", "QuotaExceededError");
    };
  });
  await runExample(page, "zipf");
  await says(page, ".infer .error", /could not be kept/);
  await page.click("nav [href='#study']");
  await drop(page, ".study h2", `${examples}/zipf.fasta`, `${examples}/zipf.nwk`);
  await click(page, "#run-study");
  await says(page, ".not-kept", /could not be kept/);
  assert.match(await text(page, ".tally"), /^1 of 1 /);
});

test("what is typed runs, or keeps the run from starting", async () => {
  const page = await visit((await host()).url);
  const files = (name) => [`${examples}/${name}.fasta`, `${examples}/${name}.nwk`];
  await upload(page, "#alignment", ...files("truncated"));
  await page.waitForSelector(".picker");
  await page.select(".infer [name=effort]", "quick");
  await page.click(".priors summary");
  await retype(page, "[name=total_rate]", "0.001 to 0.2");
  await retype(page, ".infer [name=seed]", "12.5");
  await click(page, "#run");
  assert.match(await text(page, ".typed .error"), /“12.5” cannot be used: it must be a whole number/);
  assert.deepEqual(
    [await page.$(".progress, .verdict"), await page.evaluate(() => document.activeElement.name)],
    [null, "seed"],
  );
  await retype(page, ".infer [name=seed]", "12,345");
  await retype(page, "[name=root_length]", "1,500");
  await says(page, ".priors .error", /reads as one number/);
  await retype(page, "[name=root_length]", " ");
  await click(page, "#run");
  const typed = {
    method: "calibrated",
    aligner: "mafft",
    effort: "quick",
    seed: 12345,
    priors: { total_rate: [0.001, 0.2] },
  };
  assert.deepEqual(await settingsOf(page), typed);

  await retype(page, ".infer [name=seed]", "7");
  await click(page, ".without");
  await page.waitForSelector("#comparison");
  assert.deepEqual(await settingsOf(page), { ...typed, seed: 7, exclude: ["t3"] });
  await upload(page, "#alignment", ...files("zipf"));
  await click(page, "#run");
  await says(page, ".used", /zipf\.fasta/);
  assert.deepEqual(await settingsOf(page), { ...typed, seed: 7 });
});

test("text in a box holds the run back, and once used is not lost to an example", async () => {
  const page = await visit((await host()).url);
  const wouldAsk = () => page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));
  await upload(page, "#alignment", `${examples}/zipf.fasta`, `${examples}/zipf.nwk`);
  await click(page, ".tree .paste");
  assert.equal(await wouldAsk(), false);
  await page.type(".tree textarea:not([hidden])", readFileSync(`${examples}/zipf.nwk`, "utf8"));
  await click(page, "#run");
  assert.deepEqual(
    [await page.$(".progress, .verdict"), await page.evaluate(() => document.activeElement.tagName), await wouldAsk()],
    [null, "TEXTAREA", true],
  );
  await click(page, ".tree .accept");
  await click(page, "#example-geometric");
  await click(page, ".undo");
  await says(page, ".tree .name", /pasted-tree/);

  await page.select(".infer [name=effort]", "thorough");
  await click(page, "#run");
  await click(page, "#example-geometric");
  await page.waitForSelector(".cancelled");
});

test("priors that a follow-up widened stay with their data", async () => {
  const page = await visit((await host()).url);
  await page.click(".priors summary");
  await retype(page, "[name=total_rate]", "0.0001, 0.02");
  await runExample(page, "zipf");
  await click(page, ".wider");
  await page.waitForSelector("#comparison");
  assert.notEqual(await valueIn(page, "[name=total_rate]"), "0.0001 to 0.02");
  await click(page, "#example-geometric");
  assert.equal(await valueIn(page, "[name=total_rate]"), "0.0001 to 0.02");
});

test("on a phone a file is taken anywhere, progress and errors come into view, and terms explain themselves", async () => {
  const page = await visit(`${(await host()).url}#explore`);
  await page.setViewport({ width: 390, height: 700 });
  await drop(page, ".masthead h1", `${examples}/zipf.fasta`);
  await says(page, ".infer:not([hidden]) .overview", /Taxa8/);
  await drop(page, ".masthead h1", `${examples}/README.md`, `${examples}/pair.fasta`, `${examples}/zipf.fasta`);
  await page.waitForSelector(".error");
  assert.ok(await isInView(page, ".error"));
  await click(page, ".tree .paste");
  await page.type(".tree textarea:not([hidden])", readFileSync(`${examples}/zipf.nwk`, "utf8"));
  await click(page, ".tree .accept");
  await page.select(".infer [name=effort]", "thorough");
  await click(page, "#run");
  assert.ok(await isInView(page, ".progress"));
  assert.match(await text(page, ".methods"), /zipf.fasta pasted-tree.txt.*\n# The page made/);
  assert.ok((await download(page, ".save-all")).includes("inputs/pasted-tree.txt"));
  await drop(page, ".methods", `${examples}/zipf.nwk`);
  await says(page, ".tree .name", /zipf.nwk/);
  assert.ok(await isInView(page, ".infer .card"));

  for (const open of [(term) => page.hover(term), (term) => page.focus(term), (term) => page.tap(term)]) {
    await open(".law .term");
    assert.match(await text(page, ".tip"), /long tail/);
    assert.ok(await isInView(page, ".tip"));
    await page.focus(".law .term");
    await page.keyboard.press("Escape");
    await page.waitForSelector(".tip", { hidden: true });
    await page.focus(".save-run");
  }
});
