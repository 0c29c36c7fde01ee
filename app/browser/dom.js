// Small helpers for the page. Text only ever enters it as text, never as HTML.

const one = (selector, root = document) => root.querySelector(selector);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];

function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function onAction(root, name, handler) {
  for (const button of all(`[data-action="${name}"]`, root)) button.addEventListener("click", handler);
}

function download(name, blob) {
  const link = make("a", { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

// The clipboard API is missing on plain http and in many frames; this older call works in both.
function copyField(field, status) {
  field.select();
  setText(status, document.execCommand("copy") ? "Copied." : "Selected: press Ctrl+C to copy.");
}

function fillTable(element, table) {
  if (element.shown === table) return;
  element.shown = table;
  const { head = [], columns = [], marks = [], tips = [] } = table ?? {};
  const cell = (column, row) => {
    const made = make(column ? "td" : "th", { className: marks[column]?.[row] ?? "" }, columns[column][row]);
    if (!column) made.scope = "row";
    if (tips[column]?.[row]) Object.assign(made, { tabIndex: 0, tip: tips[column][row] });
    return made;
  };
  const rows = (columns[0] ?? []).map((_, row) => make("tr", {}, ...head.map((_, column) => cell(column, row))));
  element.tHead.replaceChildren(make("tr", {}, ...head.map((words) => make("th", { scope: "col" }, words))));
  element.tBodies[0].replaceChildren(...rows);
}
