// What a live page shows, and whether it is still at work. This and the files after it share a world of their own,
// in every frame. The functions in `workbench` are those that the program calls. WORDS is words.json.

const workbench = {};
const FRAME = crypto.getRandomValues(new Uint32Array(2)).join("-");
const BORN = Date.now() / 1000;
const LONGEST_REQUEST = 20000; // one that takes longer is a line that the page keeps open
const LOADING = new RegExp(`^(?:${WORDS.loading.join("|")})$`, "iu");

const requests = new Map();
const lastAsked = new Map(); // by a request's name. One that is repeated unasked polls, and is not waited for.
const timers = new Set();
const finishedScripts = new Set();
let actedAt = 0;
let acting = 0;
let isLeaving = false;

addEventListener("beforeunload", () => (isLeaving = true));

document.addEventListener("workbench-news", (event) => {
  const news = JSON.parse(event.detail);
  const now = performance.now();
  if (news.pending) timers.add(news.timer);
  else timers.delete(news.timer);
  if (news.began) {
    const url = URL.parse(news.address, document.baseURI);
    if (!url) return;
    const name = `${news.method} ${url.href} ${news.sent}`.replace(/\b(1\d{9}|1\d{12}|0\.\d{8,})\b/g, ""); // less any time stamp
    const last = lastAsked.get(name);
    const polls = Boolean(last?.polls || (last?.at >= actedAt && last.status > 0 && last.status < 400) || last?.status === 404);
    requests.set(news.began, { name, polls, path: url.pathname, origin: url.origin, at: now, actedAt });
    lastAsked.set(name, requests.get(news.began));
  }
  if (requests.has(news.ended)) {
    const json = /^\s*[[{]/.test(news.text) ? news.text : "";
    Object.assign(requests.get(news.ended), { status: news.status, json });
  }
});

new PerformanceObserver((entries) => {
  for (const entry of entries.getEntries()) {
    if (["script", "link", "other"].includes(entry.initiatorType)) finishedScripts.add(entry.name);
  }
}).observe({ type: "resource", buffered: true });

const tidy = (text) => (text || "").replace(/\s+/g, " ").trim();
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
const painted = () => Promise.race([pause(200), new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve, 20)))]);

// Children and parents as they are shown: through open shadow roots and their slots.
function childrenOf(node) {
  if (node.shadowRoot) return node.shadowRoot.childNodes;
  if (node.localName === "slot" && node.assignedNodes().length) return node.assignedNodes();
  return node.childNodes;
}

function parentOf(node) {
  return node.assignedSlot || node.parentElement || node.parentNode?.host || null;
}

function lineage(element) {
  const found = [];
  for (let at = element; at; at = parentOf(at)) found.push(at);
  return found;
}

function isLaidOut(element) {
  return element.checkVisibility() || getComputedStyle(element).display === "contents";
}

function isShown(element) {
  return element.checkVisibility({ visibilityProperty: true });
}

function shownNodes(root = document.body) {
  const found = [];
  const waiting = root ? [root] : [];
  while (waiting.length) {
    const node = waiting.pop();
    if (node.nodeType === Node.TEXT_NODE) found.push(node);
    if (node.nodeType !== Node.ELEMENT_NODE || !isLaidOut(node)) continue;
    found.push(node);
    const children = childrenOf(node);
    for (let at = children.length - 1; at >= 0; at--) waiting.push(children[at]);
  }
  return found;
}

function shownElements(root) {
  return shownNodes(root).filter((node) => node.nodeType === Node.ELEMENT_NODE);
}

function textsIn(root) {
  const nodes = shownNodes(root).filter((node) => node.nodeType === Node.TEXT_NODE);
  return nodes.map((node) => tidy(node.data)).filter(Boolean);
}

function digestOf(texts) {
  let digest = 0;
  const text = texts.join("\n");
  for (let at = 0; at < text.length; at++) digest = (digest * 31 + text.charCodeAt(at)) | 0;
  return digest;
}

// Runs after the call has been answered, since an action may leave the page.
function later(action) {
  acting++;
  actedAt = performance.now();
  timers.clear();
  pause(0).then(action).finally(() => acting--);
}

function isAboutToRefresh() {
  const content = document.querySelector("meta[http-equiv=refresh i]")?.content || "";
  return /^\s*[0-3]\s*[;,]\s*\S/.test(content);
}

workbench.status = () => {
  const now = performance.now();
  const texts = textsIn();
  const awaited = [...requests.values()].filter((request) => !request.polls);
  const open = awaited.filter((request) => request.status === undefined);
  const givers = new Set([origin, ...awaited.filter((request) => request.json && request.status < 300).map((request) => request.origin)]);
  const hasFailed = ({ status, origin }) => (givers.has(origin) ? status >= 400 || status === 0 : status >= 500); // trackers fail daily
  const failed = awaited.filter((request) => request.at >= actedAt && hasFailed(request));
  return {
    frame: FRAME,
    media_type: document.contentType,
    url: location.href,
    born: BORN,
    is_leaving: isLeaving,
    parsed: document.readyState !== "loading",
    texts: texts.length,
    digest: digestOf(texts),
    working: acting > 0 || open.some((request) => now - request.at < LONGEST_REQUEST),
    unanswered: open.filter((request) => request.at >= actedAt).length,
    failed: failed.map((request) => request.status),
    is_unauthorised: [...new Map(awaited.filter((request) => givers.has(request.origin)).map((request) => [request.path, request.status])).values()].includes(401),
    timed: timers.size > 0 || isAboutToRefresh(),
    says_loading: texts.some((text) => LOADING.test(text)) || Boolean(document.querySelector("[aria-busy=true]")?.checkVisibility()),
    scripts: [...finishedScripts],
  };
};

workbench.shows = (text) => textsIn().join(" ").toLowerCase().includes(tidy(text).toLowerCase());

// A frame too small to read, such as a tracker's, takes no part.
function answer(name, values) {
  if (window !== top && (innerWidth < 100 || innerHeight < 30)) return "null";
  return JSON.stringify(workbench[name](...values) ?? null);
}
