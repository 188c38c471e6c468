import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { test } from "node:test";
import {
  assertUsable,
  click,
  download,
  drop,
  host,
  indelscope,
  root,
  says,
  set,
  text,
  upload,
  valueIn,
} from "./harness.js";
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

const finished = (page, count, failed = 0) =>
  page.waitForFunction(
    (start) => document.querySelector(".tally")?.textContent.startsWith(start),
    { timeout: 30_000 + 10_000 * count },
    `${count - failed} of ${count} data sets finished${failed ? `, ${failed} failed` : ""}`,
  );
const names = (page) => page.$$eval(".datasets tbody td:first-child", (cells) => cells.map((cell) => cell.textContent));

/** Runs the archive in the page and in the command, and compares every file that the two write. */
async function compare(page, folder, archive, count, effort, failed) {
  await page.waitForSelector("#study-files");
  await upload(page, "#study-files", archive);
  await page.select(".study [name=effort]", effort);
  await click(page, "#run-study");
  await finished(page, count, failed);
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
  assert.equal(await compare(page, folder, smallArchive(folder), 3, "quick", 1), 2);
  assert.match(await text(page, ".failed"), /^b\/tree\.nwk, line 1/);
  assert.match(await text(page, ".unpaired"), /notes\.txt/);

  await assertUsable(page);

  await page.reload();
  await finished(page, 3, 1);
  await click(page, ".datasets th:first-child button");
  assert.deepEqual(await names(page), ["c", "b", "<img src=x>"]);
  await click(page, ".datasets tbody button");
  assert.equal(await text(page, ".study .verdict .name"), "c");
  await page.evaluate(() => history.back());
  await page.waitForSelector(".datasets", { visible: true });
  assert.deepEqual(await names(page), ["c", "b", "<img src=x>"]);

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
  const { version } = JSON.parse(texts.find((text) => text.includes('"verdict"')));
  const aged = (text) => text.replaceAll(` ${version} `, " 0.0.1 ").replaceAll(`"${version}"`, '"0.0.1"');
  store.clear();
  const { rows, unpaired } = JSON.parse(list);
  texts[keys.indexOf("list 1")] = JSON.stringify({ rows, unpaired });
  const put = (key, index) => key.startsWith("study") || settled(store.put(aged(texts[index]), aged(key)));
  await Promise.all(keys.map(put));
  return true;
}

test("an older release's study is shown, and redone on resuming", async () => {
  const archive = smallArchive(mkdtempSync(`${tmpdir()}/indelscope-`));
  const page = await visit(`${(await host()).url}#study`);
  await page.waitForSelector("#study-files");
  await upload(page, "#study-files", archive);
  await page.select(".study [name=effort]", "quick");
  await click(page, "#run-study");
  await finished(page, 3, 1);
  await page.waitForFunction(ageStore, { polling: 200 });

  await page.reload();
  await finished(page, 3, 1);
  assert.match(await text(page, ".study p.caution"), /another release \(0\.0\.1\)/);
  await upload(page, "#study-files", archive);
  await page.waitForFunction(() => document.querySelector(".tally").textContent.startsWith("0 of 3"));
  await click(page, "#run-study");
  await finished(page, 3, 1);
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
  await says(page, ".paragraph", /^Deletions outnumber insertions.* as long in introns as in UTRs.* 24 data sets/);
  await page.waitForSelector("#study_comparisons canvas");
  assert.match(await text(page, ".unlike:not(:empty)"), /mean length/);
  await assertUsable(page);

  await page.type("[name=find]", "utr");
  await page.type("[name=group-of-found]", "<b>ends\n");
  await says(page, ".paragraph", /as long in introns as in <b>ends/);
  const rows = (await names(page)).map((name, row) => `${name};${row % 2 ? "odd" : "even"}\r\n`);
  writeFileSync(`${folder}/mine.csv`, `\ufeffGene;Class\r\n${rows.join("")}`);
  await upload(page, "#study-groups", `${folder}/mine.csv`);
  await says(page, ".paragraph", /even to odd|in even as in odd|in odd as in even/);
  await set(page, ".datasets tbody [name=group]", "third");
  await page.waitForFunction(() => document.querySelector(".notes").textContent.includes("third"));
  await page.reload();
  await finished(page, 24);
  assert.equal(await page.$eval(".datasets [name=group][aria-label$='13']", (box) => box.value), "third");
});

