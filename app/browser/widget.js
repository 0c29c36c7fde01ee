// One widget on the page: it holds the state of the dials and shows the frame that belongs to it.

class WidgetView {
  constructor(element, spec) {
    Object.assign(this, { element, spec, name: spec.name, dials: spec.dials, gestures: [] });
    this.supply = new Supply(spec, (share) => this.progress(share));
    this.controls = {};
    for (const holder of all("[data-dial]", element)) {
      const name = holder.dataset.dial;
      this.controls[name] = new Control(holder, this.dials[name], (value) => this.turn(name, value));
    }
    this.charts = all(".chart", element).map((chart) => new ChartView(chart, spec.charts[chart.dataset.chart]));
    this.texts = all("[data-text]", element);
    this.tables = all("table[data-table]", element);
    this.listen();
  }

  listen() {
    const { element } = this;
    attachProbes(this.charts);
    const draggable = live && this.charts.find((chart) => chart.spec.handles);
    if (draggable) this.handles = new Handles(this, draggable);
    onAction(element, "reset", () => this.reset());
    onAction(element, "reveal", () => {
      this.veil(false);
      one(".sentence", element).focus({ preventScroll: true });
    });
    element.addEventListener("toggle", () => this.frame && this.show(this.frame), true);
    for (const type of ["pointerover", "focusin"]) {
      element.addEventListener(type, ({ target }) => {
        if (target.tip) setText(one(".cell-tip", target.closest(".sheet")), target.tip);
      });
    }
    // Reaching for a choice of data leaves just enough time to fetch it, and spares everyone else.
    for (const control of Object.values(this.controls).filter(({ dial }) => dial.paged)) {
      for (const type of ["pointerenter", "focusin"]) control.element.addEventListener(type, () => this.supply.prefetch());
    }
  }

  readAddress() {
    const complaints = [];
    this.state = { ...this.spec.start };
    if (ownData?.chosen && "data" in this.dials) this.state.data = "own";
    for (const [name, dial] of Object.entries(this.dials)) {
      const given = address.given(this, name);
      if (given === null) continue;
      const value = readDial(dial, given);
      if (value !== undefined) this.state[name] = value;
      else complaints.push(`${name} cannot be “${given}”, so it is at its default.`);
    }
    this.hidden = new Set(address.given(this, "hide")?.toLowerCase().split(",").filter(Boolean) ?? this.spec.hide);
    for (const name of this.hidden) {
      if (!(name in this.dials)) this.hidden.delete(name);
      if (this === widgets[0] && !widgets.some((widget) => name in widget.dials)) {
        complaints.push(`There is no dial called “${name}” to hide.`);
      }
    }
    this.veiled = this.spec.veils && (address.given(this, "veil") ?? this.spec.veil) === "1";
    if (!live) complaints.push(...this.dropUnbuilt());
    this.opening = { state: { ...this.state }, veiled: this.veiled };
    this.showControls();
    return complaints;
  }

  // Open-ended values that no prebuilt pack covers fall back, with a link that opens them live.
  dropUnbuilt() {
    if (this.supply.prebuilt(this.counted())) return [];
    const link = config.liveUrl && make("a", { href: this.liveLink(), target: "_blank" }, "Open it live");
    const loose = Object.keys(this.dials).filter((name) => !this.dials[name].stops.includes(this.state[name]));
    const notes = loose.map((name) => `${name} “${this.state[name]}” is not built into this page, so it is at its default.`);
    for (const name of loose) this.state[name] = this.spec.start[name];
    if (!this.supply.prebuilt(this.counted())) {
      this.state = { ...this.spec.start };
      notes.push("This page was not built for those settings, so it shows its own.");
    }
    return link ? [...notes, link] : notes;
  }

  counts(name) {
    return Object.entries(this.dials[name].when).every(([other, values]) => values.includes(this.state[other]));
  }

  // The state, with each dial that does not count at its default.
  counted() {
    const value = (name) => (this.counts(name) ? this.state[name] : this.dials[name].default);
    return Object.fromEntries(Object.keys(this.dials).map((name) => [name, value(name)]));
  }

  // What a link must say, for a page whose dials start at `start`.
  entries(start = this.spec.start) {
    // An upload would otherwise be taken to mean that it is the data in use.
    const stated = (name) => this.state[name] !== start[name] || (name === "data" && ownData?.chosen);
    const entries = Object.entries(this.state).filter(([name]) => this.counts(name) && stated(name));
    if (String([...this.hidden]) !== String(this.spec.hide)) entries.push(["hide", String([...this.hidden])]);
    if (this.veiled !== (this.spec.veil === "1")) entries.push(["veil", this.veiled ? "1" : "0"]);
    return entries;
  }

  liveLink() {
    return address.build(`${config.liveUrl}?view=${this.name}`, this.entries());
  }

