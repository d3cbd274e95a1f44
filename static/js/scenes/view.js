// One scene on the page: its map, the data that it is drawn from, and its requests.
import { find, make, on } from "../dom.js";
import { post, randomKey, reasonOf, sleep } from "../http.js";
import { Alignment } from "./alignment.js";
import { Grid } from "./grid.js";
import { GridLines, Lines, Tiles } from "./layers.js";
import { L, latLng, pointOf } from "./leaflet.js";
import { Tokens } from "./tokens.js";
import { Tools } from "./tools.js";

// The picture's own pixels, counted from its top left.
const PIXELS = { ...L.CRS.Simple, transformation: new L.Transformation(1, 0, 1, 0) };
const PING_MS = 4000;
const WARNING_MS = 6000;
const RETRY_MS = 2000;
const TIMEOUT_MS = 15_000;
const NAMES_FROM = 44; // The size of a cell on the screen at which tokens show their names.
const FEWEST_CELLS = 9; // Across the first view.
const SMALLEST_CELL = 24; // On the screen, for a token that can be tapped.

/** @param {number[]} box */
const cornersOf = (box) => [box.slice(0, 2), box.slice(2)];

/** @param {Point} point @param {string} className @param {string} textContent */
function label(point, className, textContent) {
  const icon = L.divIcon({ className, iconSize: undefined, html: make("span", { textContent }) });
  return L.marker(latLng(point), { icon, interactive: false, keyboard: false, zIndexOffset: 1e6 });
}

export class View {
  sending = Promise.resolve(false);
  /** @type {Record<string, string | undefined>} */
  versions = {};
  /** @type {{tokens: Places, signals: Signal[]}} */
  places = { tokens: {}, signals: [] };
  /** The keys of the pings that have been seen. @type {Set<string> | undefined} */
  signalled;
  /** Where to look once the map has a size. @type {Signal | undefined} */
  spot;
  removal = new AbortController();
  begun = false;
  used = false;
  measured = "";
  warning = 0;

  /** @param {HTMLElement} frame */
  constructor(frame) {
    this.frame = frame;
    this.isRm = "rm" in frame.dataset;
    this.readOnly = Boolean(frame.closest("[data-read-only]"));
    /** @type {Ground} */
    this.ground = this.changed("ground");
    this.size = [this.ground.width, this.ground.height];
    this.grid = new Grid(this.ground.grid);
    this.map = this.makeMap();
    this.map.on("zoom", () => this.scaleTokens());
    this.scaleTokens();
    this.tiles = this.makeTiles();
    this.gridLines = new GridLines(this.map, this.size, this.grid);
    this.lines = new Lines().addTo(this.map);
    this.lines.show(this.ground.lines);
    this.ruler = L.layerGroup().addTo(this.map);
    this.tokens = new Tokens(this);
    if (this.isRm) this.alignment = new Alignment(this);
    this.tools = new Tools(this);
    on(frame, "click", ({ target }) => this.clicked(target));
    const options = { capture: true, passive: true, signal: this.removal.signal };
    for (const type of ["pointerdown", "wheel", "keydown"])
      frame.addEventListener(type, () => (this.used = true), options);
    // Turning to anything else deselects the token and drops an unfinished shape.
    for (const type of ["pointerdown", "focusin", "visibilitychange"]) {
      document.addEventListener(type, (event) => event.composedPath().includes(frame) || this.deselect(), options);
    }
    this.watcher = new ResizeObserver(() => this.resized());
    this.watcher.observe(this.map.getContainer());
  }

  /** @template {string} S @param {S} selector */
  find(selector) {
    return find(selector, this.frame);
  }

  /** @param {string} name */
  value(name) {
    const field = this.frame.querySelector(`[name=${name}]:is(:checked, :not([type=radio]))`);
    return /** @type {HTMLInputElement | null} */ (field)?.value ?? "";
  }

  remove() {
    this.removal.abort();
    this.watcher.disconnect();
    this.map.stop().remove();
  }

