// @ts-check
// What a student does with `pulsecheck practice`.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { Folder, assertFits, open, shows } from "./harness.js";

const EXAMPLE = readFileSync(new URL("../../examples/assignment.toml", import.meta.url), "utf8");
const PROOF = `[[question]]
id = "p"
prove = """
theorem bound
  given a in [0, 1]
  show a^3 <= a
end
"""
`;

const TWO = "[[question]]\nid = 'q1'\nkey = 1\n[[question]]\nid = 'q2'\nmanual = true";

/** @param {string} id */
const question = (id) => `[data-question="${id}"]`;

/**
 * @param {import("./harness.js").Test} context
 * @param {string} assignment
 * @param {string} copy
 */
async function practice(context, assignment, copy) {
  const folder = new Folder(context, { "hw.toml": assignment });
  folder.json("sheet hw.toml -o copy.toml");
  const server = await folder.serve(`practice ${copy}`);
  const page = await open(context, server.address);
  const type = (/** @type {string} */ id, /** @type {string} */ text) => page.fill(`${question(id)} textarea`, text);
  return { folder, server, page, type };
}

test("a student sees each reading, keeps a draft, and saves a file that is marked", async (context) => {
  const { folder, server, page, type } = await practice(context, EXAMPLE, "copy-2.toml");
  await shows(page, question("q1"), "distance");
  assert.equal(await page.locator("textarea").count(), 10);

  await type("q1", "half of 1/20");
  await shows(page, `${question("q1")} mark`, "half");
  await shows(page, "#progress", "1 to look at");
  await assertFits(page, "practice-top");
  await type("q1", String.raw`The distance is $\frac{1}{40}$.`);
  await shows(page, `${question("q1")}[data-status=read] mfrac`, "140");
  await shows(page, question("q1"), /Passed over.*The distance is/);

  await type("q2", "h1 = relu(x - 1)\nh2 = relu(x - 3/2)\ny = 2h1 - 2h2");
  await shows(page, question("q2"), "2 hidden units in one layer");
  assert.equal(await page.locator(`${question("q2")} .reading svg`).count(), 2);
  await page.locator(`${question("q2")} .reading`).scrollIntoViewIfNeeded();
  await assertFits(page, "practice-network");
  await type("q3", "y + relu(x - y)");
  await shows(page, `${question("q3")}[data-status=faulty]`, "skip connection:");

  await type("q6", "= 2tγ - 2γ² + 4γ²/3\n= 2tγ - 2γ²/3");
  await shows(page, question("q6"), "Every step holds");
  await type("q6", "= 2tγ - 2γ² + 4γ²/3\n= 2tγ - γ²/3");
  await shows(page, question("q6"), /Link 2.*is false/s);
  await page.locator(`${question("q6")} .reading`).scrollIntoViewIfNeeded();
  await assertFits(page, "practice-chain");
  await type("q8", "<img src=x onerror=alert(1)>");
  await shows(page, question("q8"), "not one of the choices");

  await type("q9", "0.299");
  await page.reload();
  await shows(page, question("q6"), /Link 2.*is false/s);
  assert.equal(await page.inputValue(`${question("q9")} textarea`), "0.299");

  await server.kill();
  await type("q4", "1/50");
  await shows(page, "#warning", "does not answer");
  const again = await open(context, (await folder.serve("practice copy-2.toml")).address);
  await shows(again, "#progress", "3 of 10 answers read");
  const [download] = await Promise.all([again.waitForEvent("download"), again.click("#save")]);
  folder.write("class/ada.txt", readFileSync(await download.path(), "utf8"));
  const [ada] = folder.json("grade hw.toml class").students;
  assert.equal(ada.variant, "2");
  assert.equal(
    ada.answers.map((/** @type {{ code: string }} */ answer) => answer.code).join(" "),
    "correct correct skip-connection blank blank blank false-link blank unreadable correct",
  );
});

test("a line that would be taken for a label stops the saving", async (context) => {
  const { page, type } = await practice(context, TWO, "copy.toml");
  await type("q1", "1");
  await type("q2", "As follows.\nq1: is easier");
  await page.click("#save");
  await shows(page, "#warning", "q2 would not arrive as it is typed");
});

test("an older tab hands in what was typed in a newer one", async (context) => {
  const { server, page } = await practice(context, TWO, "copy.toml");
  await shows(page, "#progress", "0 of 2");
  const newer = await open(context, server.address);
  await newer.fill(`${question("q1")} textarea`, "42");
  await shows(newer, "#progress", "1 of 2");
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#save")]);
  assert.match(readFileSync(await download.path(), "utf8"), /q1:\n42/);
});

test("the first false step of a proof is shown", async (context) => {
  const { page, type } = await practice(context, PROOF, "copy.toml");
  await type("p", "have a^3 <= a^2\nhave a^2 <= a/2\nhave a <= 0");
  await shows(page, `${question("p")}[data-status=faulty]`, "Line 2");
  await type("p", "have a^3 <= a^2\nhave a^2 <= * a");
  await shows(page, `${question("p")}[data-status=unclear] mark`, "*");
});
