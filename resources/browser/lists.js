// A page's lists: the button that adds to one, scrolling, and the rows of one that keeps only those in sight.

const MORE = new RegExp(`^(?:${WORDS.more.join("|")})$`, "u");
const NO_LIST = new RegExp(WORDS.no_list.join("|"), "u");
const FEWEST_ROWS = 3;
const gathered = { holder: null, rows: new Map() };

function asksForMore(text) {
  const words = folded(text.replace(/\([^()]*\)|\d[\d,.]*/g, ""));
  return MORE.test(words) && !NO_LIST.test(words);
}

// The most children of one tag that have text.
function rowsOf(holder) {
  const byTag = new Map();
  for (const child of childrenOf(holder)) {
    if (child.nodeType !== Node.ELEMENT_NODE || !isLaidOut(child) || !(child.shadowRoot || child.textContent.trim())) continue;
    if (!byTag.has(child.localName)) byTag.set(child.localName, []);
    byTag.get(child.localName).push(child);
  }
  return [...byTag.values()].reduce((most, rows) => (rows.length > most.length ? rows : most), []);
}

const isFurniture = (element) => Boolean(element.closest("nav, [role=navigation], body > header, body > footer, [role=banner], [role=contentinfo]"));

function mainList() {
  let main = { holder: null, rows: [], weight: 0 };
  for (const holder of shownElements()) {
    if (childrenOf(holder).length < FEWEST_ROWS || holder.matches("tr, [role=row], select") || isFurniture(holder)) continue;
    const rows = rowsOf(holder);
    if (rows.length < FEWEST_ROWS) continue;
    const weight = rows.length * Math.min(textsIn(rows[1]).length, 3);
    if (weight > main.weight) main = { holder, rows, weight };
  }
  return main;
}

// A button that each row has opens that row, and adds none.
function followsList(button, others) {
  for (const holder of lineage(button).slice(1)) {
    const rival = others.find((other) => other !== button && lineage(other).includes(holder));
    if (rival) return false;
    for (const inner of shownElements(holder)) {
      const rows = rowsOf(inner).filter((row) => row.compareDocumentPosition(button) === Node.DOCUMENT_POSITION_FOLLOWING || row.getRootNode() !== button.getRootNode());
      const fewest = rows[0]?.matches("p, span") ? 5 : FEWEST_ROWS; // a few paragraphs are one row's text
      if (rows.length >= fewest && rows.at(-1).getBoundingClientRect().top <= button.getBoundingClientRect().top) return true;
    }
  }
  return false;
}

const spent = new WeakSet(); // pressed to no effect

workbench.findMore = () => {
  const named = innermost(controls("button").filter((element) => looksPressable(element) && asksForMore(nameOf(element))));
  const plain = named.filter((button) => !isFurniture(button) && !inDialog(button));
  const under = plain.filter((button) => followsList(button, plain));
  if (under.length > FEWEST_ROWS + 1) return null;
  const list = mainList().holder;
  const nearness = (button) => lineage(button).filter((holder) => list && holder.contains(list)).length;
  const usable = under.filter((button) => !spent.has(button) && !isDisabled(button) && !button.matches("[aria-expanded=true]"));
  return described(usable.sort((one, other) => nearness(other) - nearness(one)).slice(0, 1));
};

workbench.spend = (frame) => {
  if (frame === FRAME && found[0]) spent.add(found[0]);
};

// Figures may tick, so a row is known by its words.
workbench.rows = () => mainList().rows.map((row) => {
  const texts = textsIn(row);
  return (texts.some(hasLetters) ? texts.filter(hasLetters) : texts).join(" ");
});

function scrollerOf(holder) {
  const scrolls = (element) => element.scrollHeight > element.clientHeight + 4 && /auto|scroll/.test(getComputedStyle(element).overflowY);
  return lineage(holder).find((element) => element !== document.documentElement && scrolls(element)) || document.scrollingElement;
}

async function scrollTo(scroller, top) {
  const before = scroller.scrollTop;
  scroller.scrollTo({ top, behavior: "instant" });
  const listener = scroller === document.scrollingElement ? document : scroller;
  if (scroller.scrollTop === before) listener.dispatchEvent(new Event("scroll", { bubbles: listener === document }));
  await painted();
}

// By way of the list's last row, since what loads more may stand above a tall footer.
workbench.scroll = () => {
  const { holder, rows } = mainList();
  const page = document.scrollingElement;
  if (!page || (!holder && page.scrollHeight <= page.clientHeight)) return false;
  later(async () => {
    if (holder) {
      rows.at(-1).scrollIntoView({ block: "center", behavior: "instant" });
      await painted();
      await scrollTo(scrollerOf(holder), scrollerOf(holder).scrollHeight);
    }
    const end = page.scrollHeight;
    const stride = Math.max(innerHeight, (end - page.scrollTop) / 10);
    for (let top = page.scrollTop + stride; top < end; top += stride) await scrollTo(page, top);
    await scrollTo(page, end);
  });
  return true;
};

// Keeps the rows in sight, and moves on by most of a screen. False at the end.
workbench.gather = (fromTop) => {
  if (fromTop) Object.assign(gathered, { holder: mainList().holder, rows: new Map() });
  if (!gathered.holder?.isConnected) return null;
  const scroller = scrollerOf(gathered.holder);
  if (fromTop) {
    later(() => scrollTo(scroller, 0));
    return true;
  }
  const seen = new Map();
  for (const row of rowsOf(gathered.holder)) {
    const text = textsIn(row).join("\n");
    seen.set(text, (seen.get(text) || 0) + 1);
    const top = row.getBoundingClientRect().top + scroller.scrollTop;
    gathered.rows.set(`${seen.get(text)} ${text}`, { top, markup: markupOf(row, false, true) });
  }
  if (scroller.scrollTop + scroller.clientHeight >= scroller.scrollHeight - 2) return false;
  later(() => scrollTo(scroller, scroller.scrollTop + 0.8 * scroller.clientHeight));
  return true;
};

function gatheredMarkup() {
  return [...gathered.rows.values()].sort((one, other) => one.top - other.top).map((row) => row.markup).join("");
}

workbench.hasRows = (rows) => {
  const words = textsIn().filter(hasLetters).join(" ");
  return rows.filter((row) => words.includes(row)).length >= 0.75 * rows.length;
};