test("neither a second batch, a cancelled rerun nor another tab's Forget loses a study", async () => {
  const folder = mkdtempSync(`${tmpdir()}/indelscope-`);
  const { url } = await host();
  const page = await visit(`${url}#study`);
  await drop(page, ".masthead h1", smallArchive(folder));
  await page.waitForSelector(".tally");
  await page.select(".study [name=effort]", "quick");
  await click(page, "#run-study");
  await finished(page, 3, 1);
  await click(page, ".datasets tbody button");
  await page.waitForSelector(".study #events_on_tree canvas");
  await page.click(".back");

  await page.select(".study [name=effort]", "thorough");
  await says(page, ".outdated", /quick effort/);
  await click(page, "#run-study");
  await click(page, ".study .cancel");
  await finished(page, 3, 1);
  await click(page, ".answer [type=checkbox]");
  writeFileSync(`${folder}/study.zip`, await download(page, ".summary .save-all"));

  indelscope(
    root,
    "infer",
    "www/examples/zipf.fasta",
    "www/examples/zipf.nwk",
    "--aligner=none",
    `--out=${folder}/run`,
  );
  await upload(page, "#study-files", `${folder}/run/run.indelscope`);
  await says(page, ".tally", /^1 of 1 data set finished/);
  await says(page, ".shelf", /2 of 3 data sets finished/);
  await page.reload();
  await says(page, ".tally", /^1 of 1 /);
  assert.equal(await valueIn(page, ".study [name=aligner]"), "realign, like MAFFT");
  await click(page, ".join-study");
  await finished(page, 4, 1);

  const other = await visit(`${url}#study`);
  other.once("dialog", (dialog) => dialog.accept());
  await click(other, ".forget");
  await page.bringToFront();
  await click(page, ".not-kept button");
  await page.waitForSelector(".not-kept", { hidden: true });
  await page.reload();
  await finished(page, 4, 1);

  await upload(page, "#study-files", `${folder}/study.zip`);
  await finished(page, 3, 1);
  assert.deepEqual(await download(page, ".summary .save-all"), readFileSync(`${folder}/study.zip`));
});

test("typed groups outlast a reload, their files coming again, and another tab", async () => {
  const folder = mkdtempSync(`${tmpdir()}/indelscope-`);
  const archive = smallArchive(folder);
  writeFileSync(`${folder}/groups.csv`, "b,first\nc,first\n");
  const bring = (page) => upload(page, "#study-files", archive, `${folder}/groups.csv`);
  const box = ".datasets tbody tr:last-child [name=group]";
  const shows = (page, group) =>
    page.waitForFunction((box, group) => document.querySelector(box)?.value === group, { polling: 50 }, box, group);
  const { url } = await host();
  const page = await visit(`${url}#study`);
  await page.waitForSelector("#study-files");
  await bring(page);
  await shows(page, "first");
  await set(page, box, "mine");

  const other = await visit(`${url}#study`);
  await shows(other, "mine");
  await other.waitForSelector(".needs-files");
  await set(other, box, "Ours");
  await page.bringToFront();
  await shows(page, "Ours");

  await page.reload();
  await shows(page, "Ours");
  await bring(page);
  await page.select(".study [name=effort]", "quick");
  await click(page, "#run-study");
  await finished(page, 3, 1);
  await shows(page, "Ours");
  assert.equal(await page.$(".shelf"), null);

  writeFileSync(`${folder}/groups.csv`, "b,second\nc,second\n");
  await bring(page);
  await shows(page, "second");
  await click(page, ".show-study");
  await shows(page, "Ours");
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
