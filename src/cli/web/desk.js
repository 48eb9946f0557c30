// @ts-check
// The review desk. The table of decisions is the one store: what is shown here is what the program last read from it.

import { call, copyOf, counted, find, newest, part, warn } from "./common.js";

/** @typedef {{ points: string, comment: string }} Entry */
/** @typedef {{ question: string, out_of: string, answer: string, entries: Entry[] }} Group */
/** @typedef {{ group: number, before: Entry[], after: Entry[] }} Step */
/** @typedef {{ student: string, questions: { id: string, from: string | null, to: string | null }[] }} Change */

const comment = find("#comment", HTMLTextAreaElement);
const retyped = find("#retyped", HTMLTextAreaElement);
const points = find("#points", HTMLInputElement);
const lines = part("nav ol").children;

/** @type {Group[]} */
let groups = [];
let current = 0;
/** Points go only to a group that is on the screen. */
let isShown = false;
/** @type {Step[]} */
const history = JSON.parse(sessionStorage.getItem(location.pathname) ?? "[]");
/** @type {Entry | null} */
let judged = null;
let lastAction = Promise.resolve();

/**
 * Runs an action after those before it, so that each starts from what the last one saved.
 * @param {() => Promise<unknown>} action
 */
function inTurn(action) {
  lastAction = lastAction.then(action).then(() => {}, warn);
}

const isOpen = (/** @type {Entry} */ entry) => entry.points === "";

/** @param {Group} group */
function given({ entries }) {
  return [...new Set(entries.map((entry) => entry.points || "open"))].join(", ");
}

/** @param {number} index */
function showLine(index) {
  const group = groups[index];
  const line = lines[index] ?? part("nav ol").appendChild(copyOf("#line"));
  part(".size", line).textContent = String(group.entries.length);
  part(".id", line).textContent = group.question;
  part(".text", line).textContent = group.answer;
  part(".given", line).textContent = group.entries.every(isOpen) ? "" : given(group);
  line.classList.toggle("decided", !group.entries.some(isOpen));
  part("button", line).onclick = () => inTurn(() => show(index));
}

function showState() {
  const open = groups.map((group) => group.entries.filter(isOpen).length).filter((count) => count > 0);
  const answers = counted(open.reduce((sum, count) => sum + count, 0), "answer");
  part("#progress").textContent = open.length > 0 ? `Open: ${answers} in ${counted(open.length, "group")}` : "All are decided";
  find("#undo", HTMLButtonElement).disabled = history.length === 0;
  const group = groups[current];
  if (!group) return;
  part("#state").textContent = group.entries.every(isOpen) ? `Out of ${group.out_of}:` : `Saved: ${given(group)} of ${group.out_of}`;
}

const previewComment = newest(async () => {
  part("#commented").innerHTML = await call("comment", { text: comment.value });
});

const judge = newest(async () => {
  const [group, text] = [current, retyped.value];
  const mark = text.trim() ? await call("retype", { group, text }) : { html: "", points: null };
  if (group !== current || text !== retyped.value) return;
  judged = mark.points === null ? null : { points: mark.points, comment: mark.comment };
  part("#judged").innerHTML = mark.html;
  Object.assign(part("#accept"), { hidden: !judged, textContent: `Give ${mark.points} of ${groups[group].out_of} (Enter)` });
});

/** @param {number} index */
async function show(index) {
  if (!groups[index]) return;
  isShown = false;
  const card = await call("card", { group: index });
  lines[current].removeAttribute("aria-current");
  current = index;
  lines[index].setAttribute("aria-current", "true");
  lines[index].scrollIntoView({ block: "nearest" });
  part("#count").textContent = counted(card.students.length, "student");
  part("#students").textContent = card.students.join(", ");
  part("#answer").textContent = card.answer;
  part("#earlier").textContent = card.earlier.map((/** @type {Group} */ own) => `Their answer to ${own.question}: ${own.answer}`).join("\n");
  part("#typeset").innerHTML = card.answer_html;
  part("#reason").innerHTML = card.reason_html;
  part("#prompt").innerHTML = card.prompt_html;
  part("#key").innerHTML = card.key_html;
  for (const [share, value] of Object.entries(card.points)) part(`[data-share=${share}] span`).textContent = value;
  comment.value = comment.defaultValue = groups[index].entries[0].comment;
  retyped.value = points.value = "";
  judged = null;
  part("#accept").hidden = true;
  part("#judged").replaceChildren();
  part("main").scrollTop = 0;
  part("article").dataset.group = String(index);
  previewComment();
  showState();
  isShown = true;
}

/**
 * Whether the step was saved. It is not if the table has changed since this tab saw it.
 * @param {Step} step
 */
async function save(step) {
  const { saved, entries } = await call("decide", step);
  groups[step.group].entries = entries;
  warn(saved ? "" : "Nothing was changed: this group was decided elsewhere in the meantime. That decision is shown now.");
  showLine(step.group);
  if (!saved) await show(step.group);
  return saved;
}

/** @param {Step[]} steps */
function remember(steps) {
  sessionStorage.setItem(location.pathname, JSON.stringify(steps.slice(-100)));
  showState();
}

