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
  indelscope,
  picture,
  retype,
  root,
  says,
  set,
  text,
  upload,
  valueIn,
} from "./harness.js";
import { visit } from "./suite.js";

test("from pasted sequences to the shaded alignment, with the command's result", async () => {
  const page = await visit(`${(await host()).url}#gaps`);
  const [first, second] = readFileSync(`${examples}/pair.fasta`, "utf8").split(/(?=>)/);
  await set(page, "textarea[name=first]", first);
  await click(page, "#run-gaps");
  assert.match(await text(page, ".gaps .error"), /Two sequences/);
  await set(page, "textarea[name=second]", second);
  await click(page, "#run-gaps");
  assert.match(await text(page, ".gaps .verdict h2"), /inner gaps/);
  assert.equal((await download(page, ".gaps .save")).toString(), indelscope(examples, "gaps", "pair.fasta", "--json"));
  const shaded = await picture(page, "#shaded_alignment");
  await assertUsable(page);

  await page.select(".gaps [name=matrix]", "PAM250");
  await page.waitForSelector(".gaps .verdict .outdated");
  await click(page, "#run-gaps");
  await says(page, ".gaps .caution", /No chain was trained/);
  assert.notEqual(await picture(page, "#shaded_alignment"), shaded);
});

test("a typed cost runs at the first click, and a mistyped one or a refused file loses nothing", async () => {
  const page = await visit(`${(await host()).url}#gaps`);
  await page.setViewport({ width: 1200, height: 500 });
  await click(page, "#example-pair");
  await page.waitForSelector(".gaps .verdict");
  await retype(page, "[name=extend]", "0.5");
  await page.click("#run-gaps");
  await says(page, ".gaps .verdict", /costs 11 and 0.5/);
  await retype(page, "[name=extend]", "0,7");
  await click(page, "#run-gaps");
  assert.match(await text(page, ".gaps .typed .error"), /0,7.*with a point/);
  await click(page, "#example-pair");
  assert.equal(await page.evaluate(() => document.activeElement.name), "extend");
  assert.match(await text(page, ".gaps .verdict"), /costs 11 and 0.5/);
  await upload(page, "#pair-files", `${examples}/zipf.nwk`);
  await says(page, ".gaps .card > .error", /this is a tree/);
  await page.waitForSelector("#shaded_alignment canvas");

  await upload(page, "#pair-files", `${examples}/zipf.fasta`);
  await page.waitForSelector(".offer");
  await set(page, "textarea[name=first]", "ACGTACGT");
  await page.select(".offer [name=second]", "t5");
  await page.waitForFunction(() => document.querySelector("textarea[name=second]").value.startsWith(">t5"));
  assert.equal(await valueIn(page, "textarea[name=first]"), "ACGTACGT");
  await drop(page, "textarea[name=second]", `${examples}/zipf.fasta`);
  await page.waitForFunction(() => document.querySelector("textarea[name=second]").value.startsWith(">t2"));
  assert.equal(await valueIn(page, "textarea[name=first]"), "ACGTACGT");
});

test("two rows of the Infer tab open in Gaps, and put back a matrix for proteins", async () => {
  const page = await visit(`${(await host()).url}#gaps`);
  await page.select(".gaps [name=matrix]", "BLOSUM62");
  await page.click("a[href='#infer']");
  await click(page, "#example-zipf");
  await page.waitForSelector(".picker");
  await page.select(".picker [name=second]", "t7");
  await click(page, ".picker .send");
  assert.match(await text(page, ".gaps .verdict"), /DNA that indelscope simulated/);
  assert.match(await text(page, "#gaps table"), /t7 \d+/);
  assert.match(await text(page, ".reset"), /^BLOSUM62 is not for/);
});

test("a model is trained, used and evaluated in the page", async () => {
  const page = await visit(`${(await host()).url}#gaps`);
  const families = [0, 1, 2].map((number) => `${root}tests/data/truth/protein16/00${number}.fasta`);
  await upload(page, "#families", ...families);
  await click(page, ".train");
  await click(page, ".use-model");
  await click(page, "#example-pair");
  assert.match(await text(page, ".gaps .verdict"), /trained on 360 pairs in 3 families/);
  await click(page, ".evaluate");
  await page.waitForSelector("#precision_recall canvas");
  assert.match(await text(page, "#rules"), /Con.*Sig1.*Sig4.*Sig7.*Post/);
  assert.match(await text(page, ".evaluated"), /trained on these same families/);
  assert.equal(JSON.parse(await download(page, ".save-model")).families.length, 3);
});
