// Times any page from an input event to the end of the frame that shows its last change.
// A change is a stroke on a canvas, a new path in a Vega chart, or new text with a digit in it.
(() => {
  const watch = (window.stopwatch = { input: 0, painted: 0, firstChart: 0, firstScore: 0 });
  const nextFrame = window.requestAnimationFrame.bind(window);
  let inFrame = false;
  let waiting = false;
  let marks = new Set();

  window.requestAnimationFrame = (callback) =>
    nextFrame((time) => {
      inFrame = true;
      callback(time);
      // Mutation observers run as microtasks, and still belong to this frame.
      queueMicrotask(() => (inFrame = false));
    });

  // A message posted during a frame arrives once that frame has been rendered.
  const channel = new MessageChannel();
  channel.port1.onmessage = () => {
    watch.painted = performance.now();
    for (const mark of marks) watch[mark] ||= watch.painted;
    [marks, waiting] = [new Set(), false];
  };

  function changed(mark) {
    if (mark) marks.add(mark);
    if (waiting) return;
    waiting = true;
    if (inFrame) channel.port2.postMessage(0);
    else nextFrame(() => channel.port2.postMessage(0));
  }

  for (const method of ["stroke", "fill"]) {
    const original = CanvasRenderingContext2D.prototype[method];
    CanvasRenderingContext2D.prototype[method] = function (...words) {
      changed("firstChart");
      return original.apply(this, words);
    };
  }

  const observer = new MutationObserver((records) => {
    for (const { type, target, addedNodes } of records) {
      if (type === "attributes") {
        if (target.closest(".vega-embed, .marks")) changed("firstChart");
        continue;
      }
      const nodes = type === "characterData" ? [target] : [...addedNodes];
      const text = nodes.filter((node) => !(node.parentElement ?? node).closest?.("style, script, head") && !node.closest?.("style, script")).map((node) => node.textContent).join();
      if (/\d/.test(text)) changed(text.includes("0.9620") && "firstScore");
    }
  });
  const everything = { subtree: true, childList: true, characterData: true, attributeFilter: ["d"] };
  observer.observe(document, everything);
  const attachShadow = Element.prototype.attachShadow;
  Element.prototype.attachShadow = function (options) {
    const shadow = attachShadow.call(this, options);
    observer.observe(shadow, everything);
    return shadow;
  };

  for (const type of ["keydown", "pointermove", "change", "click"]) {
    // A slider's own change event follows its key press, and must not restart the clock.
    addEventListener(type, (event) => (type !== "change" || event.target.type === "file") && (watch.input = event.timeStamp), true);
  }
})();
