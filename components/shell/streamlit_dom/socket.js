/* global STREAMLIT */
/* exported watchSocket */

const PING_AGAIN_MS = 1000;
const PING_TIME_OUT_MS = 10_000;

/** `listener` hears whether the page waits for the server: for an answer, or for the socket to be back. */
function watchSocket(listener) {
  let isAnswered = true;
  const tell = (answered = isAnswered) => {
    isAnswered = answered;
    listener(!isAnswered || document.querySelector(`${STREAMLIT.app}:not(${STREAMLIT.connected})`) !== null);
  };
  const answered = () => tell(true);
  const { send } = WebSocket.prototype;
  WebSocket.prototype.send = function (message) {
    for (const type of ["message", "close"]) this.addEventListener(type, answered);
    tell(false);
    send.call(this, message);
  };
  const watched = { subtree: true, attributeFilter: ["data-test-connection-state"] };
  new MutationObserver(() => tell()).observe(document.body, watched);
  keepPinging();
}

/** After six failed pings, Streamlit opens a dialog that takes the editor's focus. So none is let fail. */
function keepPinging() {
  const { fetch } = window;
  window.fetch = async (address, options) => {
    if (!/\/_stcore\/(health|host-config)$/.test(address)) return fetch(address, options);
    for (;;) {
      const response = await fetch(address, { signal: AbortSignal.timeout(PING_TIME_OUT_MS) }).catch(() => null);
      // A proxy answers with 5xx while the server restarts. A refusal, such as 403, deserves the dialog.
      if (response?.status < 500) return response;
      await new Promise((resume) => setTimeout(resume, PING_AGAIN_MS));
    }
  };
}
