// The WebSocket to rcxpy. It reconnects by itself, and says on the page when it is down.

import { element } from "./dom.js";

const RETRY_MS = 700;

// The key moves from the address bar, where a whole room could read it, into this tab's own storage.
function takeKey() {
  const given = new URLSearchParams(location.search).get("key");
  try {
    if (given) {
      sessionStorage.setItem("key", given);
      history.replaceState(null, "", location.pathname);
    }
    return sessionStorage.getItem("key") ?? "";
  } catch {
    return given ?? "";
  }
}

const key = takeKey();

/** A link to another of our pages, with this page's key. */
export function linkTo(path) {
  return key ? `${path}?${new URLSearchParams({ key })}` : path;
}

/** Show a few words for a few seconds. */
export function toast(text) {
  document.querySelector(".toast")?.remove();
  const note = element("div", { class: "toast", role: "alert" }, text);
  document.body.append(note);
  setTimeout(() => note.remove(), 6000);
}

async function whyClosed() {
  try {
    const answer = await fetch(linkTo("/admission"));
    return answer.ok ? "Connecting…" : await answer.text();
  } catch {
    return "rcxpy does not answer. Trying again…";
  }
}

/**
 * `handlers` has a function for each type of message, such as `hello` and `snapshot`, and may have `closed`.
 * Returns the function that sends a message. While the connection is down, messages are dropped.
 */
export function connect(handlers) {
  const banner = element("div", { class: "offline", role: "status", hidden: true });
  document.body.append(banner);
  const all = { refused: ({ message, hint }) => toast(hint ? `${message}: ${hint}` : message), ...handlers };
  let socket;

  function open() {
    socket = new WebSocket(`ws://${location.host}/ws?${new URLSearchParams({ key, page: location.pathname })}`);
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      if (message.type === "hello") banner.hidden = true;
      all[message.type]?.(message);
      if (message.type === "snapshot") document.body.dataset.connected ??= "";
    };
    socket.onclose = async () => {
      delete document.body.dataset.connected;
      all.closed?.();
      banner.textContent = await whyClosed();
      banner.hidden = false;
      setTimeout(open, RETRY_MS);
    };
  }

  open();
  return (message) => {
    if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
  };
}
