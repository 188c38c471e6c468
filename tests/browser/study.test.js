import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { test } from "node:test";
import { assertUsable, click, download, host, indelscope, root, set, text, upload } from "./harness.js";
import { visit } from "./suite.js";

const zip = (folder, ...words) => execFileSync("python3", ["-m", "zipfile", ...words], { cwd: folder });

/** Three data sets: one under a name that looks like markup, and one with a broken tree. */
function smallArchive(folder) {
  for (const [name, number] of [
    ["<img src=x>", "000"],
    ["b", "001"],
    ["c", "002"],
  ]) {
    mkdirSync(`${folder}/genes/${name}`, { recursive: true });
    cpSync(`${root}tests/data/truth/dna6/${number}.fasta`, `${folder}/genes/${name}/msa.fasta`);
    cpSync(`${root}tests/data/truth/dna6/tree.nwk`, `${folder}/genes/${name}/tree.nwk`);
  }
  writeFileSync(`${folder}/genes/b/tree.nwk`, "((t1:1,");
  writeFileSync(`${folder}/genes/notes.txt`, "Collected in May");
  zip(folder, "-c", "genes.zip", "genes");
  return `${folder}/genes.zip`;
}

const finished = (page, count) =>
  page.waitForFunction(
    (start) => document.querySelector(".tally")?.textContent.startsWith(start),
    { timeout: 30_000 + 10_000 * count },
    `${count} of ${count} `,
  );
const names = (page) => page.$$eval(".datasets tbody td:first-child", (cells) => cells.map((cell) => cell.textContent));

/** Runs the archive in the page and in the command, and compares every file that the two write. */
async function compare(page, folder, archive, count, effort) {
  await page.waitForSelector("#study-files");
  await upload(page, "#study-files", archive);
  await page.select(".study [name=effort]", effort);
  await click(page, "#run-study");
  await finished(page, count);
  writeFileSync(`${folder}/page.zip`, await download(page, ".summary .save-all"));
  zip(folder, "-e", "page.zip", "page");
  indelscope(folder, "study", archive, "--out=command", `--effort=${effort}`);
  const [inPage, natively] = ["page", "command"].map((side) => {
    const files = readdirSync(`${folder}/${side}`, { recursive: true }).filter((name) => /^[^.].*\./.test(name));
    return new Map(files.map((name) => [name, readFileSync(`${folder}/${side}/${name}`, "utf8")]));
  });
  assert.deepEqual(inPage, natively);
  return [...inPage.keys()].filter((name) => name.startsWith("reports/")).length;
}

test("a zip gives the command's results, which outlast a reload until they are forgotten", async () => {
  const folder = mkdtempSync(`${tmpdir()}/indelscope-`);
  const page = await visit(`${(await host()).url}#study`);
  assert.equal(await compare(page, folder, smallArchive(folder), 3, "quick"), 2);
  assert.match(await text(page, ".failed"), /^b\/tree\.nwk, line 1/);
  assert.match(await text(page, ".unpaired"), /notes\.txt/);

  await assertUsable(page);

  await page.reload();
  await finished(page, 3);
  await click(page, ".datasets th:first-child button");
  assert.deepEqual(await names(page), ["c", "b", "<img src=x>"]);
  await click(page, ".datasets tbody button");
  await page.waitForSelector(".study .verdict");

  page.once("dialog", (dialog) => dialog.accept());
  await click(page, ".forget");
  await page.waitForFunction(async () => {
    const settled = (request) =>
      new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
    const database = await settled(indexedDB.open("indelscope"));
    return (await settled(database.transaction("study").objectStore("study").count())) === 0;
  });
  assert.deepEqual(await names(page), []);
});

/** Makes the stored study look as an older release would have left it. */
async function ageStore() {
  const settled = (request) =>
    new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
  const database = await settled(indexedDB.open("indelscope"));
  const store = database.transaction("study", "readwrite").objectStore("study");
  const [keys, texts] = await Promise.all([settled(store.getAllKeys()), settled(store.getAll())]);
  const list = texts[keys.indexOf("list 1")];
  if (!list || JSON.parse(list).rows.some((row) => !row.report && !row.error)) return false;
  const { version } = JSON.parse(texts.find((text) => text !== list));
  const aged = (text) => text.replaceAll(` ${version} `, " 0.0.1 ").replaceAll(`"${version}"`, '"0.0.1"');
  store.clear();
  await Promise.all(keys.map((key, index) => settled(store.put(aged(texts[index]), aged(key)))));
  return true;
}

