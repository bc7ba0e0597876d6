// Sorting, filtering and copy buttons. Every page can be read without this script, and it never
// turns text into markup.
"use strict";

/** A long table shows this many rows at first, and as many more at each request. */
const rowsAtOnce = 200;

/** The filters that are lists of words in an item's data attributes. */
const facets = ["implementation", "verdict", "state"];

/**
 * @param {string} label
 * @param {() => void} action
 * @returns {HTMLButtonElement}
 */
function makeButton(label, action) {
  const button = document.createElement("button");
  button.type = "button";
  button.textContent = label;
  button.addEventListener("click", action);
  return button;
}

/**
 * @param {string} label
 * @param {HTMLElement} text
 * @returns {HTMLButtonElement}
 */
function makeCopyButton(label, text) {
  const button = makeButton(label, async () => {
    try {
      await navigator.clipboard.writeText(text.textContent ?? "");
      button.textContent = "Copied";
    } catch {
      // Browsers withhold the clipboard from a page that is served without TLS.
      text.closest("details")?.setAttribute("open", "");
      getSelection()?.selectAllChildren(text);
      button.textContent = "Selected";
    }
    setTimeout(() => (button.textContent = label), 2000);
  });
  return button;
}

/** @param {Iterable<[string, string]>} entries What to set in the address; "" takes a key out. */
function updateAddress(entries) {
  const address = new URL(location.href);
  for (const [name, value] of entries) {
    if (value) address.searchParams.set(name, value);
    else address.searchParams.delete(name);
  }
  history.replaceState(null, "", address);
}

/**
 * @param {HTMLTableElement} table
 * @param {HTMLTableCellElement} heading
 * @param {boolean} descending
 */
function sortBy(table, heading, descending) {
  const numeric = heading.classList.contains("number");
  const collator = new Intl.Collator("en", { numeric: true });
  const body = table.tBodies[0];
  const entries = [...body.rows].map((row) => {
    const cell = row.cells[heading.cellIndex];
    const key = cell.dataset.key ?? cell.textContent ?? "";
    return { row, key: numeric ? key.replaceAll(",", "") : key };
  });
  entries.sort((a, b) => collator.compare(a.key, b.key) * (descending ? -1 : 1));
  // Emptied first: taking thousands of rows out one by one is slow.
  body.replaceChildren();
  for (const { row } of entries) body.append(row);
  table.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
  document.dispatchEvent(new Event("sorted"));
}

/**
 * Rows that tie stay as they were, so the address keeps each sort that still has an effect. In
 * "?sort=-open-findings,rank" the first is the latest, and its minus means descending.
 * @param {HTMLTableElement} table
 */
function makeSortable(table) {
  const headings = [...(table.tHead?.querySelectorAll("th") ?? [])];
  const names = headings.map((one) => (one.textContent ?? "").toLowerCase().replaceAll(" ", "-"));
  /** @param {string} key */
  const columnOf = (key) => names.indexOf(key.replace(/^-/, ""));
  const asked = new URLSearchParams(location.search).get("sort") ?? "";
  let keys = asked.split(",").filter((key) => columnOf(key) >= 0);
  for (const key of [...keys].reverse()) sortBy(table, headings[columnOf(key)], key.startsWith("-"));
  headings.forEach((heading, column) => {
    const sortNext = () => {
      const order = heading.getAttribute("aria-sort");
      const isCount = heading.classList.contains("number") && heading.cellIndex > 0;
      const descending = order === null ? isCount : order === "ascending";
      sortBy(table, heading, descending);
      keys = keys.filter((key) => columnOf(key) !== column);
      keys.unshift((descending ? "-" : "") + names[column]);
      updateAddress([["sort", keys.join(",")]]);
    };
    heading.replaceChildren(makeButton(heading.textContent ?? "", sortNext));
  });
}

/** @returns {HTMLElement[]} The findings on this page, in their present order. */
function findingItems() {
  return Array.from(document.querySelectorAll("[data-verdict]"));
}

/**
 * @param {HTMLElement} item
 * @param {string} facet
 * @returns {string[]}
 */
function wordsOf(item, facet) {
  return (item.dataset[facet] ?? "").split(",").filter(Boolean);
}

/**
 * Offers the words that occur, unless the page gave options, and chooses as the address says.
 * @param {HTMLFormElement} form
 */
