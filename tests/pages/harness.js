// @ts-check
// Starting the program in a temporary folder, and opening its page in Chromium.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { fileURLToPath } from "node:url";

import { chromium } from "playwright-core";

/** @typedef {import("node:test").TestContext} Test */
/** @typedef {import("playwright-core").Page} Page */

export const LAPTOP = { width: 1366, height: 768 };
export const PHONE = { width: 360, height: 740 };

const PROGRAM = resolve(process.env.PULSECHECK ?? fileURLToPath(new URL("../../target/debug/pulsecheck", import.meta.url)));
const places = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
const browser = await chromium.launch({ executablePath: places.find(existsSync) });
after(() => browser.close());

export class Folder {
  /**
   * @param {Test} test
   * @param {Record<string, string>} files
   */
  constructor(test, files) {
    this.test = test;
    this.path = mkdtempSync(join(tmpdir(), "pulsecheck-"));
    test.after(() => rmSync(this.path, { recursive: true }));
    for (const [name, text] of Object.entries(files)) this.write(name, text);
  }

  /** @param {string} name */
  read(name) {
    return readFileSync(join(this.path, name), "utf8");
  }

  /**
   * @param {string} name
   * @param {string} text
   */
  write(name, text) {
    mkdirSync(dirname(join(this.path, name)), { recursive: true });
    writeFileSync(join(this.path, name), text);
  }

  /** @param {string} line the arguments, separated by spaces */
  json(line) {
    const run = spawnSync(PROGRAM, [...line.split(" "), "--json"], { cwd: this.path, encoding: "utf8" });
    assert.ok(run.stdout, run.stderr);
    return JSON.parse(run.stdout);
  }

  /**
   * Starts a command that serves a page, and gives its address.
   * @param {string} line the arguments, separated by spaces
   */
  async serve(line) {
    const child = spawn(PROGRAM, line.split(" "), { cwd: this.path, stdio: ["ignore", "pipe", "ignore"] });
    const exited = once(child, "exit");
    const kill = () => child.kill("SIGKILL") && exited;
    this.test.after(kill);
    const [address] = await Promise.race([once(createInterface(child.stdout), "line"), exited]);
    assert.match(String(address), /^http:/);
    return { address: String(address), kill };
  }
}

/**
 * Opens an address. The test fails if the page has an error, shows a dialog, or asks another server for anything.
 * @param {Test} test
 * @param {string} address
 */
export async function open(test, address, viewport = LAPTOP) {
  const page = await browser.newPage({ viewport });
  /** @type {string[]} */
  const faults = [];
  page.setDefaultTimeout(20_000);
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", (dialog) => faults.push(dialog.message()));
  page.on("request", (request) => new URL(request.url()).origin === new URL(address).origin || faults.push(request.url()));
  test.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(address);
  return page;
}

/**
 * Waits until an element holds a text.
 * @param {Page} page
 * @param {string} selector
 * @param {string | RegExp} hasText
 */
export const shows = (page, selector, hasText) => page.locator(selector, { hasText }).first().waitFor();

/**
 * Nothing scrolls sideways at either width. With `SCREENSHOTS` set to a folder, a picture of each goes there.
 * @param {Page} page
 * @param {string} name
 */
export async function assertFits(page, name) {
  for (const viewport of [PHONE, LAPTOP]) {
    await page.setViewportSize(viewport);
    const widths = await page.$$eval("html, main", (parts) => parts.map((own) => own.scrollWidth - own.clientWidth));
    if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}-${viewport.width}.png`) });
    assert.deepEqual(widths, [0, 0], `${name} at ${viewport.width}`);
  }
}
