import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { test } from "node:test";
import {
  assertUsable,
  click,
  download,
  examples,
  host,
  indelscope,
  picture,
  root,
  says,
  set,
  settled,
  text,
  unfold,
  upload,
} from "./harness.js";
import { visit } from "./suite.js";

test("a reviewer sees what was set aside, runs without that row, and takes the result away", async () => {
  const page = await visit((await host()).url);
  await upload(page, "#alignment", `${examples}/truncated.fasta`, `${examples}/truncated.nwk`);
  await page.waitForSelector("#as_read canvas");
  await page.select(".infer [name=effort]", "quick");
  await click(page, "#run");
  await unfold(page, "rows");
  assert.match(await text(page, "#set_aside"), /t3missing end/);
  const suspect = await picture(page, "#analysed");
  await unfold(page, "statistics");
  await (await page.$("#p_values canvas")).click({ offset: { x: 200, y: 4 + 18 * 5.5 } });
  await page.waitForFunction(() => /Gaps of length 1/.test(document.querySelector("#analysed .pointed").textContent));
  const statistic = await picture(page, "#analysed");
  await set(page, "#analysed [name=zoom]", 1);
  assert.equal(new Set([suspect, statistic, await picture(page, "#analysed")]).size, 3);
  await assertUsable(page);

  await (await page.$(".without")).focus();
  await page.keyboard.press("Enter");
  assert.match(await text(page, "#comparison"), /Taxa87/);
  const native = indelscope(
    examples,
    "infer",
    "truncated.fasta",
    "truncated.nwk",
    "--effort=quick",
    "--exclude=t3",
    "--json",
  );
  assert.equal((await download(page, ".save")).toString(), native);
  assert.match(await text(page, ".methods"), /--effort quick --seed 1 --exclude t3/);
  for (const fold of ["law", "use"]) await unfold(page, fold);
  assert.equal((await download(page, "#families [aria-label$=PNG]")).toString("latin1", 1, 4), "PNG");
  assert.match((await download(page, ".simulate")).toString("latin1"), /simulated-10\.fasta/);

  const saved = `${mkdtempSync(`${tmpdir()}/indelscope-`)}/run.indelscope`;
  writeFileSync(saved, await download(page, ".save-run"));
  assert.equal(indelscope(root, "open", saved, "--check", "--json"), native);
  assert.match(indelscope(root, "open", saved), /Taxa +8 +7/);
});

test("the command's files open without computing, and a rerun bears them out", async () => {
  const folder = mkdtempSync(`${tmpdir()}/indelscope-`);
  indelscope(
    examples,
    "infer",
    "zipf.fasta",
    "zipf.nwk",
    "--effort=quick",
    "--prior=total_rate=0.001,0.2",
    `--out=${folder}`,
  );
  const page = await visit((await host()).url);
  await upload(page, "#alignment", `${folder}/report.json`);
  assert.match(await text(page, ".note"), /^Opened from report\.json/);
  await upload(page, "#alignment", `${folder}/run.indelscope`);
  await click(page, ".check");
  assert.match(await text(page, ".checked"), /gave the saved result/);
  assert.equal(await page.$eval("[name=total_rate]", (input) => input.value), "0.001 to 0.2");
  writeFileSync(
    `${folder}/new.json`,
    readFileSync(`${folder}/report.json`, "utf8").replace('"format": 1', '"format": 9'),
  );
  await upload(page, "#alignment", `${folder}/new.json`);
  assert.match(await text(page, ".error"), /newer release/);
});

test("an outgroup roots the tree, and a misspelt one is refused", async () => {
  const page = await visit((await host()).url);
  await click(page, "#example-zipf");
  await page.select(".infer [name=effort]", "quick");
  await set(page, ".infer [name=outgroup]", "t33");
  await click(page, "#run");
  assert.match(await text(page, ".error"), /t33, so it cannot be the outgroup/);
  await set(page, ".infer [name=outgroup]", "t3, t4");
  await click(page, "#run");
  await unfold(page, "parameters");
  assert.match(await text(page, ".report"), /deletion bias.*outgroup, t3 and t4/);
});

test("without a tree one is built, and a bad prior is refused", async () => {
  const page = await visit((await host()).url);
  await upload(page, "#alignment", `${examples}/zipf.fasta`);
  await click(page, ".build-tree");
  await set(page, ".infer [name=zipf_shape]", "3, 2");
  assert.match(await text(page, ".priors .error"), /smaller first/);
  await set(page, ".infer [name=zipf_shape]", "");
  await page.select(".infer [name=effort]", "quick");
  await click(page, "#run");
  assert.match(await text(page, ".verdict"), /built tree/);
  await unfold(page, "law");
  assert.match(await text(page, ".report"), /rests on a neighbour-joining tree/);
});

test("a student's sliders, lesson and game, and the link to them", async () => {
  const { url } = await host();
  const page = await visit(`${url}#explore`);
  const before = await text(page, ".events");
  await set(page, "[name=insertion-rate]", 0);
  await page.waitForFunction(() => location.hash.includes("insertion_rate=0.0&"));
  await settled(page);
  const events = await text(page, ".events");
  assert.ok(events !== before && events.includes(" 0 insertions"), events);
  await click(page, ".lesson [role=group] button:nth-child(4)");
  assert.match(await text(page, ".lesson"), /With 95% belief/);
  await click(page, ".guess");
  assert.match(await text(page, ".answer"), /It was/);
  await page.select("[name=gaps]", "100");
  assert.match(await text(page, ".score"), /^With 20 gaps, you: . of 1/);
  await assertUsable(page);
  await page.waitForFunction(() => location.hash.endsWith("step=posterior"));
  const link = await page.evaluate(() => location.href);
  const linked = await visit(link);
  assert.equal(await text(linked, ".events"), events);
  await says(linked, ".lesson", /With 95% belief/);

  await linked.select("[name=tree]", "your own…");
  await linked.waitForSelector(".sliders textarea");
  await set(linked, ".sliders textarea", "(mine:0.1,");
  await linked.waitForSelector(".explore .error");
  await linked.select("[name=tree]", "6 close relatives");
  await says(linked, ".lesson", /With 95% belief/);
  await linked.select("[name=tree]", "your own…");
  assert.equal(await (await linked.waitForSelector(".sliders textarea")).evaluate((box) => box.value), "(mine:0.1,");
});

test("a released run is saved again unchanged, and never looks tampered with", async () => {
  const released = `${root}tests/data/runs/format-1.indelscope`;
  const page = await visit((await host()).url);
  await upload(page, "#alignment", released);
  assert.deepEqual(await download(page, ".save-run"), readFileSync(released));
  await click(page, ".check");
  assert.match(await text(page, ".checked, .undecided, .error"), /to the last digit|nothing against the file/);
});