  // Dragged knots and edited points belong to the data that they were made on.
  turn(name, value) {
    const changes = { [name]: value };
    for (const [other, dial] of Object.entries(this.dials)) {
      const handMade = !dial.paged && !dial.stops.includes(this.state[other]);
      if (handMade && this.dials[name].paged) changes[other] = dial.default;
    }
    if (Object.keys(changes).length > 1) this.handles?.past.push({ ...this.state });
    if (name === "data") ownData?.use(value === "own");
    this.note();
    this.set(changes);
  }

  set(changes) {
    Object.assign(this.state, changes);
    address.save();
    return this.refresh();
  }

  reset() {
    const fixed = (name) => this.hidden.has(name) || this.state[name] === "own";
    const target = Object.entries(look.embedded ? this.opening.state : this.spec.start);
    this.handles?.past.push({ ...this.state });
    this.veiled = this.opening.veiled;
    this.note();
    this.set(Object.fromEntries(target.filter(([name]) => !fixed(name))));
  }

  veil(veiled) {
    this.veiled = veiled;
    this.set({});
  }

  // Only the newest move waits, so a drag never queues up behind the pointer.
  gesture(gesture) {
    const last = this.gestures.at(-1);
    if (last?.kind === "move" && gesture.kind === "move" && last.id === gesture.id) {
      Object.assign(last, { x: gesture.x ?? last.x, y: gesture.y ?? last.y });
    } else this.gestures.push(gesture);
    return this.refresh();
  }

  wake() {
    this.awake = true;
    this.restyle();
    return this.refresh();
  }

  restyle() {
    if (this.awake) for (const chart of this.charts) chart.mount();
  }

  refresh() {
    const frame = this.supply.frame(this.counted());
    if (frame) this.show(frame);
    else this.showControls();
    if (!this.awake || (frame && !this.gestures.length)) return;
    return (this.busy ??= this.catchUp().finally(() => (this.busy = null)));
  }

  async catchUp() {
    clearTimeout(this.resting);
    this.progress(0);
    while (this.gestures.length || !this.supply.frame(this.counted())) {
      const asked = this.counted();
      try {
        const changes = await this.supply.obtain(asked, this.gestures.shift());
        Object.assign(this.state, changes);
        const state = { ...asked, ...changes };
        const frame = this.supply.frame(this.counted()) ?? this.supply.frame(state);
        if (frame) this.show(frame);
      } catch (error) {
        if (!this.retreat(error)) break;
      }
    }
    this.progress(1);
    address.save();
    if (live) this.resting = setTimeout(() => this.complete(), 150);
  }

  async complete() {
    // Working out every stop would only slow a drag that has paused.
    if (this.completing || this.handles?.dragging) return (this.resting = setTimeout(() => this.complete(), 150));
    this.completing = true;
    await this.supply.complete(this.counted()).catch(() => {});
    this.completing = false;
    if (!this.busy) this.progress(1);
  }

  // Say what went wrong and go back to something that can be shown. Returns whether to try again.
  retreat(error) {
    this.gestures = [];
    this.remark(error.message);
    const culprit = error.dial;
    if (culprit && this.state[culprit] !== this.dials[culprit].default) {
      this.state[culprit] = this.dials[culprit].default;
      this.refresh();
      return true;
    }
    if (this.shownState) this.state = { ...this.shownState };
    this.showControls();
    return false;
  }

  show(frame) {
    this.frame = frame;
    if (this.supply.frame(this.counted())) this.shownState = { ...this.state };
    this.showControls();
    for (const chart of this.charts) chart.show(frame, this.veiled);
    const fields = frame.refusal ? { ...frame, sentence: frame.refusal, held_sentence: "" } : frame;
    for (const text of this.texts) {
      setText(text, fields[text.dataset.text] ?? text.dataset.empty ?? "");
      if (text.dataset.empty) text.style.setProperty("--length", text.textContent.length);
    }
    for (const table of this.tables) {
      if (!table.closest("details:not([open])")) fillTable(table, frame[table.dataset.table]);
    }
    this.element.classList.toggle("refused", Boolean(frame.refusal));
    this.element.classList.toggle("ready", true);
  }

  showControls() {
    for (const [name, control] of Object.entries(this.controls)) {
      control.show(this.state[name], this.frame?.[`${name}_dial`]);
      const hidden = this.hidden.has(name) || !this.counts(name);
      if (control.element.hidden !== hidden) control.element.hidden = hidden;
    }
    this.element.classList.toggle("veiled", this.veiled);
  }

  progress(share) {
    const bar = one("progress", this.element);
    bar.value = share;
    bar.hidden = share >= 1;
  }

  remark(words) {
    const notes = one(".notes", this.element);
    if (!notes.textContent.includes(words)) notes.append(`${words} `);
  }

  note(...parts) {
    const notes = one(".notes", this.element);
    if (parts.length || notes.firstChild) notes.replaceChildren(...parts.flatMap((part) => [part, " "]));
  }
}
