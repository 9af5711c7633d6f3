// @ts-check
// Downloads the game, shows how far that has come, and starts it.
(async () => {
  if (!gameCanStart) return;
  const { script = "", module = "", bytes = "" } = document.currentScript?.dataset ?? {};
  const total = Number(bytes);

  /** @param {number} fraction */
  function showProgress(fraction) {
    const bar = document.querySelector("#game-loading progress");
    const label = document.querySelector("#game-loading output");
    if (bar instanceof HTMLProgressElement) bar.value = fraction * bar.max;
    if (label) label.textContent = fraction < 1 ? `${Math.floor(fraction * 100)}%` : "Starting";
  }

  /**
   * Counts a body's bytes as they arrive. The browser has undone any compression by then.
   * @param {Response} response
   */
  async function count(response) {
    const reader = response.body?.getReader();
    let received = 0;
    for (let part; (part = await reader?.read()) && !part.done; ) {
      received += part.value.length;
      showProgress(Math.min(received / total, 1));
    }
    return received;
  }

  /** Compiles the module while it downloads. A `CompileError` means that all of it came. */
  async function compile() {
    const response = await fetch(module);
    if (!response.ok) throw new Error(`${module}: HTTP status ${response.status}`);
    const received = count(response.clone());
    // Browsers insist on the type, and keep compiled code only for a response that is the host's.
    const type = "application/wasm";
    const typed = response.headers.get("Content-Type") === type
      ? response
      : new Response(response.body, { headers: { "Content-Type": type } });
    const compiled = WebAssembly.compileStreaming(typed).catch(async (error) => {
      const length = await received;
      throw length === total ? error : new Error(`${module}: ${length} bytes instead of ${total}`);
    });
    return (await Promise.all([compiled, received]))[0];
  }

  /** @param {string} summary @param {unknown} error */
  function fail(summary, error) {
    console.error(error);
    gameCannotStart(`${summary}\n\n${error instanceof Error ? error.message : error}`);
  }

  /**
   * The last two functions are engine-app's.
   * @type {[{
   *   default(options: { module_or_path: WebAssembly.Module }): Promise<{ main(argc: 0, argv: 0): number }>,
   *   beforeMain?(): void,
   *   mainFailed?(): void,
   * }, WebAssembly.Module]}
   */
  let parts;
  try {
    parts = await Promise.all([import(script), compile()]);
  } catch (error) {
    const isTooNew = error instanceof WebAssembly.CompileError || error instanceof SyntaxError;
    const lost = "The game could not be downloaded. Check your connection, and reload the page.";
    return fail(isTooNew ? gameTooOld : lost, error);
  }
  if (document.readyState === "loading") {
    await new Promise((parsed) => document.addEventListener("DOMContentLoaded", parsed));
  }

  // The game makes the canvas if the page has none, and says on it how it is doing.
  const state = () => document.getElementById("game")?.dataset.state;
  const observer = new MutationObserver(() => {
    if (!state() || state() === "loading") return;
    gameHideLoading();
    observer.disconnect();
  });
  observer.observe(document, { subtree: true, childList: true, attributeFilter: ["data-state"] });
  // The game reports a panic itself, but not a lack of memory or of stack.
  /** @param {unknown} error */
  function notice(error) {
    const isOurs = error instanceof WebAssembly.RuntimeError ||
      (error instanceof Error && /\.wasm\b|wasm:\/\//.test(error.stack ?? ""));
    if (isOurs) gameCannotStart(`The game has crashed. It may have run out of memory.\n\n${error}`);
  }
  addEventListener("error", (event) => notice(event.error));
  addEventListener("unhandledrejection", (event) => notice(event.reason));
  try {
    const program = await parts[0].default({ module_or_path: parts[1] });
    parts[0].beforeMain?.();
    const status = program.main(0, 0);
    if (status !== 0 && state() !== "failed") {
      parts[0].mainFailed?.();
      return gameCannotStart(`The game could not start.\n\nIts program ended with status ${status}.`);
    }
  } catch (error) {
    return fail("The game could not start.", error);
  }
  // `main` had only `--help` or `--headless` to obey. The indicator stays, since it may also have
  // left the start of the game to a task.
  if (!state()) {
    const label = document.querySelector("#game-loading output");
    if (label) label.textContent = "The program has ended without starting a game.";
  }
})();
