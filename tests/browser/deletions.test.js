import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import {
  assertUsable,
  click,
  download,
  drop,
  host,
  indelscope,
  isChrome,
  picture,
  retype,
  root,
  says,
  text,
  upload,
} from "./harness.js";
import { visit } from "./suite.js";

test("from the example to a drawn call", async () => {
  const page = await visit(`${(await host()).url}#deletions`);
  await click(page, "#example-deletions");
  assert.match(await text(page, ".deletions .verdict h2"), /^6 deletions/);
  const first = await picture(page, "#call");
  const qualities = await page.$$eval("#calls td:last-child", (cells) => cells.map((cell) => +cell.textContent));
  assert.equal(qualities[0], Math.max(...qualities));
  await click(page, "#calls th:nth-child(3) button");
  assert.equal(await text(page, "#calls tbody td:nth-child(3)"), "24");
  await click(page, "#calls tbody button");
  assert.notEqual(await picture(page, "#call"), first);
  await assertUsable(page);
  await page.click(".deletions summary");
  await retype(page, "[name=least-call-quality]", "200.5");
  await click(page, "#example-deletions");
  assert.match(await text(page, ".deletions .typed .error"), /200.5.*whole number/);
  await page.waitForSelector(".deletions .verdict .outdated");
  await page.select("[name=mate-update]", "off");
  await retype(page, "[name=least-call-quality]", "999");
  await page.click("#example-deletions");
  await says(page, ".deletions .verdict h2", /failed a filter/);
  assert.doesNotMatch(await text(page, "#call figcaption"), /update/);
});

test("files are streamed to the command's SAM and VCF on one thread too, and each goes to its own slot", async () => {
  const folder = mkdtempSync(`${tmpdir()}/indelscope-`);
  const simulated = indelscope(root, "simulate", "www/examples/zipf.nwk", "--prior=6000,6000");
  const bases = simulated.split("\n")[1].replaceAll("-", "");
  const sample = bases.slice(0, 2000) + bases.slice(2100);
  const other = { A: "T", C: "G", G: "C", T: "A" };
  const starts = Array.from({ length: 600 }, (_, index) => 5 * index);
  const fastq = (read) => starts.map((at) => `@r${at}\n${read(at)}\n+\n${"F".repeat(100)}\n`).join("");
  const mate = (at) =>
    [...sample.substr(at + 200 + (at % 7), 100)]
      .reverse()
      .map((base) => other[base])
      .join("");
  const files = {
    "ref.fa": `>c\n${bases}\n`,
    "a_1.fq.gz": gzipSync(fastq((at) => sample.substr(at, 100))),
    "a_2.fq": fastq(mate),
  };
  for (const [name, contents] of Object.entries(files)) writeFileSync(`${folder}/${name}`, contents);
  indelscope(folder, "deletions", ...Object.keys(files), "--sam=sam", "--vcf=vcf");

  const page = await visit(`${(await host()).url}?single#deletions`);
  await upload(page, "#reference", ...Object.keys(files).map((name) => `${folder}/${name}`));
  await click(page, "#run-deletions");
  assert.match(await text(page, ".deletions .verdict"), /^One deletion.*on 1 thread/);
  for (const kind of ["sam", "vcf"])
    assert.deepEqual(await download(page, `.save-${kind}`), readFileSync(`${folder}/${kind}`));

  const slots = () => page.$$eval(".deletions .slot .name", (names) => names.map((name) => name.textContent).join(" "));
  const put = async (slot, name, contents) => {
    writeFileSync(`${folder}/${name}`, contents);
    await drop(page, `.slot.${slot}`, `${folder}/${name}`);
    await says(page, `.slot.${slot} .name`, new RegExp(name));
  };
  await put("mates", "cut.txt", files["a_2.fq"].slice(0, -50));
  assert.equal(await slots(), "ref.fa a_1.fq.gz cut.txt");
  await click(page, "#run-deletions");
  assert.match(await text(page, ".deletions .error"), /^cut\.txt: record 600 \(r2995\)/);
  assert.match(await text(page, ".deletions .verdict"), /Outdated.*From ref.fa, a_1.fq.gz and a_2.fq/);

  await page.click(".slot.mates .link");
  await put("reads", "s_1_sequence.txt.gz", files["a_1.fq.gz"]);
  await put("reads", "sample_1.fq", files["a_2.fq"]);
  await put("reads", "sample_2.fq", files["a_2.fq"]);
  assert.equal(await slots(), "ref.fa sample_2.fq");
  // Firefox gets a dropped file from the test's memory, not from the disk.
  if (!isChrome) return;
  writeFileSync(`${folder}/sample_2.fq`, "changed");
  await click(page, "#run-deletions");
  await says(page, ".deletions .error", /^sample_2.fq: this file has changed/);
});
