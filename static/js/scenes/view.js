// One scene on the page: its map, what it is drawn from, and what it sends.
(() => {
  const { latLng, point: pointOf } = Scenes;
  // The picture's own pixels, counted from its top left.
  const PIXELS = L.extend({}, L.CRS.Simple, { transformation: new L.Transformation(1, 0, 1, 0) });
  const PING_MS = 4000;
  const WARNING_MS = 6000;
  const RETRY_MS = 2000;
  const ANSWER_MS = 15_000;
  const NAMES_FROM = 44; // The size of a cell on the screen at which tokens show their names.
  const FEWEST_CELLS = 9; // Across the first view.
  const SMALLEST_CELL = 24; // On the screen, for a token that can be tapped.

  const cornersOf = (box) => [box.slice(0, 2), box.slice(2)];
  const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  const words = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });

  Scenes.View = class {
    sending = Promise.resolve();
    versions = {};
    removal = new AbortController();

    constructor(frame) {
      this.frame = frame;
      this.isRm = "rm" in frame.dataset;
      this.readOnly = Boolean(frame.closest("[data-read-only]"));
      this.ground = this.changed("ground");
      this.size = [this.ground.width, this.ground.height];
      this.grid = new Scenes.Grid(this.ground.grid);
      this.map = this.makeMap();
      this.map.on("zoom", () => this.scaleTokens());
      this.scaleTokens();
      this.addLayers();
      this.tokens = new Scenes.Tokens(this);
      if (this.isRm) this.lining = new Scenes.Lining(this, this.find(".lining"));
      this.tools = new Scenes.Tools(this);
      frame.addEventListener("click", ({ target }) => this.clicked(target));
      for (const use of ["pointerdown", "wheel", "keydown"]) frame.addEventListener(use, () => (this.used = true), { capture: true, passive: true });
      // Whoever turns to something else has finished with what they had picked up.
      const options = { capture: true, signal: this.removal.signal };
      for (const turn of ["pointerdown", "focusin"]) document.addEventListener(turn, ({ target }) => frame.contains(target) || this.putDown(), options);
      document.addEventListener("visibilitychange", () => this.putDown(), options);
      this.watcher = new ResizeObserver(() => this.resized());
      this.watcher.observe(this.map.getContainer());
    }

    find(selector) {
      return this.frame.querySelector(selector);
    }

    value(name) {
      return this.find(`[name=${name}]:is(:checked, :not([type=radio]))`)?.value;
    }

    remove() {
      this.removal.abort();
      this.watcher.disconnect();
      this.map.stop().remove();
    }

    putDown() {
      if (this.tokens.chosen) this.tokens.choose(null);
      if (this.tools.tapped.length) this.tools.abandon();
    }

    // Drawing

    makeMap() {
      const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
      const map = L.map(this.find(".scene-map"), {
        crs: PIXELS,
        zoomSnap: 0,
        zoomDelta: 0.75,
        wheelPxPerZoomLevel: 90,
        minZoom: Math.log2(160 / Math.max(...this.size)),
        maxZoom: Math.max(1, Math.log2(160 / this.grid.cell)),
        zoomControl: false,
        attributionControl: false,
        doubleClickZoom: false,
        boxZoom: false,
        trackResize: false,
        fadeAnimation: false,
        zoomAnimation: !calm,
        inertia: !calm,
      });
      return map.setView(latLng(this.size.map((each) => each / 2)), map.getMinZoom());
    }

    addLayers() {
      const { url } = this.frame.dataset;
      const version = (tile) => this.ground.fog[tile];
      const fogged = (tile) => version(tile) && `${url}tiles/${tile}.webp?fogged=${version(tile)}`;
      this.tiles = this.isRm
        ? [new Scenes.Tiles(this.size, (tile) => `${url}tiles/${tile}.webp`), new Scenes.Tiles(this.size, (tile) => `${url}fog/${tile}.png?${version(tile) ?? ""}`, { zIndex: 2 })]
        : [new Scenes.Tiles(this.size, fogged)];
      this.gridLines = new Scenes.GridLines(this.size, { zIndex: 3 });
      this.gridLines.show(this.grid);
      this.lines = new Scenes.Lines().addTo(this.map);
      this.lines.show(this.ground.lines);
      this.ruler = L.layerGroup().addTo(this.map);
    }

    // A panel's data, if it is new since it was last asked for.
    changed(part) {
      const panel = this.find(`#scene-${part}`);
      if (this.versions[part] === panel.dataset.version) return null;
      this.versions[part] = panel.dataset.version;
      return JSON.parse(panel.textContent);
    }

    update() {
      const [ground, was] = [this.changed("ground"), this.ground];
      if (ground) {
        const differs = (part) => JSON.stringify(ground[part]) !== JSON.stringify(was[part]);
        this.ground = ground;
        this.tiles.forEach((layer) => layer.refresh());
        if (differs("lines")) this.lines.show(ground.lines);
        if (differs("grid")) this.regrid();
      }
      this.places = this.changed("places") ?? this.places;
      this.tokens.show(this.places.tokens);
      // Until there was something to see, there was nowhere better to look.
      if (this.begun && ground?.opening && !was.opening && !this.isRm) this.fit();
      this.signal(this.places.signals);
      if (!this.find(".wanted") !== !this.tools.tool || !this.value("tool")) this.tools.pick();
    }

    regrid() {
      this.grid = new Scenes.Grid(this.ground.grid);
      if (!this.lining?.open) this.gridLines.show(this.grid);
      this.scaleTokens();
    }

    scaleTokens() {
      const [cell, ground] = [this.grid.cell / this.inPicture(1), this.map.getContainer()];
      this.map.getPane("markerPane").style.setProperty("--cell", `${cell}px`);
      ground.classList.toggle("close", cell >= NAMES_FROM);
    }

    // On a phone the map has no size until its tab is opened, and fetches nothing until then.
    resized() {
      if (!this.map.getContainer().clientHeight) return;
      this.map.invalidateSize();
      // The RM's first view follows the layout, which a page beside the log changes, until they use the map.
      if (!this.begun || (this.isRm && !this.used)) this.begin();
      if (this.spot) this.look(this.spot);
      if (!this.begun) [...this.tiles, this.gridLines].forEach((layer) => layer.addTo(this.map));
      this.begun = true;
    }

    // At the table, where the whole picture would leave tokens too small to tap, the RM starts with what is revealed.
    begin() {
      const { opening } = this.ground;
      this.fit({ animate: false });
      const isCramped = this.grid.cell < this.inPicture(SMALLEST_CELL);
      if (this.isRm && opening && isCramped && this.frame.closest(".table")) this.fitTo(cornersOf(opening), { animate: false });
    }

    // The RM's view is of the whole picture. A player's is of what they know.
    fit(options) {
      const { opening } = this.ground;
      const known = [...(opening ? cornersOf(opening) : []), ...[...this.tokens.all.values()].map(({ point }) => point)];
      this.fitTo(this.isRm || !known.length ? [[0, 0], this.size] : known, options);
    }

    fitTo(points, options) {
      const { x, y } = this.map.getSize();
      const maxZoom = Math.log2(Math.min(x, y) / Math.min(FEWEST_CELLS * this.grid.cell, ...this.size));
      this.map.fitBounds(L.latLngBounds(points.map(latLng)), { padding: [12, 12], maxZoom, ...options });
    }

    look(spot) {
      const { clientWidth, clientHeight } = this.map.getContainer();
      this.spot = clientHeight ? null : spot;
      this.used = true;
      if (clientHeight) this.map.setView(latLng([spot.x, spot.y]), Math.log2(Math.min(clientWidth, clientHeight) / spot.span), { animate: this.begun && undefined });
    }

    // Those that were made before the page was opened are over, but it opens where the RM last pointed.
    signal(signals) {
      const fresh = signals.filter(({ key }) => this.signalled && !this.signalled.has(key));
      if (!this.signalled && !this.isRm) this.spot = signals.findLast(({ span }) => span);
      this.signalled = new Set(signals.map(({ key }) => key));
      for (const signal of fresh) {
        const point = [signal.x, signal.y];
        const icon = L.divIcon({ className: "ping", iconSize: null, html: words("span", signal.by) });
        const marker = L.marker(latLng(point), { icon, interactive: false, keyboard: false, zIndexOffset: 1e6 }).addTo(this.map);
        setTimeout(() => marker.remove(), PING_MS);
        this.say(`${signal.by} points at ${this.grid.nameOf(point)}`);
        if (!signal.span) continue;
        this.frame.dispatchEvent(new Event("scene:look", { bubbles: true }));
        this.map.invalidateSize();
        this.look(signal);
      }
    }

    // With no ends, it puts the ruler away.
    measure(from, to) {
      if (this.measured === String([from, to])) return;
      this.measured = String([from, to]);
      this.ruler.clearLayers();
      if (!from) return;
      L.polyline([from, to].map(latLng), { className: "sketch", interactive: false }).addTo(this.ruler);
      const icon = L.divIcon({ className: "measure", iconSize: null, html: words("span", this.grid.distance(from, to)) });
      L.marker(latLng(to), { icon, interactive: false, keyboard: false, zIndexOffset: 1e6 }).addTo(this.ruler);
    }

    inPicture(screenPixels) {
      return screenPixels / 2 ** this.map.getZoom();
    }

    within(point) {
      return point.map((each, n) => Math.min(Math.max(Math.round(each), 0), this.size[n] - 1));
    }

    // Acting

    clicked(target) {
      const [[x, y], { map }] = [this.within(pointOf(this.map.getCenter())), this];
      const link = target.closest("[data-at-centre]");
      if (link) link.search = new URLSearchParams({ x, y });
      if (target.closest("a, summary, [data-do=undo]")) this.tokens.choose(null);
      if (!target.closest("summary")) this.find(".scene-menu")?.removeAttribute("open");
      const buttons = {
        closer: () => map.zoomIn(),
        further: () => map.zoomOut(),
        fit: () => this.fit(),
        finish: () => this.tools.finish(),
        all: () => this.send(`${this.value("tool")}/`, { shape: "all" }),
        undo: () => (this.tools.tapped.length ? this.tools.abandon() : this.send("undo/", { stroke: this.find("[data-stroke]").dataset.stroke || "none" })),
        gather: () => this.send("look/", { x, y, span: this.inPicture(Math.min(map.getSize().x, map.getSize().y)) }),
      };
      buttons[target.closest("[data-do]")?.dataset.do]?.();
    }

    // In order, and again until the server has been reached. It gives whether that said yes.
    send(path, values, { once = true, unless } = {}) {
      if (this.readOnly) return false;
      const body = new URLSearchParams(values);
      if (once) body.set("once", crypto.getRandomValues(new Uint32Array(4)).join(""));
      return (this.sending = this.sending.then(() => !unless?.() && this.post(this.frame.dataset.url + path, body)));
    }

    async post(url, body) {
      for (;;) {
        const headers = { "HX-Request": "true", "X-CSRFToken": document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1] ?? "" };
        const response = await fetch(url, { method: "POST", body, headers, signal: AbortSignal.timeout(ANSWER_MS) }).catch(() => null);
        if (response?.ok) return this.frame.dispatchEvent(new CustomEvent("done", { bubbles: true, detail: {} }));
        if (response && response.status <= 500) {
          const isPlain = response.headers.get("Content-Type")?.startsWith("text/plain");
          this.warn(isPlain ? await response.text().catch(() => "") : "That could not be done. Try again.");
          return false;
        }
        await pause(RETRY_MS);
      }
    }

    say(text) {
      this.find(".scene-said").textContent = text;
    }

    warn(text) {
      const status = this.find(".scene-status");
      status.textContent = text;
      clearTimeout(this.warning);
      this.warning = setTimeout(() => status.replaceChildren(), WARNING_MS);
    }
  };
})();
