// Runs beside a saved page, in a world of its own: the page's scripts are off. It draws what the window asks for,
// and reports clicks and keys. Elements are named by the number in their data-wb attribute. Timers never fire here.
"use strict";

const wb = (() => {
  const numbered = new Map([...document.querySelectorAll("[data-wb]")].map((node) => [Number(node.dataset.wb), node]));
  const host = document.createElement("wb-overlay");
  host.style.cssText = "all:initial!important;position:fixed!important;inset:0!important;" +
    "z-index:2147483647!important;pointer-events:none!important";
  const layer = host.attachShadow({ mode: "closed" });
  document.documentElement.append(host);

  // Tab must lead on to the record, and not through every link of the page.
  for (const node of document.querySelectorAll("a, button, input, select, textarea, summary, video, [tabindex]")) node.tabIndex = -1;

  let send = () => {};
  let marks = [];
  let matches = [];
  let current = null;
  let hovered = null;
  let picking = null;
  let drawing = false;
  let revealing = false;
  let topRow = null;
  let revealed = null;

  const squeeze = (text) => text.normalize("NFKD").replace(/[\s\u200b-\u200f\u2060\ufeff\xad]/g, "")
    .replace(/[\u2010-\u2015\u2212]/g, "-");

  // Where a text stands in an element, across inline markup. Without a text, the whole element.
  function ranges(node, text) {
    const wanted = squeeze(text);
    const origins = [];
    let searched = "";
    const walker = document.createTreeWalker(node, NodeFilter.SHOW_TEXT);
    while (wanted && searched.length < 50000 && walker.nextNode()) {
      const piece = walker.currentNode;
      let offset = 0;
      for (const character of piece.data) {
        const folded = character > " " && character <= "~" ? character : squeeze(character);
        for (let n = 0; n < folded.length; n++) origins.push([piece, offset, offset + character.length]);
        searched += folded;
        offset += character.length;
      }
    }
    const found = [];
    for (let at = wanted ? searched.indexOf(wanted) : -1; at >= 0; at = searched.indexOf(wanted, at + wanted.length)) {
      const [first, last] = [origins[at], origins[at + wanted.length - 1]];
      const range = new Range();
      range.setStart(first[0], first[1]);
      range.setEnd(last[0], last[2]);
      found.push(range);
    }
    return found.length ? found : [node];
  }

  function box(target, colour, label, style) {
    const { left, top, right, bottom, width, height } = target.getBoundingClientRect();
    if (!(width || height) || bottom < 0 || top > innerHeight || right < 0) return;
    const frame = document.createElement("div");
    frame.style.cssText = `position:fixed;box-sizing:border-box;left:${left - 3}px;top:${top - 2}px;` +
      `width:${width + 6}px;height:${height + 4}px;border-radius:3px;border:${style} ${colour}`;
    if (label) {
      const tag = document.createElement("span");
      tag.textContent = label;
      const beside = height < 60 && innerWidth - right > 20 + 8 * label.length && isClear(right + 12, top + height / 2, label);
      const corner = isClear(left + 4, top - 10, label) ? "left:-2px" :
        isClear(right - 8 * label.length, top - 10, label) ? "right:-2px" : label.length > 1 ? "right:-2px;opacity:.7" : "left:-2px";
      tag.style.cssText = `position:absolute;padding:0 5px;border-radius:3px;white-space:nowrap;color:#fff;` +
        `font:600 12px/16px sans-serif;background:${colour};` +
        (beside ? "left:calc(100% + 4px);top:calc(50% - 8px)" : `${corner};top:${top < 18 ? 0 : -17}px`);
      frame.append(tag);
    }
    layer.append(frame);
  }

  // Whether a tag at this point would cover no text.
  function isClear(x, y, label) {
    return [x, x + 4 * label.length, x + 8 * label.length].every((at) => {
      const caret = document.caretRangeFromPoint(at, y);
      if (!caret || caret.startContainer.nodeType !== Node.TEXT_NODE) return true;
      caret.selectNodeContents(caret.startContainer);
      return ![...caret.getClientRects()].some((r) => r.left - 4 <= at && at <= r.right && r.top <= y && y <= r.bottom);
    });
  }

  function redraw() {
    if (drawing) return;
    drawing = true;
    requestAnimationFrame(() => {
      drawing = false;
      layer.replaceChildren();
      for (const mark of marks) box(mark.target, mark.colour, mark.label, mark.strong ? "3px solid" : "1.5px solid");
      for (const match of matches) if (match instanceof Element) box(match, "#e0a800", "", "2px dashed");
      if (current) box(current, "#e07000", "", "2px solid");
      if (picking && hovered) box(hovered, picking.colour, picking.label, "2px dashed");
    });
  }

  // A table's header stays in sight while its rows scroll, since a cell says little without it.
  function pinHeader(node) {
    const table = node.closest("table, json-table");
    const first = table?.querySelector("tr, json-row");
    const isHeader = first?.children.length > 1 && [...first.children].every((cell) => cell.matches("th, [role=columnheader]"));
    const header = table?.tHead ?? (isHeader ? first : null);
    header?.setAttribute("data-wb-header", "");
    return header;
  }

  function reveal(target) {
    revealed = target;
    const node = target instanceof Range ? target.startContainer.parentElement : target;
    for (let fold = node.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
    const header = pinHeader(node);
    const { top, bottom, left, right } = target.getBoundingClientRect();
    if (top === bottom && left === right) return; // metadata has no place to scroll to
    if (top < 20 + (header?.offsetHeight ?? 0) || Math.min(bottom, top + 200) > innerHeight - 10 || left < 0 || right > innerWidth) {
      revealing = true;
      node.scrollIntoView({ block: bottom - top > innerHeight ? "start" : "center", inline: "nearest", behavior: "instant" });
    }
    redraw();
  }

  // An empty link or veil often lies over what the analyst means.
  function pointedAt(event) {
    const under = document.elementsFromPoint(event.clientX, event.clientY).filter((node) => node.dataset?.wb);
    const shows = (node) => node.textContent.trim() || node.matches("img, a, input") || node.style.backgroundImage;
    return under.find(shows) ?? under[0] ?? null;
  }

  function wordAt(event) {
    const caret = document.caretRangeFromPoint(event.clientX, event.clientY);
    const text = caret?.startContainer.data ?? "";
    const at = caret?.startOffset ?? 0;
    return text.slice(Math.max(0, at - 40), at).split(/\s/).pop() + text.slice(at, at + 40).split(/\s/)[0];
  }

  function firstRowInSight() {
    for (let y = 12; y < innerHeight; y += 36) {
      for (const share of [0.5, 0.15]) {
        const row = document.elementFromPoint(innerWidth * share, y)?.closest("[data-wb-row]");
        if (row) return row;
      }
    }
    return null;
  }

  function listen(type, handler) {
    window.addEventListener(type, handler, { capture: true, passive: false });
  }

  for (const type of ["scroll", "resize"]) listen(type, redraw);
  listen("resize", () => revealing && revealed && reveal(revealed));
  // Only the analyst's own scrolling is news to the window.
  for (const type of ["wheel", "keydown", "mousedown"]) {
    window.addEventListener(type, () => (revealing = false), { capture: true, passive: true });
  }
  listen("scroll", () => {
    const row = revealing ? null : firstRowInSight();
    if (row && row !== topRow) send({ kind: "scrolled", element: Number(row.dataset.wb) });
    topRow = row;
  });
  for (const type of ["submit", "dragstart", "auxclick"]) listen(type, (event) => event.preventDefault());
  listen("click", (event) => {
    if (picking || event.target.closest?.("a, button, input, label")) event.preventDefault();
  });
  listen("mousemove", (event) => {
    hovered = picking && pointedAt(event);
    if (picking) redraw();
  });
  listen("mouseout", (event) => {
    if (!event.relatedTarget) hovered = null;
    redraw();
  });
  listen("mouseup", (event) => {
    if (!picking || event.button !== 0 || event.clientX >= document.documentElement.clientWidth) return;
    const selection = getSelection();
    const selected = event.shiftKey ? "" : selection.toString();
    const around = selected.trim() && selection.getRangeAt(0).commonAncestorContainer;
    const node = around ? (around instanceof Element ? around : around.parentElement).closest("[data-wb]") : pointedAt(event);
    selection.removeAllRanges();
    hovered = null;
    const at = { x: Math.round(event.clientX), y: Math.round(event.clientY), word: wordAt(event) };
    if (node) send({ kind: "pick", element: Number(node.dataset.wb), selected, add: event.shiftKey, ...at });
  });
  listen("keydown", (event) => {
    const kind = { ArrowUp: "widen", ArrowLeft: "widen", ArrowDown: "narrow", ArrowRight: "narrow", Enter: "done", Escape: "done" }[event.key];
    if (picking?.steering && kind && !event.ctrlKey && !event.metaKey && !event.altKey) {
      event.preventDefault();
      send({ kind });
    }
  });

  new QWebChannel(qt.webChannelTransport, (channel) => {
    send = (message) => channel.objects.bridge.receive(JSON.stringify({ page: location.href, ...message }));
    send({ kind: "ready" });
  });
  window.gc?.(); // without this, memory grows with every page shown

  const there = (list) => list.filter(({ element }) => numbered.has(element));
  return {
    mark(list) {
      marks = there(list).map((mark) => ({ ...mark, target: ranges(numbered.get(mark.element), mark.text)[0] }));
      redraw();
    },
    rows(elements) {
      for (const node of document.querySelectorAll("[data-wb-row]")) node.removeAttribute("data-wb-row");
      for (const element of elements) numbered.get(element)?.setAttribute("data-wb-row", "");
    },
    hold(elements) {
      for (const node of document.querySelectorAll("[data-wb-held]")) node.removeAttribute("data-wb-held");
      for (const element of elements) numbered.get(element)?.setAttribute("data-wb-held", "");
    },
    light(list, index, scroll) {
      const found = there(list).map(({ element, text }) => ranges(numbered.get(element), text));
      matches = found.flat();
      current = found[index]?.[0] ?? null;
      CSS.highlights.set("wb-match", new Highlight(...matches.filter((match) => match instanceof Range)));
      if (current && scroll) reveal(current);
      redraw();
    },
    reveal(element) {
      if (numbered.has(element)) reveal(numbered.get(element));
    },
    pick(target) {
      picking = target;
      document.documentElement.toggleAttribute("data-wb-picking", Boolean(target));
      redraw();
    },
    hideOverlays(hide) {
      for (const node of numbered.values()) {
        const floats = hide && !node.hasAttribute("data-wb-header") && (["fixed", "sticky"].includes(getComputedStyle(node).position) ||
          node.matches("dialog, [role=dialog], [aria-modal=true], [id*=cookie i], [id*=consent i], [class*=cookie-banner i]"));
        node.toggleAttribute("data-wb-hidden", floats && node !== document.body && !node.querySelector("main, h1"));
      }
      document.documentElement.toggleAttribute("data-wb-unlocked", hide);
      redraw();
    },
  };
})();
