import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { test } from "node:test";
import { click, download, examples, host, indelscope, root, text, unfold, upload } from "./harness.js";
import { visit } from "./suite.js";

async function runQuickly(page, name) {
  await upload(page, "#alignment", `${examples}/${name}.fasta`);
  await page.waitForSelector(".overview");
  await upload(page, "#tree", `${examples}/${name}.nwk`);
  await page.select(".infer [name=effort]", "quick");
  await click(page, "#run");
  await page.waitForSelector(".verdict");
  return (await download(page, ".save")).toString();
}

const native = (name) => indelscope(examples, "infer", `${name}.fasta`, `${name}.nwk`, "--effort=quick", "--json");

test("from upload to figures, threaded on a plain host, with the command's report", async () => {
  const page = await visit(`${(await host()).url}?threads=3`);
  assert.equal(await runQuickly(page, "zipf"), native("zipf"));
  assert.match(await text(page, ".overview"), /Taxa8.*Tree length1\.51/);
  assert.match(await text(page, ".verdict .law dd"), /^A Zipf law/);
  assert.match(await text(page, ".note"), /on 3 threads/);
  for (const fold of ["statistics", "calibration", "law", "parameters"]) await unfold(page, fold);
  const colours = await page.$$eval(".report figure canvas", (canvases) =>
    canvases.map((canvas) => {
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      return new Set(new Uint32Array(data.buffer)).size;
    }),
  );
  assert.ok(colours.length >= 7 && colours.every((count) => count > 10), `colours: ${colours}`);
});

test("without a service worker it runs on one thread, to the same report", async () => {
  const page = await visit((await host((url) => url.includes("service-worker"))).url, false);
  assert.equal(await runQuickly(page, "geometric"), native("geometric"));
  assert.match(await text(page, ".note"), /on 1 thread\./);
});

test("a new seed is drawn at a click, and the report records it", async () => {
  const page = await visit((await host()).url);
  const seed = () => page.$eval(".infer [name=seed]", (input) => input.value);
  const seeds = [await seed()];
  for (const _ of [1, 2]) {
    await click(page, ".infer .new-seed");
    seeds.push(await seed());
  }
  assert.ok(seeds[0] === "1" && new Set(seeds).size === 3, `seeds: ${seeds}`);
  assert.equal(JSON.parse(await runQuickly(page, "zipf")).seed, Number(seeds[2]));
});

test("a run can be cancelled, and the next one shows its own result", async () => {
  const page = await visit((await host()).url);
  await click(page, "#example-zipf");
  await page.select(".infer [name=effort]", "thorough");
  await click(page, "#run");
  await page.waitForFunction(() => /about .* left/.test(document.querySelector(".progress")?.textContent));
  assert.match(await text(page, ".provisional"), /^Provisional\..*Zipf/);
  assert.equal(await page.$(".save-run"), null);
  await click(page, ".cancel");
  await page.waitForSelector(".cancelled");
  assert.equal(await page.$(".verdict, .provisional"), null);
  await page.select(".infer [name=effort]", "quick");
  await click(page, "#example-truncated");
  await click(page, "#run");
  assert.match(await text(page, ".verdict:not(.poor_fit, .zipf) .law dd"), /Set aside: \d+ stretch/);
});

test("a bad file gets an error with its line, and pasted text mends it", async () => {
  const page = await visit((await host()).url);
  await upload(page, "#alignment", `${examples}/zipf.fasta`);
  await page.waitForSelector(".overview");
  await upload(page, "#tree", `${root}tests/data/inputs/unbalanced/tree.nwk`);
  assert.match(await text(page, ".error"), /^tree\.nwk, line 1: .*bracket/);
  assert.ok(await page.$("#run:disabled"));
  await click(page, ".tree .paste");
  await (await page.waitForSelector(".tree textarea:not([hidden])")).type(readFileSync(`${examples}/zipf.nwk`, "utf8"));
  await click(page, ".tree .accept");
  await page.waitForSelector("#run:enabled");
  assert.equal(await page.$(".error"), null);
});

test("two files dropped together are told apart by content", async () => {
  const page = await visit((await host()).url);
  const contents = ["zipf.nwk", "zipf.fasta"].map((name) => readFileSync(`${examples}/${name}`, "utf8"));
  await page.$eval(
    ".slot.alignment",
    (slot, contents) => {
      const dataTransfer = new DataTransfer();
      for (const [index, content] of contents.entries()) dataTransfer.items.add(new File([content], `${index}.txt`));
      slot.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    },
    contents,
  );
  await page.waitForSelector("#run:enabled");
  assert.deepEqual([await text(page, ".alignment .name"), await text(page, ".tree .name")], ["1.txt", "0.txt"]);
});

test("bare coding DNA under a chosen code gives the command's report", async () => {
  const page = await visit((await host()).url);
  const aligned = readFileSync(`${root}tests/data/cases/mafft-reversed/alignment.fasta`, "utf8");
  const folder = mkdtempSync(`${tmpdir()}/indelscope-`);
  writeFileSync(`${folder}/bare.fa`, aligned.replaceAll("-", ""));
  await upload(page, "#alignment", `${folder}/bare.fa`);
  assert.match(await text(page, ".overview"), /were not aligned/);
  await click(page, ".build-tree");
  await page.select(".infer [name=genetic-code]", "4: Mycoplasma, mould mitochondrial");
  await page.select(".infer [name=effort]", "quick");
  await click(page, "#run");
  const native = indelscope(folder, "infer", "bare.fa", "--build-tree", "--genetic-code=4", "--effort=quick", "--json");
  assert.equal((await download(page, ".save")).toString(), native);
  rmSync(folder, { recursive: true });
});

test("a row without a tip can be left out at a click", async () => {
  const page = await visit((await host()).url);
  const folder = `${root}tests/data/inputs/taxon-not-in-tree`;
  await upload(page, "#alignment", `${folder}/alignment.fasta`, `${folder}/tree.nwk`);
  assert.equal(await text(page, ".go-on"), "Go on without Xenopus_laevis");
  await click(page, ".go-on");
  assert.match(await text(page, ".overview"), /Taxa5/);
});