test("an older release's study is shown, and redone on resuming", async () => {
  const archive = smallArchive(mkdtempSync(`${tmpdir()}/indelscope-`));
  const page = await visit(`${(await host()).url}#study`);
  await page.waitForSelector("#study-files");
  await upload(page, "#study-files", archive);
  await page.select(".study [name=effort]", "quick");
  await click(page, "#run-study");
  await finished(page, 3);
  await page.waitForFunction(ageStore, { polling: 200 });

  await page.reload();
  await finished(page, 3);
  assert.match(await text(page, ".study p.caution"), /another release \(0\.0\.1\)/);
  await upload(page, "#study-files", archive);
  await page.waitForFunction(() => document.querySelector(".tally").textContent.startsWith("0 of 3"));
  await click(page, "#run-study");
  await finished(page, 3);
  assert.equal(await page.$(".study p.caution"), null);

  await set(page, ".study [name=zipf_shape]", "3, 4");
  await click(page, "#run-study");
  assert.match(await text(page, ".study .error"), /must overlap/);
  assert.equal((await page.$$(".datasets .badge")).length, 2);
});

test("the example study says that deletions dominate and that its groups differ, and groups can be changed", async () => {
  const folder = mkdtempSync(`${tmpdir()}/indelscope-`);
  const page = await visit(`${(await host()).url}#study`);
  await click(page, "#example-study");
  await finished(page, 24);
  const says = (pattern) =>
    page.waitForFunction(
      (source) => new RegExp(source).test(document.querySelector(".paragraph").textContent),
      {},
      pattern,
    );
  await says("^Deletions outnumber insertions.* as long in introns as in UTRs.* 24 data sets");
  await page.waitForSelector("#study_comparisons canvas");
  assert.match(await text(page, ".unlike:not(:empty)"), /mean length/);
  await assertUsable(page);

  await page.type("[name=find]", "utr");
  await page.type("[name=group-of-found]", "<b>ends\n");
  await says("as long in introns as in <b>ends");
  const rows = (await names(page)).map((name, row) => `${name};${row % 2 ? "odd" : "even"}\r\n`);
  writeFileSync(`${folder}/mine.csv`, `\ufeffGene;Class\r\n${rows.join("")}`);
  await upload(page, "#study-groups", `${folder}/mine.csv`);
  await says("even to odd");
  await set(page, ".datasets tbody [name=group]", "third");
  await page.waitForFunction(() => document.querySelector(".notes").textContent.includes("third"));
  await page.reload();
  await finished(page, 24);
  assert.equal(await page.$eval(".datasets [name=group][aria-label$='13']", (box) => box.value), "third");
});

const archive = process.env.INDELSCOPE_ARCHIVE;
test("the yeast archive gives the command's 67 reports", { skip: !archive }, async () => {
  const page = await visit(`${(await host()).url}#study`);
  const effort = process.env.INDELSCOPE_EFFORT ?? "quick";
  assert.equal(await compare(page, mkdtempSync(`${tmpdir()}/indelscope-`), archive, 67, effort), 67);
});

test("a tar archive is unpacked, and bare sequences get built trees", async () => {
  const page = await visit(`${(await host()).url}#study`);
  await page.waitForSelector("#study-files");
  await upload(page, "#study-files", `${root}tests/data/cases/study-tar-gz/genes.tar.gz`);
  assert.match(await text(page, ".tally"), /^0 of 3 /);
  await page.select(".study [name=effort]", "quick");
  const bare = `${root}tests/data/cases/study-orthofinder/Orthogroup_Sequences`;
  await upload(page, "#study-files", `${bare}/OG0000001.fa`, `${bare}/OG0000002.fa`);
  await click(page, ".build-trees");
  await finished(page, 2);
  assert.deepEqual(await names(page), ["OG0000001", "OG0000002"]);
  assert.equal(await page.$(".unpaired, .datasets .error"), null);
});
