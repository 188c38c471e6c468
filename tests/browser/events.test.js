import assert from "node:assert/strict";
import { test } from "node:test";
import { click, download, examples, host, indelscope, picture, set, settled, text, unfold, upload } from "./harness.js";
import { visit } from "./suite.js";

const rows = (page) =>
  page.$$eval("#events tbody tr", (rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent)));

/** Clicks with the mouse along a line of the canvas, until an event is chosen. */
async function clickAlong(page, y, from, to) {
  const canvas = await page.$("#events_on_tree canvas");
  await canvas.scrollIntoView();
  const before = await page.$$eval("#events tr.open td", (cells) => cells[0]?.textContent);
  const box = await canvas.boundingBox();
  for (let x = from * box.width; x < to * box.width; x += 3) {
    await page.mouse.click(box.x + x, box.y + y);
    const chosen = await page.$$eval("#events tr.open td", (cells) => cells[0]?.textContent);
    if (chosen !== before) return Number(chosen);
  }
  assert.fail("no click chose an event");
}

test("events are numbered by a reference, filtered, and found from the tree and from a gap", async () => {
  const page = await visit((await host()).url);
  await upload(page, "#alignment", `${examples}/zipf.fasta`, `${examples}/zipf.nwk`);
  await page.waitForSelector(".infer [name=reference]");
  await page.select(".infer [name=reference]", "t1");
  await page.select(".infer [name=effort]", "quick");
  await click(page, "#run");
  const saved = (await download(page, ".save")).toString();
  const native = indelscope(examples, "infer", "zipf.fasta", "zipf.nwk", "--effort=quick", "--reference=t1", "--json");
  assert.equal(saved, native);
  await unfold(page, "events");
  const { events, ancestry } = JSON.parse(saved);
  assert.deepEqual(
    (await rows(page)).map((cells) => cells[1]),
    events.map((event) => event.reference.label),
  );

  const plain = await picture(page, "#events_on_tree");
  await click(page, "#events tbody tr:nth-child(3) button");
  assert.match(await text(page, ".report .chosen"), /^Event 3, /);
  assert.notEqual(await picture(page, "#events_on_tree"), plain);

  // The first row is drawn 60 pixels down, with its tip's branch on the left.
  const first = ancestry.tree.match(/[^(:]+/)[0];
  assert.deepEqual(events[(await clickAlong(page, 60, 0.1, 0.35)) - 1].taxa.includes(first), true);
  const ofGap = events[(await clickAlong(page, 60, 0.5, 1)) - 1];
  assert.ok(ofGap.kind === "insertion" || ofGap.taxa.includes(first));

  await page.select("#events [name=kind]", "deletions");
  await page.select("#events [name=support]", "0.9 or more");
  await set(page, "#events [name=shortest]", "2");
  await settled(page);
  const passing = events.filter(({ kind, support, length }) => kind === "deletion" && support >= 0.9 && length >= 2);
  assert.ok(passing.length > 0 && passing.length < events.length);
  assert.equal((await rows(page)).length, passing.length);
  assert.ok((await download(page, ".save-events")).includes("ancestry/jalview.features"));
});
