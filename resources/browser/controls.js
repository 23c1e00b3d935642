// Name a control as a person would, find it again by that name, and work it.

const PRESSED =
  "a, button, summary, input[type=button], input[type=submit], input[type=image], input[type=reset], [onclick], " +
  "[role=button], [role=tab], [role=link], [role=option], [role=menuitem], [role=combobox], [role=checkbox], [role=radio], [role=switch]";
const DIALOG = "dialog[open], [role=dialog], [role=alertdialog], [aria-modal=true]";
const HEADING = "h1, h2, h3, h4, h5, h6, legend, caption, [role=heading]";
const LONGEST_NAME = 120;
let found = []; // by the last search

const folded = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, " ").trim() || tidy(text);
const hasLetters = (text) => /\p{L}/u.test(text);

// "Holdings (503)" and "Show 20 more" are tomorrow's "Holdings (498)" and "Show 7 more". "2026" and "Fund 2" stay.
function withoutCounts(text) {
  const bare = text.replace(/\([^()]*\d[^()]*\)/g, (part) => (/\b(19|20)\d\d\b/.test(part) ? part : ""));
  return folded(asksForMore(bare) ? bare.replace(/\d[\d,.]*/g, "") : bare);
}

function roleOf(element) {
  if (element.matches("select")) return "list";
  if (element.matches("input[type=checkbox], input[type=radio]")) return "box";
  if (element.matches("textarea, input:not([type=button], [type=submit], [type=image], [type=reset])")) return "field";
  return "button";
}

function looksPressable(element) {
  if (element.matches(PRESSED)) return true;
  const parent = parentOf(element);
  return getComputedStyle(element).cursor === "pointer" && !(parent && getComputedStyle(parent).cursor === "pointer");
}

function labelOf(element) {
  const root = element.getRootNode();
  const named = (element.getAttribute("aria-labelledby") || "").split(/\s+/).map((id) => root.getElementById(id));
  for (const label of [...named.filter(Boolean), ...(element.labels || [])]) {
    const own = shownNodes(label).filter((node) => node.nodeType === Node.TEXT_NODE && !element.contains(node));
    const text = tidy(own.map((node) => node.data).join(" "));
    if (text) return text;
  }
  return "";
}

function nameOf(element) {
  const isButton = roleOf(element) === "button";
  const own = isButton ? textsIn(element).join(" ") || (element.matches("input") ? element.value : "") : "";
  const names = [
    /[\p{L}\p{N}]/u.test(own) ? own : "",
    labelOf(element),
    ...["aria-label", "placeholder", "title", "alt"].map((name) => element.getAttribute(name)),
    isButton ? element.querySelector("img[alt]")?.alt : "",
    roleOf(element) === "box" ? element.nextSibling?.textContent : "",
    own,
  ];
  return [...(names.map(tidy).find(Boolean) || "")].slice(0, LONGEST_NAME).join("");
}

// A styled box hides its input, and shows its label.
function controls(role) {
  const shown = shownElements().filter(isShown);
  const labelled = shown.map((element) => element.control).filter((control) => control && roleOf(control) === "box");
  return [...new Set([...shown, ...labelled])].filter((element) => roleOf(element) === role);
}

function innermost(elements) {
  const holders = new Set(elements.flatMap((element) => lineage(element).slice(1)));
  return elements.filter((element) => !holders.has(element));
}

function isDialog(element) {
  if (element.matches(DIALOG)) return true;
  if (getComputedStyle(element).position !== "fixed") return false;
  const text = element.innerText || "";
  const { width, height } = element.getBoundingClientRect();
  const covers = width * height > 0.3 * innerWidth * innerHeight && !element.querySelector("main, nav");
  return hasLetters(text) && (covers || /cookie|consent/i.test(text));
}

const inDialog = (element) => lineage(element).some(isDialog);

// The texts of its row or card, and the heading before it.
function surroundings(element, headings) {
  const own = new Set(textsIn(element));
  const before = headings.findLast((heading) => heading.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING);
  let near = [];
  for (const holder of lineage(element).slice(1)) {
    const texts = shownNodes(holder).filter((node) => node.nodeType === Node.TEXT_NODE && !node.parentElement?.closest("button"));
    near = texts.map((node) => tidy(node.data)).filter((text) => hasLetters(text) && !own.has(text));
    if (near.length > 12) near = [];
    if (near.length || texts.length > 40) break;
  }
  if (before) near.push(textsIn(before).join(" "));
  return near.filter((text) => text.length <= LONGEST_NAME);
}

const shownHeadings = () => shownElements().filter((element) => element.matches(HEADING));

function matchesAny(element, selectors) {
  return selectors.filter((selector) => {
    try {
      return element.matches(selector);
    } catch {
      return false; // a rules file may hold any text
    }
  }).length;
}

