// @ts-check
// What a teaching assistant does with `pulsecheck review`.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { Folder, assertFits, open, shows } from "./harness.js";

const ATTACK = "<img src=x onerror=alert(1)><script>alert(2)</script>";
const FILES = {
  "hw.toml": String.raw`title = "Homework 3"
[[question]]
id = "q1"
points = 2
prompt = 'How many parameters has a network with widths $2, 3, 2$?'
key = "3*3 + 4*2"
solution = 'A layer with $m$ inputs and $n$ units has $(m + 1) n$.'
[[question]]
id = "q2"
points = 3
prompt = 'Write $\max(x, y)$ as a network.'
key = "max(x, y)"
for = "x in R, y in R"
network = { hidden_layers = 1, neurons = 3 }
`,
  "class.csv": `student,q1,q2
ada,17,"relu(x - y) + relu(y) - relu(-y"
bo,$17$ or 18,relu(x - y) + relu(y) - relu(-y)
cy,17 or 18.,relu(u - y) + relu(y) - relu(-y)
di,17  or 18,relu(u-y)+relu(y)-relu(-y)
ed,16,${ATTACK}${"x".repeat(150)}
`,
};
const CLASS = "hw.toml class.csv --out marks";

/**
 * @param {import("./harness.js").Test} context
 * @param {Folder} folder
 */
async function desk(context, folder = new Folder(context, FILES)) {
  const server = await folder.serve(`review ${CLASS}`);
  const page = await open(context, server.address);
  await page.waitForSelector("article[data-group]");
  return { folder, server, page };
}

/** @param {Folder} folder */
function scores(folder) {
  return folder.json(`grade ${CLASS}`).students.map((/** @type {{ score: number }} */ own) => own.score);
}

test("groups are decided by keys, with comments, retyping and undoing", async (context) => {
  const folder = new Folder(context, FILES);
  assert.deepEqual(scores(folder), [null, null, null, null, null]);
  const { page } = await desk(context, folder);
  assert.deepEqual(await page.locator("nav .size").allTextContents(), ["3", "2", "1", "1"]);
  await shows(page, "#prompt", "How many parameters");
  await shows(page, "#key", "17");
  await shows(page, "#typeset math", "17");
  await shows(page, "#reason", "may change the meaning");

  await page.keyboard.press("c");
  await page.keyboard.type(String.raw`Give **one** value: $\frac{34}{2}$.`);
  await shows(page, "#commented mfrac", "342");
  await assertFits(page, "desk-comment");
  await page.keyboard.press("Enter");
  await page.keyboard.press("h");
  await shows(page, "#answer", "relu(u");
  assert.equal(folder.read("marks/decisions.csv").split(",2,1,").length - 1, 3);
  assert.ok((await page.locator("#reason math").count()) > 0);

  await page.keyboard.press("9");
  await shows(page, "#warning", "not from 0 to 3 points");
  await page.keyboard.press("0");
  await shows(page, "#answer", "relu(x");
  await page.keyboard.press("u");
  await shows(page, "#progress", "4 answers in 3 groups");
  await shows(page, "#answer", "relu(u");
  await page.keyboard.press("p");
  await page.keyboard.type("2.5\n");

  await shows(page, "#answer", "relu(x");
  await page.keyboard.press("r");
  await page.keyboard.press("End");
  await page.keyboard.type(")");
  await shows(page, "#accept", "Give 3 of 3");
  await assertFits(page, "desk-retyped");
  await page.keyboard.press("Enter");

  await shows(page, "#answer", ATTACK);
  assert.equal(await page.locator("main img, main script, nav img").count(), 0);
  await assertFits(page, "desk-long");
  await page.click("[data-share=none]");
  await shows(page, "#progress", "All are decided");
  await page.click("#finish");
  await shows(page, "#report", "cy: q1 from review to 1, q2 from review to 2.5");
  await assertFits(page, "desk-finished");
  assert.match(folder.read("marks/feedback/bo.html"), /Give <strong>one<\/strong> value: <math.*<mfrac>/);
  assert.deepEqual(scores(folder), [5, 4, 3.5, 3.5, 0]);

  await page.reload();
  await page.waitForSelector("article[data-group]");
  await page.keyboard.press("x");
  await shows(page, "#progress", "3 answers in 1 group");
  await page.keyboard.press("u");
  await page.keyboard.press("u");
  await shows(page, "#progress", "1 answer in 1 group");
  assert.deepEqual(scores(folder), [5, 4, 3.5, 3.5, null]);
});

test("a second tab, an editor and a killed program lose no decision", async (context) => {
  const { folder, server, page } = await desk(context);
  const second = await open(context, server.address);
  await second.waitForSelector("article[data-group]");
  await page.keyboard.press("f");
  await shows(page, "#progress", "4 answers");
  await second.keyboard.press("0");
  await shows(second, "#warning", "decided elsewhere");
  await shows(second, "#state", "Saved: 2 of 2");

  const [header, ...rows] = folder.read("marks/decisions.csv").trimEnd().split("\r\n");
  const edited = [`${header},checked by`, ...rows.map((row) => `${row},me`), "ed,q1,,,,,1.5,By hand.,,you"];
  folder.write("marks/decisions.csv", edited.join("\n"));
  await page.keyboard.press("1");
  await shows(page, "#progress", "2 answers");
  await server.kill();
  assert.match(folder.read("marks/decisions.csv"), /checked by.*1\.5,By hand\.,,you/s);
  await page.keyboard.press("f");
  await shows(page, "#warning", "does not answer");

  await shows((await desk(context, folder)).page, "#progress", "2 answers in 2 groups");
  const marks = folder.json(`grade ${CLASS}`).students.map((/** @type {any} */ own) => own.answers.map((/** @type {any} */ one) => one.points));
  assert.deepEqual(marks, [[2, null], [2, 3], [2, 1], [2, 1], [1.5, null]]);
});

test("the written queue is grouped, and fits the screen", async (context) => {
  const folder = new Folder(context, FILES);
  scores(folder);
  const page = await open(context, pathToFileURL(join(folder.path, "marks/review.html")).href);
  assert.deepEqual(await page.locator("h2").allTextContents(), ["q1: 3 students", "q2: 2 students", "q2: 1 student", "q2: 1 student"]);
  await shows(page, "blockquote", ATTACK);
  await assertFits(page, "review");
});
