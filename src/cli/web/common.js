// @ts-check
// What both pages share. Markup comes only from the program; all else is set as text.

/**
 * Asks the program, and throws its reason if it refuses.
 * @param {string} name
 * @param {object} fields
 * @param {RequestInit} options
 * @returns {Promise<any>}
 */
export async function call(name, fields = {}, options = {}) {
  const request = fetch("call", { method: "POST", body: JSON.stringify({ [name]: fields }), ...options });
  const response = await request.catch(() => {
    throw new Error("pulsecheck does not answer. Start it again, and open the address that it prints.");
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/**
 * The first element that matches, which must be of this type.
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @param {ParentNode} within
 * @returns {T}
 */
export function find(selector, type, within = document) {
  const found = within.querySelector(selector);
  if (found instanceof type) return found;
  throw new Error(`The page has no ${selector}.`);
}

/**
 * @param {string} selector
 * @param {ParentNode} within
 */
export const part = (selector, within = document) => find(selector, HTMLElement, within);

/**
 * A copy of what a template holds.
 * @param {string} selector
 */
export const copyOf = (selector) => part("*", document.importNode(find(selector, HTMLTemplateElement).content, true));

/**
 * Shows a message above the page, or takes it away.
 * @param {unknown} message
 */
export function warn(message = "") {
  part("#warning").textContent = message instanceof Error ? message.message : String(message);
}

/**
 * A function that does `work` for the newest of its calls. While one runs, only the last of the later ones waits.
 * @param {() => Promise<void>} work
 */
export function newest(work) {
  /** @type {Promise<void> | null} */
  let running = null;
  let isWanted = false;
  async function run() {
    while (isWanted) {
      isWanted = false;
      await work().catch(warn);
    }
    running = null;
  }
  return () => {
    isWanted = true;
    return (running ??= run());
  };
}

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