function readingAs(target) {
  const usable = (element) => target.role !== "button" || looksPressable(element) || matchesAny(element, target.selectors);
  const all = controls(target.role).filter(usable).map((element) => [element, nameOf(element)]);
  if (target.text) {
    for (const form of [folded, withoutCounts]) {
      const same = all.filter(([, name]) => form(name) === form(target.text));
      if (same.length) return innermost(same.map(([element]) => element));
    }
    // Other words on a button or a box may mean another thing, such as other terms.
    if (["button", "box"].includes(target.role)) return [];
  }
  const selectors = target.text ? target.selectors.filter((selector) => /^#|\[name=/.test(selector)) : target.selectors;
  const nameless = all.filter(([, name]) => target.text || !name || target.role !== "button");
  return nameless.map(([element]) => element).filter((element) => matchesAny(element, selectors));
}

function best(elements, score) {
  const scores = elements.map(score);
  const highest = Math.max(...scores);
  return elements.filter((_, at) => scores[at] === highest);
}

function search(target) {
  let elements = readingAs(target);
  if (target.under) {
    const headings = shownHeadings();
    elements = elements.filter((element) => surroundings(element, headings).map(withoutCounts).includes(withoutCounts(target.under)));
  }
  if (target.in_dialog) elements = best(elements, (element) => Number(inDialog(element)));
  elements = best(elements, (element) => matchesAny(element, target.selectors));
  const addresses = new Set(elements.map((element) => element.getAttribute("href") || "#"));
  if (addresses.size === 1 && !/^(#$|javascript:)/.test([...addresses][0])) return elements.slice(0, 1);
  return elements;
}

function selectorsOf(element) {
  const lasting = (value) => value && value.length < 80 && !/\d{3}|^:|^(css|sc|jsx)-|active|selected|focus|hover|open/.test(value);
  const selectors = [];
  if (lasting(element.id)) selectors.push(`#${CSS.escape(element.id)}`);
  for (const name of ["name", "data-testid", "aria-controls"]) {
    const value = element.getAttribute(name);
    if (lasting(value)) selectors.push(`${element.localName}[${name}=${JSON.stringify(value)}]`);
  }
  const classes = [...element.classList].filter(lasting).slice(0, 3);
  if (classes.length) selectors.push(element.localName + classes.map((name) => `.${CSS.escape(name)}`).join(""));
  return selectors;
}

function positionOf(element) {
  const parts = [];
  for (let at = element; at.parentElement && parts.length < 8; at = at.parentElement) {
    const before = [...at.parentElement.children].filter((other) => other.localName === at.localName);
    parts.unshift(`${at.localName}:nth-of-type(${before.indexOf(at) + 1})`);
  }
  return parts.join(" > ") || element.localName;
}

function targetOf(element) {
  const target = { text: nameOf(element), role: roleOf(element), under: "", selectors: selectorsOf(element), in_dialog: inDialog(element) };
  const rivals = readingAs(target).filter((other) => !lineage(other).includes(element));
  if (rivals.length) {
    const headings = shownHeadings();
    const theirs = new Set(rivals.flatMap((rival) => surroundings(rival, headings)));
    target.under = surroundings(element, headings).find((text) => !theirs.has(text)) || "";
  }
  if (search(target).length !== 1) target.selectors.push(positionOf(element));
  return target;
}

const isDisabled = (element) => element.matches(":disabled, [aria-disabled=true], .disabled");

function press(element) {
  element.scrollIntoView({ block: "center", behavior: "instant" });
  const { x, y, width, height } = element.getBoundingClientRect();
  const where = { bubbles: true, cancelable: true, composed: true, view: window, clientX: x + width / 2, clientY: y + height / 2 };
  const pointer = { ...where, pointerType: "mouse", isPrimary: true };
  element.dispatchEvent(new PointerEvent("pointerdown", { ...pointer, buttons: 1 }));
  element.dispatchEvent(new MouseEvent("mousedown", { ...where, buttons: 1 }));
  element.focus({ preventScroll: true });
  element.dispatchEvent(new PointerEvent("pointerup", pointer));
  element.dispatchEvent(new MouseEvent("mouseup", where));
  element.dispatchEvent(new MouseEvent("click", { ...where, detail: 1 }));
}

function announce(element, ...types) {
  for (const type of types) element.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
}

function typeInto(element, text, enter) {
  const key = (type, more) => element.dispatchEvent(new KeyboardEvent(type, { bubbles: true, cancelable: true, composed: true, ...more }));
  element.focus();
  element.value = text;
  announce(element, "input");
  key("keyup", { key: text.at(-1) || "Backspace" });
  announce(element, "change");
  if (!enter) return;
  const enterKey = { key: "Enter", code: "Enter", keyCode: 13, which: 13 };
  const isUnhandled = key("keydown", enterKey) && key("keypress", enterKey);
  key("keyup", enterKey);
  if (isUnhandled) element.form?.requestSubmit();
}

function described(elements) {
  found = elements;
  const first = elements[0];
  if (!first) return null;
  return {
    frame: FRAME,
    count: elements.length,
    name: nameOf(first),
    disabled: isDisabled(first),
    is_link: /^https?:/.test(first.closest("a")?.href || "") && !first.closest("a").getAttribute("href").startsWith("#"),
    options: [...(first.options || [])].map((option) => tidy(option.text)),
  };
}

workbench.find = (target) => described(search(target));
workbench.showsDialog = () => shownElements().some((element) => isShown(element) && isDialog(element));

// Works what the last search found in this frame.
workbench.work = (frame, step) => {
  if (frame !== FRAME) return null;
  const element = found[0];
  if (!element?.isConnected || element.type === "password") return false;
  later(() => {
    if (step.kind === "type") typeInto(element, step.text, step.enter);
    if (step.kind === "click" && element.checked !== (step.ticked ?? null)) press(element);
    if (step.kind === "choose") {
      element.selectedIndex = step.index;
      announce(element, "input", "change");
    }
  });
  return true;
};
