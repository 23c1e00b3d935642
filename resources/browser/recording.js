// Tell the recorder what the analyst does. `tell` writes to the console under a word that no page knows.

function startRecording(word) {
  const SECRET = /passw|passcode|passphrase|pwd|secret|token|one-time-code|cc-|\b(pass|pin|otp|cvc|cvv)\b/i;
  const tell = (news) => console.debug(word + JSON.stringify(news));
  const passwords = new WeakSet(); // a "show password" button changes a field's type
  let typed = null; // the field that is being typed in
  let pressed = null; // named before the page has answered the press
  let enteredAt = -Infinity;
  let scrolled = null;

  function isSecret(element) {
    const fields = [element, ...((element.form || element.closest("form"))?.elements || [])];
    const isSmallForm = fields.filter((field) => field.type !== "hidden").length <= 8;
    const names = ["name", "id", "autocomplete", "placeholder", "aria-label"].map((name) => element.getAttribute(name) || "");
    if (roleOf(element) === "field" && SECRET.test([...names, labelOf(element)].join(" ").replaceAll("_", " "))) return true;
    return (isSmallForm ? fields : [element]).some((field) => field.type === "password" || passwords.has(field));
  }

  function finishTyping(enter = false) {
    if (typed) tell({ step: { kind: "type", target: typed.target, text: typed.text, enter } });
    typed = null;
  }

  function pressable(event) {
    const path = event.composedPath().filter((node) => node instanceof Element);
    if (path.some((element) => element.control || roleOf(element) !== "button")) return null; // these report their change
    const element = path.find((node) => node.matches(PRESSED)) || path.find(looksPressable) || path[0];
    if (!element || element.matches("html, body") || isSecret(element)) return null;
    if (!looksPressable(element) && textsIn(element).length > 3) return null; // a list's margin or scroll bar
    return { element, x: event.screenX, y: event.screenY, target: targetOf(element), digest: digestOf(textsIn()) };
  }

  function tellClick({ element, target, digest }) {
    const step = { kind: "click", target, repeat: asksForMore(target.text) && !target.in_dialog && followsList(element, []) };
    if (looksPressable(element) || !element.isConnected) tell({ step });
    else pause(300).then(() => digest !== digestOf(textsIn()) && getSelection().isCollapsed && tell({ step }));
  }

  const listen = (type, action) => addEventListener(type, (event) => event.isTrusted && action(event, event.composedPath()[0]), true);

  listen("focusin", (event, element) => element.type === "password" && passwords.add(element));
  listen("focusout", () => finishTyping());
  listen("pointerdown", (event) => {
    finishTyping();
    scrolled = null;
    pressed = event.button === 0 ? pressable(event) : null;
  });
  // A menu may act on the press itself, and be gone or covered before any click.
  listen("pointerup", (event) => {
    const isDragged = pressed && Math.hypot(event.screenX - pressed.x, event.screenY - pressed.y) > 12;
    if (pressed && !isDragged) tellClick(pressed);
    pressed = null;
  });
  listen("click", (event) => {
    const byKey = event.detail === 0 && performance.now() - enteredAt > 100 && pressable(event);
    if (byKey) tellClick(byKey);
  });
  listen("input", (event, element) => {
    if (!(element instanceof Element)) return;
    if (element.type === "password") passwords.add(element);
    if (isSecret(element)) return tell({ secret: true });
    const role = roleOf(element);
    if (role === "list") tell({ step: { kind: "choose", target: targetOf(element), option: tidy(element.selectedOptions[0]?.text) } });
    if (role === "box") tell({ step: { kind: "click", target: targetOf(element), ticked: element.checked } });
    if (role === "field" && element.type !== "file") {
      typed = { target: typed?.target || targetOf(element), text: element.value };
      tell({ step: { kind: "type", ...typed } });
    }
  });
  listen("keydown", (event, element) => {
    if (event.key !== "Enter" || !element.matches?.("input") || roleOf(element) !== "field") return;
    enteredAt = performance.now();
    if (isSecret(element)) return;
    typed ||= { target: targetOf(element), text: element.value };
    finishTyping(true);
  });
  // Scrolling is a step only if it brought more rows.
  listen("wheel", async () => {
    if (scrolled) return;
    const own = (scrolled = { rows: mainList().rows.length });
    await pause(1500);
    if (scrolled === own && mainList().rows.length > own.rows) tell({ step: { kind: "scroll" } });
    if (scrolled === own) scrolled = null;
  });
}

