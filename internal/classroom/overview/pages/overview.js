const form = document.querySelector("#filters");
const fields = form.elements;
const body = document.querySelector("#students tbody");
const rows = [...body.rows];
const headers = [...document.querySelectorAll("#students th")];
const order = new Intl.Collator(undefined, { numeric: true });
let sort = 0; // the column, counted from 1, and negative for descending

const plainLetters = { ø: "o", ł: "l", đ: "d", ð: "d", ı: "i", ß: "ss", æ: "ae", œ: "oe", "’": "'" };

function fold(text) {
  const bare = text.trim().toLowerCase().normalize("NFKD").replace(/\p{M}/gu, "");
  return [...bare].map(letter => plainLetters[letter] ?? letter).join("");
}

const tests = {
  status: (row, status) => row.dataset.status.split(" ").includes(status),
  same: (row, label) => row.dataset.same === label,
  rule(row, rule) {
    const outcomes = fields.outcome.value ? [fields.outcome.value] : ["failed", "blocked", "not-run"];
    return outcomes.some(outcome => row.dataset.rules.split(" ").includes(rule + ":" + outcome));
  },
};

// A rule, status or label typed in full means just that. Anything else is looked for in names, ids and notes.
function searchFor(text) {
  const words = fold(text).split(/\s+/);
  const hasWords = cells => words.every(word => cells.some(cell => fold(cell.textContent).includes(word)));
  for (const [name, test] of Object.entries(tests)) {
    const named = option => option.value && [option.value, option.text].includes(fold(text));
    const option = [...fields[name].options].find(named);
    if (option) {
      return row => test(row, option.value) || fold(row.cells[0].textContent) === fold(text);
    }
  }
  return row => hasWords([row.cells[0], row.cells[1], row.lastElementChild]);
}

function show() {
  const found = searchFor(fields.text.value);
  const chosen = Object.entries(tests).filter(([name]) => fields[name].value);
  for (const row of rows) {
    row.hidden = !found(row) || !chosen.every(([name, test]) => test(row, fields[name].value));
  }
  fields.outcome.hidden = !fields.rule.value;
  const shown = rows.filter(row => !row.hidden).length;
  document.querySelector("#count").textContent = shown + " of " + rows.length + " students";

  const column = Math.abs(sort) - 1;
  const cell = row => row.cells[column]?.textContent ?? "";
  body.append(...[...rows].sort((a, b) => Math.sign(sort) * order.compare(cell(a), cell(b))));
  headers.forEach((header, i) => header.ariaSort = i !== column ? null : sort > 0 ? "ascending" : "descending");
}

// The address holds the filter and the sort, so that Back finds them even where a file has no storage.
function save() {
  const state = new URLSearchParams([...new FormData(form), ["sort", sort || ""]].filter(([, value]) => value));
  history.replaceState(null, "", "#" + state);
  show();
}

function restore() {
  const state = new URLSearchParams(location.hash.slice(1));
  for (const field of fields) {
    field.value = state.get(field.name) ?? "";
  }
  sort = Number(state.get("sort")) || 0;
  show();
}

form.addEventListener("input", save);
form.addEventListener("submit", event => event.preventDefault());
headers.forEach((header, i) => header.addEventListener("click", () => {
  sort = sort === i + 1 ? -sort : i + 1;
  save();
}));
addEventListener("hashchange", () => {
  restore();
  form.scrollIntoView();
});
addEventListener("pageshow", restore);
restore();
