// The page's figures in the docs, measured in Chromium on Linux. Name parts to run only those. Several need
// INDELSCOPE_DATA, `large` and `features` the inputs that the native bench leaves, and the last two
// the reads that deletions.py leaves in the folder INDELSCOPE_READS.

import { execSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { click, download, host, indelscope, launch, open, root, set, text, upload } from "../tests/browser/harness.js";

const { INDELSCOPE_DATA: data, INDELSCOPE_READS: reads } = process.env;
const { url, requests } = await host();
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1].toFixed(3);
const pair = (folder) => ["alignment.fasta", "tree.nwk"].map((name) => `${data}/${folder}/${name}`);

/** Each use has a browser of its own, so that the peak memory of its largest renderer is the page's. */
async function inPage(address, use) {
  const browser = await launch();
  const page = await open(await browser.newPage(), url + address);
  page.setDefaultTimeout(900_000);
  const result = await use(page);
  const peaks = execSync("for p in $(pgrep -f '[t]ype=renderer'); do grep VmHWM /proc/$p/status; done; true", {
    encoding: "utf8",
  });
  await browser.close();
  return { ...result, megabytes: Math.round(Math.max(...peaks.match(/\d+/g)) / 1024) };
}

async function timed(page, button) {
  await click(page, button);
  return {
    seconds: Number((await text(page, ".note")).match(/Finished in ([\d.]+)/)[1]),
    verdict: await text(page, ".verdict h2"),
  };
}

const infer = (files, threads, prepare) =>
  inPage(`?threads=${threads}`, async (page) => {
    await upload(page, "#alignment", ...files);
    await prepare?.(page);
    return timed(page, "#run");
  });

const findDeletions = (reference) =>
  inPage("?threads=2#deletions", async (page) => {
    await upload(page, "#reference", ...[reference, "s11_1.fq", "s11_2.fq"].map((name) => `${reads}/${name}`));
    return timed(page, "#run-deletions");
  });

function natively(...words) {
  const start = performance.now();
  indelscope(reads ?? root, ...words, "--threads=2");
  return (performance.now() - start) / 1000;
}

/** The median and worst milliseconds between frames, while a slider moves at every frame. */
function frames(page, selector) {
  return page.$eval(selector, async (slider) => {
    const times = [];
    for (let step = 0; step <= 60; step++) {
      slider.value = Number(slider.min) + ((slider.max - slider.min) * step) / 60;
      slider.dispatchEvent(new Event("input", { bubbles: true }));
      await new Promise(requestAnimationFrame);
      times.push(performance.now());
    }
    const waits = times.slice(1).map((time, index) => Math.round(time - times[index]));
    return { median: waits.sort((a, b) => a - b)[30], worst: waits[59] };
  });
}