  deselect() {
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

  makeTiles() {
    const { url } = this.frame.dataset;
    const { size } = this;
    const version = (/** @type {string} */ tile) => this.ground.fog[tile] ?? "";
    if (!this.isRm)
      return [new Tiles(size, (tile) => version(tile) && `${url}tiles/${tile}.webp?fogged=${version(tile)}`)];
    return [
      new Tiles(size, (tile) => `${url}tiles/${tile}.webp`),
      new Tiles(size, (tile) => `${url}fog/${tile}.png?${version(tile)}`, 2),
    ];
  }

  /** A panel's data, if it is new since it was last asked for. @param {string} part */
  changed(part) {
    const panel = this.find(`#scene-${part}`);
    if (this.versions[part] === panel.dataset.version) return null;
    this.versions[part] = panel.dataset.version;
    return JSON.parse(panel.textContent);
  }

  update() {
    const [ground, was] = [this.changed("ground"), this.ground];
    if (ground) {
      const differs = (/** @type {keyof Ground} */ part) => JSON.stringify(ground[part]) !== JSON.stringify(was[part]);
      this.ground = ground;
      for (const layer of this.tiles) layer.refresh();
      if (differs("lines")) this.lines.show(ground.lines);
      if (differs("grid")) this.regrid();
    }
    this.places = this.changed("places") ?? this.places;
    this.tokens.show(this.places.tokens);
    // A player's view moves to the first area that is revealed.
    if (this.begun && ground?.opening && !was.opening && !this.isRm) this.fit();
    this.signal(this.places.signals);
    if (!this.frame.querySelector(".wanted") !== !this.tools.tool || !this.value("tool")) this.tools.pick();
  }

  regrid() {
    this.grid = new Grid(this.ground.grid);
    if (!this.alignment?.isOpen) this.gridLines.show(this.grid);
    this.scaleTokens();
  }

  scaleTokens() {
    const [cell, ground] = [this.grid.cell / this.inPicture(1), this.map.getContainer()];
    this.map.getPanes().markerPane.style.setProperty("--cell", `${cell}px`);
    ground.classList.toggle("close", cell >= NAMES_FROM);
  }

  // On a phone the map has no size until its tab is opened, and fetches nothing until then.
  resized() {
    if (!this.map.getContainer().clientHeight) return;
    this.map.invalidateSize();
    // Until the RM uses the map, it is fitted again whenever the layout changes.
    if (!this.begun || (this.isRm && !this.used)) this.begin();
    if (this.spot) this.look(this.spot);
    if (!this.begun) for (const layer of [...this.tiles, this.gridLines]) layer.addTo(this.map);
    this.begun = true;
  }

  // At the table, the RM starts with the revealed area if the whole picture would make tokens too small to tap.
  begin() {
    const { opening } = this.ground;
    this.fit({ animate: false });
    const isCramped = this.grid.cell < this.inPicture(SMALLEST_CELL);
    const isAtTable = this.frame.closest(".table");
    if (this.isRm && opening && isCramped && isAtTable) this.fitTo(cornersOf(opening), { animate: false });
  }

  // Fits the RM's view to the whole picture, and a player's to the revealed area and the tokens.
  fit(options = {}) {
    const { opening } = this.ground;
    const known = [...(opening ? cornersOf(opening) : []), ...[...this.tokens.all.values()].map(({ point }) => point)];
    this.fitTo(this.isRm || !known.length ? [[0, 0], this.size] : known, options);
  }

  /** @param {Point[]} points @param {L.FitBoundsOptions} options */
  fitTo(points, options) {
    const { x, y } = this.map.getSize();
    const maxZoom = Math.log2(Math.min(x, y) / Math.min(FEWEST_CELLS * this.grid.cell, ...this.size));
    this.map.fitBounds(L.latLngBounds(points.map(latLng)), { padding: [12, 12], maxZoom, ...options });
  }

  /** @param {Signal} spot */
  look(spot) {
    const { clientWidth, clientHeight } = this.map.getContainer();
    this.spot = clientHeight ? undefined : spot;
    this.used = true;
    const zoom = Math.log2(Math.min(clientWidth, clientHeight) / spot.span);
    if (clientHeight) this.map.setView(latLng([spot.x, spot.y]), zoom, this.begun ? {} : { animate: false });
  }

  // Pings from before the page opened are not shown, but a player's view starts where the RM last pointed.
  /** @param {Signal[]} signals */
  signal(signals) {
    const fresh = signals.filter(({ key }) => this.signalled && !this.signalled.has(key));
    if (!this.signalled && !this.isRm) this.spot = signals.findLast(({ span }) => span);
    this.signalled = new Set(signals.map(({ key }) => key));
    for (const signal of fresh) {
      const point = [signal.x, signal.y];
      const marker = label(point, "ping", signal.by).addTo(this.map);
      setTimeout(() => marker.remove(), PING_MS);
      this.say(`${signal.by} points at ${this.grid.nameOf(point)}`);
      if (!signal.span) continue;
      this.frame.dispatchEvent(new Event("scene:look", { bubbles: true }));
      this.map.invalidateSize();
      this.look(signal);
    }
  }

  /** Draws the ruler, or with no ends removes it. @param {Point[]} ends */
  measure(ends = []) {
    if (this.measured === String(ends)) return;
    this.measured = String(ends);
    this.ruler.clearLayers();
    if (!ends.length) return;
    L.polyline(ends.map(latLng), { className: "sketch", interactive: false }).addTo(this.ruler);
    label(ends[1], "measure", this.grid.distance(ends)).addTo(this.ruler);
  }

  /** @param {number} screenPixels */
  inPicture(screenPixels) {
    return screenPixels / 2 ** this.map.getZoom();
  }

  /** @param {Point} point */
  within(point) {
    return point.map((each, n) => Math.min(Math.max(Math.round(each), 0), this.size[n] - 1));
  }

  // Acting

  /** @param {Element} target */
  clicked(target) {
    const [[x, y], { map }] = [this.within(pointOf(this.map.getCenter())), this];
    const link = target.closest("a[data-at-centre]");
    if (link) link.search = `x=${x}&y=${y}`;
    if (target.closest("a, summary, [data-do=undo]")) this.tokens.choose(null);
    if (!target.closest("summary")) this.frame.querySelector(".scene-menu")?.removeAttribute("open");
    /** @type {Record<string, () => unknown>} */
    const buttons = {
      closer: () => map.zoomIn(),
      further: () => map.zoomOut(),
      fit: () => this.fit(),
      finish: () => this.tools.finish(),
      all: () => this.send(`${this.value("tool")}/`, { shape: "all" }),
      undo: () => {
        if (this.tools.tapped.length) this.tools.abandon();
        else this.send("undo/", { stroke: this.find("[data-stroke]").dataset.stroke || "none" });
      },
      gather: () => this.send("look/", { x, y, span: this.inPicture(Math.min(map.getSize().x, map.getSize().y)) }),
    };
    buttons[target.closest("[data-do]")?.dataset.do ?? ""]?.();
  }

  // Requests go in order, and each is retried until the server is reached. Returns whether it was accepted.
  /** @param {string} path @param {object} values @param {{once?: boolean, unless?: () => boolean}} options */
  async send(path, values, { once = true, unless } = {}) {
    if (this.readOnly) return false;
    const body = new URLSearchParams(/** @type {string[][]} */ (values));
    if (once) body.set("once", randomKey());
    this.sending = this.sending.then(() => !unless?.() && this.deliver(this.frame.dataset.url + path, body));
    return this.sending;
  }

  /** @param {string} url @param {URLSearchParams} body */
  async deliver(url, body) {
    for (;;) {
      const response = await post(url, body, { signal: AbortSignal.timeout(TIMEOUT_MS) });
      if (response?.ok) return this.frame.dispatchEvent(new CustomEvent("done", { bubbles: true, detail: {} }));
      if (response && response.status <= 500) {
        this.warn((await reasonOf(response)) ?? "That could not be done. Try again.");
        return false;
      }
      await sleep(RETRY_MS);
    }
  }

  /** @param {string} text */
  say(text) {
    this.find(".scene-said").textContent = text;
  }

  /** @param {string} text */
  warn(text) {
    const status = this.find(".scene-status");
    status.textContent = text;
    clearTimeout(this.warning);
    this.warning = setTimeout(() => status.replaceChildren(), WARNING_MS);
  }
}
