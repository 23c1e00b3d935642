// The page as markup, as it is shown: with its open shadow roots, a place for each frame, and no password.

const EMPTY = new Set("area base br col embed hr img input link meta param source track wbr".split(" "));
const RAW = new Set("script style xmp noembed noframes".split(" "));
const frameNames = new Map(); // of the frames in this one
let ownName = "";

const escaped = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
const quoted = (text) => `"${escaped(text).replaceAll('"', "&quot;")}"`;

addEventListener("message", (event) => {
  if (event.source !== parent || typeof event.data?.workbenchFrame !== "string") return;
  ownName = event.data.workbenchFrame;
  event.stopImmediatePropagation();
});

// A frame of another site cannot be read from here, so each is told its name, and is saved by itself.
workbench.nameFrames = () => {
  const frames = shownElements(document.documentElement).filter((element) => element.matches("iframe, frame"));
  for (const frame of frames) {
    if (!frameNames.has(frame)) frameNames.set(frame, `${FRAME}-${frameNames.size}`);
    frame.contentWindow?.postMessage({ workbenchFrame: frameNames.get(frame) }, "*");
  }
  return frames.length;
};

function attributesOf(element, isStyledApart, isGathered) {
  const attributes = new Map([...element.attributes].map(({ name, value }) => [name, value]));
  const state = (name, isOn) => (isOn ? attributes.set(name, "") : attributes.delete(name));
  if (element.matches("option")) state("selected", element.selected);
  if (element.matches("input[type=checkbox], input[type=radio]")) state("checked", element.checked);
  if (element.matches("input[type=password]")) attributes.delete("value");
  if (isGathered) attributes.delete("style"); // its place in a list of another length
  if (isStyledApart && getComputedStyle(element).display === "none") state("hidden", true);
  for (const name of window === top ? [] : ["href", "src"]) {
    if (attributes.has(name)) attributes.set(name, URL.parse(attributes.get(name), document.baseURI)?.href ?? "");
  }
  return [...attributes].map(([name, value]) => ` ${name}=${quoted(value)}`).join("");
}

// The styles of a shadow root or a frame would spill over the whole page. They are left out, and what they hide is marked.
function markupOf(node, isStyledApart, isGathered = false) {
  if (node.nodeType === Node.TEXT_NODE) return escaped(node.data);
  if (node.nodeType === Node.COMMENT_NODE) return `<!--${node.data.replace(/--!?>|^-?>/g, "")}-->`;
  if (node.nodeType !== Node.ELEMENT_NODE) return "";
  const tag = node.localName;
  if (isStyledApart && node.matches("style, link, base")) return "";
  const start = `<${tag}${attributesOf(node, isStyledApart, isGathered)}>`;
  if (EMPTY.has(tag) && !frameNames.has(node)) return start;
  if (frameNames.has(node)) return `<!--frame ${frameNames.get(node)}-->${start}</${tag}><!--/frame-->`;
  if (tag === "style" && !node.textContent.trim()) {
    return start + [...(node.sheet?.cssRules || [])].map((rule) => rule.cssText.replaceAll("</", "<\\/")).join("\n") + "</style>";
  }
  if (RAW.has(tag) || ["template", "noscript"].includes(tag)) return `${start}${node.innerHTML}</${tag}>`;
  if (node === gathered.holder && gathered.rows.size) return `${start}${gatheredMarkup()}</${tag}>`;
  const inner = [...childrenOf(node)].map((child) => markupOf(child, isStyledApart || Boolean(node.shadowRoot))).join("");
  if (node.shadowRoot) return `${start}<shadow-root>${inner}</shadow-root></${tag}>`;
  if (tag === "frameset") return `<div>${inner}</div>`;
  return `${start}${inner}</${tag}>`;
}

// After a step that shows other rows, an address's earlier replies are of the rows that are gone.
workbench.outdateReplies = () => {
  const all = [...requests.values()];
  const renewed = new Set(all.filter((request) => request.at >= actedAt && request.json).map((request) => request.path));
  for (const request of all) {
    if (request.at < actedAt && renewed.has(request.path)) request.json = "";
  }
};

workbench.save = () => {
  const replies = new Map(); // the last to each question. Asked again on "load more", it may give the next rows.
  for (const request of requests.values()) {
    const key = request.polls ? [...replies.keys()].findLast((known) => known.endsWith(request.name)) : null;
    const reply = { path: request.path, text: request.json?.toWellFormed() };
    if (request.json && request.status < 300) replies.set(key || `${request.actedAt} ${request.name}`, reply);
  }
  const different = new Map([...replies.values()].map((reply) => [reply.path + reply.text, reply]));
  let markup = "";
  if (window === top) {
    const doctype = document.doctype ? new XMLSerializer().serializeToString(document.doctype) : "";
    markup = doctype + markupOf(document.documentElement, false);
  } else if (document.body && ownName) {
    const data = document.head?.querySelectorAll("script[type*=json]") || [];
    markup = [...data, ...document.body.childNodes].map((node) => markupOf(node, true)).join("");
  }
  return { name: ownName, is_main: window === top, markup: markup.toWellFormed(), replies: [...different.values()] };
};
