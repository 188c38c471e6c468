import assert from "node:assert/strict";
import { cpSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { test } from "node:test";
import { assertUsable, click, download, host, indelscope, root, says, set, text, upload, valueIn } from "./harness.js";
import { visit } from "./suite.js";

const inputs = `${root}tests/data/inputs`;

async function bring(folder) {
  const page = await visit((await host()).url);
  await upload(page, "#alignment", `${folder}/alignment.fasta`, `${folder}/tree.nwk`);
  await page.waitForSelector(".mends");
  await page.select(".infer [name=effort]", "quick");
  return page;
}

async function report(page) {
  await click(page, "#run");
  return (await download(page, ".save")).toString();
}

test("a row is paired with a tip, as the command pairs it", async () => {
  const folder = mkdtempSync(`${tmpdir()}/indelscope-`);
  cpSync(`${root}www/examples/zipf.fasta`, `${folder}/alignment.fasta`);
  writeFileSync(`${folder}/tree.nwk`, readFileSync(`${root}www/examples/zipf.nwk`, "utf8").replace("t3", "Mouse"));
  const page = await bring(folder);
  await assertUsable(page);
  await page.select("[name=pair-with]", "Mouse");
  await click(page, ".mends .pair");
  const native = indelscope(
    folder,
    "infer",
    "alignment.fasta",
    "tree.nwk",
    "--pair=t3=Mouse",
    "--effort=quick",
    "--json",
  );
  assert.equal(await report(page), native);
  assert.match(await text(page, ".methods"), /t3 was taken for the tip Mouse/);
});

test("a duplicate is renamed or left out, and the report says so", async () => {
  const page = await bring(`${inputs}/duplicate-names`);
  await page.type("[name=new-name]", "Yak\n");
  assert.match(JSON.parse(await report(page)).warnings.join(" "), /second Bos_taurus, on line 13, was renamed Yak/);
  await upload(page, "#alignment", `${inputs}/duplicate-names/alignment.fasta`);
  await click(page, ".leave-out");
  await says(page, ".overview", /Left out as you asked: Bos_taurus_13/);
});

test("a tree without lengths gives way to a built one, and a broken one is edited", async () => {
  const page = await bring(`${inputs}/topology-only`);
  await click(page, ".build-tree");
  assert.match(JSON.parse(await report(page)).settings.edits[0], /tree.nwk had no usable branch lengths/);

  await upload(page, "#tree", `${inputs}/unbalanced/tree.nwk`);
  await click(page, ".mend-text");
  assert.match(await valueIn(page, ".tree .editor"), /Homo_sapiens/);
  await set(page, ".tree .editor", readFileSync(`${inputs}/duplicate-names/tree.nwk`, "utf8"));
  await click(page, ".tree .accept");
  await says(page, ".overview", /edited by hand, giving tree.mended.nwk/);
  assert.doesNotMatch(await text(page, ".overview"), /built/);
});
