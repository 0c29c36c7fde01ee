// Dragging points and knots in the live app. Each gesture goes to the server, which says what it means.

const NUDGES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

class Handles {
  constructor(widget, chart) {
    Object.assign(this, { widget, chart, flat: chart.spec.handles === "knots", past: [], id: null });
    this.grip = one(".grip", chart.surface);
    this.tools = one(".tools", widget.element);
    chart.onPaint.push(() => this.show());
    this.listenToPointer(chart.surface);
    this.grip.addEventListener("keydown", (event) => this.press(event));
    onAction(this.tools, "next", () => this.step(1));
    onAction(this.tools, "undo", () => this.undo());
    for (const kind of ["add", "remove", "toggle"]) onAction(this.tools, kind, () => this.send({ kind }));
    widget.element.addEventListener("keydown", (event) => {
      if ((event.ctrlKey || event.metaKey) && event.key === "z") this.undo();
    });
  }

  get points() {
    return this.chart.frame?.handles;
  }

  get index() {
    return this.points?.ids.indexOf(this.id) ?? -1;
  }

  listenToPointer(surface) {
    const under = (event) => this.chart.nearest(this.points, event, { flat: this.flat && event.pointerType === "mouse" });
    let drag = null;
    // Only a finger that lands on a handle keeps the page from scrolling.
    surface.addEventListener("touchstart", (event) => under(event.touches[0]) >= 0 && event.preventDefault(), {
      passive: false,
    });
    surface.addEventListener("pointerdown", (event) => {
      const index = under(event);
      if (index < 0 || event.button) return;
      event.preventDefault();
      surface.setPointerCapture(event.pointerId);
      this.select(index);
      this.dragging = true;
      drag = { from: this.chart.pointer(event), handle: this.pixels(), moved: false };
    });
    surface.addEventListener("pointermove", (event) => {
      surface.style.cursor = drag ? "grabbing" : under(event) >= 0 ? "grab" : "";
      if (!drag) return;
      const shift = this.chart.pointer(event).map((now, axis) => now - drag.from[axis]);
      // A tap selects; it should not nudge.
      if (!drag.moved && Math.hypot(...shift) < 4) return;
      this.moveTo(drag.handle, shift, drag.moved);
      drag.moved = true;
    });
    surface.addEventListener("lostpointercapture", () => {
      drag = null;
      this.dragging = false;
    });
    surface.addEventListener("dblclick", (event) => {
      if (under(event) < 0) this.send({ kind: "add", ...this.chart.fromPixels(...this.chart.pointer(event)) });
    });
  }

  press(event) {
    const nudge = NUDGES[event.key]?.map((step) => step * (event.shiftKey ? 24 : 6));
    const turn = { PageDown: 1, PageUp: -1, n: 1, p: -1 }[event.key];
    const kind = { Delete: "remove", Backspace: "remove", h: !this.flat && "toggle" }[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    // Keys can outrun the server, so go on from where the last one aimed.
    if (nudge) this.moveTo(this.widget.busy && this.aim ? this.aim : this.pixels(), nudge, event.repeat);
    else if (turn) this.step(turn);
    else if (kind) this.send({ kind });
    else return;
    event.preventDefault();
  }

  pixels() {
    return this.chart.toPixels(this.points.x[this.index], this.points.y[this.index]);
  }

  moveTo(start, shift, continuing) {
    this.aim = start.map((pixel, axis) => pixel + shift[axis]);
    const { x, y } = this.chart.fromPixels(...this.aim);
    this.send({ kind: "move", x: shift[0] ? x : null, y: shift[1] ? y : null }, continuing);
  }

  async send(gesture, continuing = false) {
    if (!continuing) this.past.push({ ...this.widget.state });
    const known = this.points?.ids ?? [];
    await this.widget.gesture({ id: this.id, ...gesture });
    const ids = this.points?.ids ?? [];
    if (gesture.kind === "add" && ids.length > known.length) this.select(ids.findLastIndex((id) => !known.includes(id)));
    if (gesture.kind === "remove") this.select(0);
  }

  undo() {
    if (this.past.length) this.widget.set(this.past.pop());
    this.show();
  }

  step(by) {
    const count = this.points?.ids.length;
    for (let turns = 1; turns <= count; turns++) {
      const index = (this.index + turns * (by + count)) % count;
      if (!(this.chart.veiled && this.points.held?.[index])) return this.select(index);
    }
  }

  select(index) {
    Object.assign(this, { id: this.points?.ids[index], aim: null });
    this.show();
    this.grip.focus({ preventScroll: true });
  }

  show() {
    const { index, points } = this;
    this.chart.place(this.grip, points, index);
    if (index >= 0) this.grip.setAttribute("aria-label", points.labels[index]);
    for (const button of all("[data-needs-handle]", this.tools)) button.disabled = index < 0;
    one('[data-action="undo"]', this.tools).disabled = !this.past.length;
  }
}