/** @param {(entry: Entry, all: Entry[]) => Entry} edit */
async function change(edit) {
  const [group, before] = [current, groups[current].entries];
  const after = before.map((entry) => edit(entry, before));
  if (JSON.stringify(after) === JSON.stringify(before)) return true;
  if (!(await save({ group, before, after }))) return false;
  history.push({ group, before, after: groups[group].entries });
  remember(history);
  return true;
}

/**
 * Where a part of a group was decided by hand, the points go to the rest.
 * @param {string} value
 * @param {string} remark what to say if the reviewer has said nothing
 */
function decide(value, remark = "") {
  if (!isShown) return;
  isShown = false;
  inTurn(async () => {
    try {
      const isSaved = await change((entry, all) =>
        isOpen(entry) || !all.some(isOpen) ? { points: value, comment: entry.comment || remark } : entry,
      );
      const order = groups.map((_, offset) => (current + offset) % groups.length);
      if (isSaved) await show(order.find((index) => groups[index].entries.some(isOpen)) ?? current);
    } finally {
      isShown = true;
    }
  });
}

function saveComment() {
  const text = comment.value.trim();
  if (text === comment.defaultValue) return;
  comment.defaultValue = text;
  inTurn(() => change((entry, all) => (isOpen(entry) || !all.some(isOpen) ? { ...entry, comment: text } : entry)));
}

async function undo() {
  const step = history.at(-1);
  if (!step) return;
  await save({ group: step.group, before: step.after, after: step.before });
  history.pop();
  remember(history);
  await show(step.group);
}

/**
 * @param {HTMLElement} list
 * @param {string[]} texts
 */
function fill(list, texts) {
  list.replaceChildren(...texts.map((textContent) => Object.assign(document.createElement("li"), { textContent })));
}

async function finish() {
  const report = part("#report");
  report.hidden = false;
  part("p", report).textContent = "Marking again…";
  const { changed, open } = await call("finish").catch((error) => {
    report.hidden = true;
    throw error;
  });
  const line = (/** @type {Change} */ { student, questions }) =>
    `${student}: ${questions.map(({ id, from, to }) => `${id} from ${from ?? "review"} to ${to ?? "review"}`).join(", ")}`;
  part("p", report).textContent = `The marks and the feedback are written, with ${counted(open, "answer")} still open. Marks have changed for ${counted(changed.length, "student")}.`;
  fill(part("ul", report), changed.map(line));
  part("main").scrollTop = 0;
}

async function load() {
  const queue = await call("queue");
  groups = queue.groups;
  document.title = part("h1").textContent = queue.title;
  part("h1").title = `Decisions are saved in ${queue.table}`;
  part("#notes").hidden = queue.warnings.length === 0;
  part("#notes summary").textContent = counted(queue.warnings.length, "warning");
  fill(part("#notes ul"), queue.warnings);
  part("#empty").hidden = groups.length > 0;
  part("article").hidden = part(".bar").hidden = groups.length === 0;
  groups.forEach((_, index) => showLine(index));
  showState();
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const { key, target } = event;
  if (target instanceof HTMLTextAreaElement || target instanceof HTMLInputElement) {
    const isDone = key === "Enter" && !event.shiftKey && !event.isComposing && target !== points;
    if (isDone) event.preventDefault();
    if (isDone && target === retyped) judge().then(() => part("#accept").click());
    else if (isDone || key === "Escape") target.blur();
    return;
  }
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || !/^\w$/.test(key)) return;
  const field = { c: comment, r: retyped, p: points }[key];
  const button = document.querySelector(`[data-key="${key}"]`);
  if (field === retyped && !retyped.value) retyped.value = part("#answer").textContent ?? "";
  if (field) field.focus();
  else if (button instanceof HTMLElement) button.click();
  else if (/\d/.test(key)) decide(key);
  else return;
  event.preventDefault();
}

for (const share of ["none", "half", "full"]) {
  const button = part(`[data-share=${share}]`);
  button.addEventListener("click", () => decide(part("span", button).textContent ?? ""));
}
part("form").addEventListener("submit", (event) => {
  event.preventDefault();
  points.blur();
  if (points.value.trim()) decide(points.value.trim());
});
part("#accept").addEventListener("click", () => {
  if (!judged) return;
  retyped.blur();
  decide(judged.points, judged.comment);
});
retyped.addEventListener("input", () => {
  judged = null;
  part("#accept").hidden = true;
  judge();
});
comment.addEventListener("input", previewComment);
comment.addEventListener("blur", saveComment);
part("#reopen").addEventListener("click", () => inTurn(() => change((entry) => ({ ...entry, points: "" }))));
part("#undo").addEventListener("click", () => inTurn(undo));
part("#previous").addEventListener("click", () => inTurn(() => show(current - 1)));
part("#next").addEventListener("click", () => inTurn(() => show(current + 1)));
part("#finish").addEventListener("click", () => inTurn(finish));
addEventListener("keydown", onKey);
// Another tab, or an editor, may have changed the table.
addEventListener("focus", () => inTurn(load));

inTurn(async () => {
  await load();
  await show(Math.max(0, groups.findIndex((group) => group.entries.some(isOpen))));
});
