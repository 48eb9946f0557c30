// @ts-check
// The students' page: a box under each question, and its reading as they type.

import { call, copyOf, counted, find, newest, part, warn } from "./common.js";

/** @typedef {{ id: string, html: string, is_long: boolean, draft: string }} Question */
/** @typedef {{ status: string, html: string, fault: string[] | null }} Reading */

/** A browser sends a longer request only while the page is open. */
const LONGEST_PARTING_TEXT = 10_000;

/** @type {Map<string, HTMLTextAreaElement>} */
const boxes = new Map();
/**
 * The text that this tab last saw in the draft. Another one in its box is not saved yet.
 * @type {Map<string, string>}
 */
const saved = new Map();

function showProgress() {
  const count = (/** @type {string} */ status) => document.querySelectorAll(`[data-status=${status}]`).length;
  const open = count("unclear") + count("faulty");
  const read = `${count("read")} of ${counted(boxes.size, "answer")} read`;
  part("#progress").textContent = open > 0 ? `${read}, ${open} to look at` : read;
}

/**
 * @param {HTMLElement} section
 * @param {Reading} reading
 */
function showReading(section, { status, html, fault }) {
  section.dataset.status = status;
  part(".said", section).innerHTML = html;
  const line = part(".fault", section);
  line.hidden = !fault;
  [...line.children].forEach((piece, position) => (piece.textContent = fault?.[position] ?? ""));
  showProgress();
}

/** @param {Question} question */
function addQuestion({ id, html, is_long, draft }) {
  const section = copyOf("#question");
  const box = find("textarea", HTMLTextAreaElement, section);
  section.dataset.question = id;
  part(".asked", section).innerHTML = html;
  Object.assign(box, { value: draft, rows: is_long ? 4 : 1, ariaLabel: `Your answer to ${id}` });
  box.classList.toggle("tall", is_long);
  boxes.set(id, box);
  saved.set(id, draft);
  part("main").append(section);

  const read = newest(async () => showReading(section, await call("read", { question: id, text: box.value })));
  box.addEventListener("input", () => {
    const kept = { question: id, text: box.value, time: Math.round((performance.timeOrigin + performance.now()) * 1000) };
    call("keep", kept, { keepalive: box.value.length < LONGEST_PARTING_TEXT }).then(
      () => {
        saved.set(id, kept.text);
        warn();
      },
      (error) => warn(`What you type now is not saved, so copy it before you leave. ${error.message}`),
    );
    read();
  });
  box.addEventListener("change", read);
  if (draft) read();
}

/** Takes over what was typed in another tab. */
async function refresh() {
  const seen = new Map(saved);
  for (const { id, draft } of /** @type {Question[]} */ ((await call("sheet")).questions)) {
    const box = boxes.get(id);
    if (!box || box.value !== seen.get(id) || box.value === draft) continue;
    box.value = draft;
    saved.set(id, draft);
    box.dispatchEvent(new Event("change"));
  }
}

async function save() {
  await refresh();
  const answers = Object.fromEntries([...boxes].map(([id, box]) => [id, box.value]));
  const address = URL.createObjectURL(new Blob([await call("hand_in", { answers })], { type: "text/plain" }));
  Object.assign(document.createElement("a"), { href: address, download: "answers.txt" }).click();
  warn();
}

async function start() {
  const sheet = await call("sheet");
  document.title = part("h1").textContent = sheet.title;
  part("#owner").textContent = sheet.owner;
  part("#opening").innerHTML = sheet.html;
  sheet.questions.forEach(addQuestion);
  part("#save").addEventListener("click", () => save().catch(warn));
  addEventListener("focus", () => refresh().catch(warn));
  showProgress();
}

start().catch(warn);
