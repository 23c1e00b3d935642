// The only script that runs in the page's own world. It reports the page's requests and short timers to reading.js.
(() => {
  "use strict";
  const LONGEST_TIMER = 3000;
  const CALLED_OFF = 204; // by the page itself, so it is no failure
  const dispatch = document.dispatchEvent.bind(document);
  const stringify = JSON.stringify;
  const report = (news) => dispatch(new CustomEvent("workbench-news", { detail: stringify(news) }));
  let count = 0;

  function begin(method, address, body) {
    const id = ++count;
    let sent = "";
    if (typeof body === "string") sent = body;
    if (body instanceof URLSearchParams || body instanceof FormData) sent = String(new URLSearchParams(body));
    report({ began: id, method: String(method).toUpperCase(), address: String(address), sent });
    return id;
  }

  async function finish(id, response) {
    const type = response.headers.get("content-type") || "";
    let text = "";
    try {
      if (!/event-stream|^(image|video|audio)/.test(type)) text = await response.text();
      report({ ended: id, status: response.status, text });
    } catch (error) {
      report({ ended: id, status: error?.name === "AbortError" ? CALLED_OFF : 0, text });
    }
  }

  const plainFetch = window.fetch;
  window.fetch = function (input, options) {
    const id = begin(options?.method ?? input?.method ?? "GET", input?.url ?? input, options?.body);
    return plainFetch.apply(window, arguments).then(
      (response) => {
        finish(id, response.clone());
        return response;
      },
      (error) => {
        report({ ended: id, status: error instanceof TypeError ? 0 : CALLED_OFF, text: "" });
        throw error;
      },
    );
  };

  const opened = new WeakMap();
  const { open, send } = XMLHttpRequest.prototype;
  XMLHttpRequest.prototype.open = function (method, address) {
    opened.set(this, [method, address]);
    return open.apply(this, arguments);
  };
  XMLHttpRequest.prototype.send = function (body) {
    if (!opened.has(this)) return send.apply(this, arguments);
    const id = begin(...opened.get(this), body);
    const ended = (event) => {
      let text = "";
      if (this.responseType === "json") text = stringify(this.response);
      else if (["", "text"].includes(this.responseType)) text = this.responseText;
      report({ ended: id, status: event.type === "abort" ? CALLED_OFF : this.status, text });
    };
    const listening = new AbortController();
    for (const type of ["load", "error", "timeout", "abort"]) {
      this.addEventListener(type, (event) => (listening.abort(), ended(event)), { signal: listening.signal });
    }
    return send.apply(this, arguments);
  };

  const { setTimeout: set, clearTimeout: clear } = window;
  window.setTimeout = function (action, delay) {
    const timer = set.apply(window, arguments);
    if (delay >= 50 && delay <= LONGEST_TIMER) {
      report({ timer, pending: true });
      set.call(window, () => report({ timer, pending: false }), delay); // just after the page's own, however late that is
    }
    return timer;
  };
  window.clearTimeout = function (timer) {
    if (typeof timer === "number") report({ timer, pending: false });
    return clear.call(window, timer);
  };
})();