function prepareFilters(form) {
  const query = new URLSearchParams(location.search);
  const items = findingItems();
  for (const select of form.querySelectorAll("select")) {
    if (select.options.length === 1) {
      const words = new Set(items.flatMap((item) => wordsOf(item, select.name)));
      for (const word of words) select.add(new Option(word));
    }
    const wanted = query.get(select.name) ?? "";
    // A value that does not occur is offered too, so that it is seen to match nothing.
    if (![...select.options].some((option) => option.value === wanted)) select.add(new Option(wanted));
    select.value = wanted;
    select.disabled = select.options.length === 1;
  }
  for (const input of form.querySelectorAll("input")) input.value = query.get(input.name) ?? "";
}

/**
 * @param {HTMLFormElement} form
 * @returns {[string, string][]} Each filter with its value, which is empty if it is not set.
 */
function filtersOf(form) {
  return Array.from(new FormData(form), ([name, value]) => [name, String(value)]);
}

/**
 * @param {string} own Such as "open:cjson", or "open-in-run:cjson:2..5" for each of those runs.
 * @param {string} wanted
 * @returns {boolean}
 */
function isBehind(own, wanted) {
  const range = /^(open-in-run:.*:)(\d+)\.\.(\d+)$/.exec(own);
  if (range === null) return own === wanted;
  const run = Number(wanted.slice(range[1].length));
  return wanted.startsWith(range[1]) && Number(range[2]) <= run && run <= Number(range[3]);
}

/**
 * @param {HTMLElement} item
 * @param {Map<string, string>} chosen
 * @returns {boolean}
 */
function passes(item, chosen) {
  const figure = chosen.get("figure");
  if (figure && !wordsOf(item, "figure").some((own) => isBehind(own, figure))) return false;
  const fits = facets.every((facet) => {
    const word = chosen.get(facet);
    return !word || wordsOf(item, facet).includes(word);
  });
  const words = (chosen.get("text") ?? "").toLowerCase().split(/\s+/).filter(Boolean);
  if (!fits || words.length === 0) return fits;
  const text = [item.textContent, item.dataset.words, item.dataset.figure].join(" ").toLowerCase();
  return words.every((word) => text.includes(word));
}

/**
 * Says which figure the list is cut down to, if it is, with a button to see all.
 * @param {HTMLFormElement} form
 */
function showFigure(form) {
  const input = /** @type {HTMLInputElement} */ (form.elements.namedItem("figure"));
  if (!input.value) return;
  const note = document.createElement("p");
  note.className = "callout behind";
  const label = input.value
    .replace(/^open-in-run:(.*):/, "open against $1 after run ")
    .replace(/^(found|fixed|back):/, "$1 in run ")
    .replace(":", ": ");
  note.append(
    `Only the findings behind one figure (${label}).`,
    makeButton("Show all", () => {
      input.value = "";
      note.remove();
      form.dispatchEvent(new Event("change"));
    }),
  );
  form.append(note);
}

/** @param {HTMLFormElement} form */
function makeFilters(form) {
  const further = /** @type {HTMLElement | null} */ (document.querySelector(".further"));
  const output = /** @type {HTMLOutputElement} */ (form.querySelector("output"));
  let limit = further ? rowsAtOnce : Infinity;

  const apply = () => {
    const chosen = new Map(filtersOf(form));
    const items = findingItems();
    let matches = 0;
    for (const item of items) item.hidden = !passes(item, chosen) || ++matches > limit;
    output.value = `${matches.toLocaleString("en")} of ${items.length.toLocaleString("en")}`;
    if (further) further.hidden = matches <= limit;
  };

  form.addEventListener("submit", (event) => event.preventDefault());
  for (const change of ["input", "change"]) {
    form.addEventListener(change, () => {
      apply();
      updateAddress(filtersOf(form));
    });
  }
  further?.addEventListener("click", () => {
    limit += rowsAtOnce;
    apply();
  });
  document.addEventListener("sorted", apply);
  prepareFilters(form);
  showFigure(form);
  apply();
  form.hidden = false;
}

function unfoldTarget() {
  const target = document.getElementById(location.hash.slice(1));
  if (target instanceof HTMLDetailsElement) target.open = true;
}

for (const text of document.querySelectorAll("pre")) {
  const box = text.parentElement;
  if (box?.classList.contains("copy")) text.after(makeCopyButton("Copy", text));
  if (box?.classList.contains("issue")) box.before(makeCopyButton("Copy as an issue", text));
}
for (const table of document.querySelectorAll("table")) {
  if (table.classList.contains("sortable")) makeSortable(table);
}
for (const form of document.forms) makeFilters(form);
addEventListener("hashchange", unfoldTarget);
unfoldTarget();