const parts = {
  async download() {
    const megabytes = () => {
      const names = new Set(requests.map((line) => new URL(line.split(" ")[1], url).pathname.slice("/lab/".length)));
      const sizes = [...names]
        .filter((name) => name !== "release.txt")
        .map((name) => gzipSync(readFileSync(`${root}dist/${name || "index.html"}`)).length);
      return (sizes.reduce((a, b) => a + b) / 1e6).toFixed(3);
    };
    await inPage("", async (page) => {
      console.log(`to open the page: ${megabytes()} MB gzipped`);
      await click(page, "#example-zipf");
      await timed(page, "#run");
      console.log(`to its first result: ${megabytes()} MB`);
    });
  },
  async infer() {
    for (const name of ["dna6", "protein16"]) {
      const files = ["000.fasta", "tree.nwk"].map((file) => `${root}tests/data/truth/${name}/${file}`);
      const rounds = [];
      for (let round = 0; round < 3; round++) {
        const [one, two] = [(await infer(files, 1)).seconds, (await infer(files, 2)).seconds];
        rounds.push({ one, two, native: natively("infer", ...files) });
      }
      const over = (figure) => median(rounds.map(figure));
      console.log(
        `${name}: ${over((r) => r.two)} s on two threads, ${over((r) => r.two / r.native)} × the native time;`,
      );
      console.log(`  two threads are ${over((r) => r.one / r.two)} × as fast as one`);
    }
  },
  async real() {
    const folders = readdirSync(`${data}/real`, { withFileTypes: true }).filter((entry) => entry.isDirectory());
    for (const folder of ["yeast/YHR010W", ...folders.map(({ name }) => `real/${name}`)]) {
      console.log(folder, await infer(pair(folder), 2));
    }
  },
  async large() {
    const sizes = readdirSync(`${root}target/tmp/sizes`).map((name) => `${root}target/tmp/sizes/${name}`);
    const genes = ["real/tp53", "genes/mcrb", "genes/sars2-spike", "real/hiv1-genomes"].map(
      (name) => `${data}/${name}`,
    );
    for (const folder of [...genes, ...sizes]) {
      const files = readdirSync(folder).map((name) => `${folder}/${name}`);
      const { seconds, megabytes } = await infer(files, 2);
      const ratio = (seconds / natively("infer", ...files)).toFixed(3);
      console.log(`${folder.split("/").pop()}: ${seconds} s, ${ratio} × the native time; ${megabytes} MB`);
    }
  },
  async features() {
    const seconds = async (work) => {
      const start = performance.now();
      await work();
      return ((performance.now() - start) / 1000).toFixed(1);
    };
    for (const name of readdirSync(`${root}target/tmp/features`)) {
      const folder = `${root}target/tmp/features/${name}`;
      const each = async (page) => {
        await upload(page, "#alignment", `${folder}/alignment.fasta`);
        const read = await seconds(() => page.waitForSelector(".build-tree"));
        const tree = await seconds(() => click(page, ".build-tree").then(() => page.waitForSelector("#run:enabled")));
        const run = (await timed(page, "#run")).seconds;
        const save = await seconds(() => download(page, ".save-run"));
        const html = await seconds(() => download(page, ".save-html"));
        await upload(page, "#alignment", `${folder}/results/run.indelscope`);
        return { read, tree, run, save, html, open: await seconds(() => page.waitForSelector(".check")) };
      };
      console.log(name, await inPage("?threads=2", each));
    }
    const [genes] = readdirSync(`${root}target/tmp/study`).map((name) => `${root}target/tmp/study/${name}`);
    const study = async (page) => {
      await page.waitForSelector("#study-files");
      await upload(page, "#study-files", ...readdirSync(genes).map((name) => `${genes}/${name}`));
      await click(page, "#run-study");
      const isDone = () => document.querySelector(".tally")?.textContent.startsWith("500 of");
      return { seconds: await seconds(() => page.waitForFunction(isDone, { polling: 500 })) };
    };
    console.log("a study of 500 genes", await inPage("?threads=2#study", study));
  },
  async paper() {
    const fullSize = async (page) => {
      await page.select(".infer [name=method]", "as in the paper");
      await page.select(".infer [name=effort]", "all 3,003,000");
    };
    console.log(await infer(pair("yeast/YHR010W"), 2, fullSize));
  },
  async frames() {
    const viewer = async (page) => {
      await upload(page, "#alignment", ...pair("real/hiv1-genomes"));
      await (await page.waitForSelector("#as_read")).scrollIntoView();
      return frames(page, "#as_read [name=zoom]");
    };
    console.log("viewer", await inPage("", viewer));
    console.log("explore", await inPage("#explore", (page) => frames(page, "[name=deletion-rate]")));
  },
  async gaps() {
    const letters = Array.from(randomBytes(10_000), (byte) => "ARNDCQEGHILKMFPSTWYV"[byte % 20]).join("");
    const long = async (page) => {
      await set(page, "[name=first]", letters);
      await set(page, "[name=second]", letters.replaceAll("WA", "").replaceAll("LK", "LKGS"));
      return timed(page, "#run-gaps");
    };
    console.log(await inPage("#gaps", long));
  },
  async deletions() {
    const ratios = [];
    for (let round = 0; round < 3; round++) {
      const native = natively("deletions", "ref.fa", "s11_1.fq", "s11_2.fq", "--sam=out.sam", "--vcf=out.vcf");
      ratios.push((await findDeletions("ref.fa")).seconds / native);
    }
    console.log(`${median(ratios)} × the native time`);
  },
  async genome() {
    const filler = randomBytes(48_000_000).map((byte) => "ACGT".charCodeAt(byte & 3));
    writeFileSync(
      `${reads}/large.fa`,
      Buffer.concat([readFileSync(`${reads}/ref.fa`), Buffer.from(">random\n"), filler]),
    );
    console.log("50 million bases", await findDeletions("large.fa"));
  },
};

for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(parts)) {
  console.log(`\n## ${name}`);
  await parts[name]();
}
