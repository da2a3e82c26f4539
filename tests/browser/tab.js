// Ends Streamlit's app and starts it anew without loading the document again, which would take three times
// as long. The new app has its own socket, session and widgets. Only the compiled scripts are shared.

// Streamlit keeps no reference to its React root, so it is caught as React makes it.
let root, app;
Object.defineProperty(Object.prototype, "_internalRoot", {
  configurable: true,
  set(value) {
    delete Object.prototype._internalRoot;
    root = Object.assign(this, { _internalRoot: value });
  },
});

// Streamlit shows a run only once the server has begun it, so `settle` also asks whether an answer is due.
window.WebSocket = class extends WebSocket {
  constructor(...given) {
    super(...given);
    for (const type of ["message", "close"]) this.addEventListener(type, () => (window.answerIsDue = false));
  }

  send(message) {
    window.answerIsDue = this.readyState === this.OPEN;
    super.send(message);
  }
};

window.testTab = {
  /** False if the document is no longer the app's. */
  async leave() {
    const box = document.getElementById("root");
    if (!root || !box) return false;
    app ??= root._internalRoot.current.memoizedState.element;
    root.render(null);
    while (box.firstChild) await new Promise((resolve) => setTimeout(resolve));
    // So that no editor stores its draft later.
    dispatchEvent(new Event("tokenprism-store"));
    return true;
  },

  arrive(address, items = {}) {
    sessionStorage.clear();
    Object.assign(sessionStorage, items);
    localStorage.clear();
    CSS.highlights.clear();
    delete window.tokenprismTab;
    history.pushState(null, "", address);
    root.render(app);
  },
};
