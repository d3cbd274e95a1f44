// The tools that mark the map. Any shape that can be dragged can also be tapped, point by point.
/** @import { View } from "./view.js" */
import { dataOf, findAll, on } from "../dom.js";
import { apart } from "./grid.js";
import { L, latLng, pointOf, xy } from "./leaflet.js";

/**
 * @typedef {object} Tool
 * @property {number} takes How many taps complete it. With Infinity, the user says when it is finished.
 * @property {number} [least] The fewest points that it can use.
 * @property {boolean} [exact] Whether a drag keeps all its points.
 * @property {(point: Point) => Point} [aim]
 * @property {(points: Point[]) => L.Layer | void} [sketch]
 * @property {(points: Point[]) => unknown} use
 */

const SLOP = 6; // How far a finger may slip, and still have tapped.
const REACH = 14; // How near a tap must be to a line or a corner.
const MOST_POINTS = 500;
const WIDEST_BRUSH = 1000;
const SKETCH = { className: "sketch", interactive: false };

/** @param {Point[]} points */
const ends = (points) => [points[0], points[points.length - 1]];
/** @param {Point[]} points */
const written = (points) => points.map((point) => point.map(Math.round).join(",")).join(" ");

/** @param {View} view @returns {Record<string, Tool>} */
function toolsOf(view) {
  const fog = (/** @type {object} */ values) => view.send(`${view.value("tool")}/`, values);
  const radius = () => Math.min(Math.max(1, view.inPicture(Number(view.value("radius")))), WIDEST_BRUSH);
  const snapped = (/** @type {Point[]} */ points) => ends(points).map((point) => view.grid.snapped(point));
  return {
    ping: { takes: 1, use: (points) => view.send("ping/", { ...xy(ends(points)[1]) }) },
    ruler: {
      takes: 2,
      sketch: (points) => view.measure(snapped(points)),
      use: (points) => view.say(view.grid.distance(snapped(points))),
    },
    grid: {
      takes: 2,
      sketch: (points) => L.polyline(ends(points).map(latLng), SKETCH),
      use: (points) => view.alignment?.mark(ends(points)),
    },
    box: {
      takes: 2,
      sketch: (points) => L.rectangle(L.latLngBounds(ends(points).map(latLng)), SKETCH),
      use(points) {
        const box = L.bounds(ends(points).map(xy));
        return fog({ ...box.getTopLeft(), width: Math.max(1, box.getSize().x), height: Math.max(1, box.getSize().y) });
      },
    },
    polygon: {
      takes: Infinity,
      least: 3,
      sketch: (points) => L.polygon(points.map(latLng), SKETCH),
      use: (points) => fog({ shape: "polygon", points: written(points) }),
    },
    brush: {
      takes: 1,
      sketch(points) {
        const style = { ...SKETCH, className: "sketch brush", weight: 2 * Number(view.value("radius")) };
        return L.polyline([points[0], ...points].map(latLng), style);
      },
      use: (points) => fog({ shape: "brush", points: written(points), radius: radius() }),
    },
    draw: {
      takes: Infinity,
      least: 2,
      // Walls follow the grid.
      aim(point) {
        const corner = view.grid.crossing(point);
        return view.grid.kind === "squares" && apart(point, corner) < view.grid.cell / 4 ? corner : point;
      },
      sketch: (points) => L.polyline(points.map(latLng), { ...SKETCH, className: `ink ${view.value("colour")}` }),
      use: (points) => view.send("draw/", { points: written(points), colour: view.value("colour") }),
    },
    erase: {
      takes: 1,
      exact: true,
      sketch: (points) => L.polyline(points.map(latLng), SKETCH),
      use(points) {
        const keys = new Set(points.flatMap((point) => view.lines.near(point, view.inPicture(REACH))));
        const lines = [...keys].map((key) => ["lines", key]);
        return lines.length && view.send("erase/", lines);
      },
    },
  };
}

export class Tools {
  /** @type {Tool | undefined} */
  tool;
  /** The points of a shape that is being tapped. @type {Point[]} */
  tapped = [];
  /** @type {{id: number, from: Point, trail: Point[], panning: boolean, dragged?: boolean} | null} */
  press = null;

  /** @param {View} view */
  constructor(view) {
    this.view = view;
    this.tools = toolsOf(view);
    this.sketches = L.layerGroup().addTo(view.map);
    const ground = view.map.getContainer();
    on(ground, "pointerdown", (event) => this.down(event));
    on(ground, "pointermove", (event) => this.moved(event));
    on(ground, "pointerup", (event) => this.up(event));
    on(ground, "pointercancel", () => this.abandon());
    on(ground, "contextmenu", (event) => this.tool && event.preventDefault());
    on(view.frame, "change", ({ target }) => ["tool", "shape"].includes(target.name) && this.pick());
    on(view.frame, "keydown", (event) => {
      if (event.key === "Escape") this.abandon();
      if (event.key === "Enter" && event.target === ground) this.tap(pointOf(view.map.getCenter()));
    });
    view.map.on("click", ({ latlng }) => this.tool || this.tap(pointOf(latlng)));
    this.pick();
  }

  get canFinish() {
    return this.tapped.length >= (this.tool?.least ?? Infinity);
  }

  pick() {
    const { view } = this;
    // The chosen tool can vanish: Ping does when the scene is put away.
    if (!view.value("tool")) view.find("input[name=tool]").checked = true;
    const name = view.value("tool");
    const names = ["reveal", "cover"].includes(name) ? [name, view.value("shape")] : [name];
    this.tool = this.tools[names[names.length - 1]];
    for (const each of findAll("[data-for]", view.frame)) {
      const uses = dataOf(each).for.split(" ");
      each.classList.toggle(
        "wanted",
        names.some((one) => uses.includes(one)),
      );
    }
    view.map.getContainer().classList.toggle("marking", Boolean(this.tool));
    view.map.dragging[this.tool ? "disable" : "enable"]();
    if (this.tool) view.tokens.choose(null);
    view.alignment?.toggle(name === "grid");
    this.abandon();
  }

  /** @param {PointerEvent} event */
  down(event) {
    if (!this.tool) return;
    // A second finger is a pinch.
    if (this.press || !event.isPrimary) return this.letGo();
    const from = [event.clientX, event.clientY];
    this.press = { id: event.pointerId, from, trail: [this.at(event)], panning: event.button !== 0 };
    this.view.map.getContainer().setPointerCapture(event.pointerId);
  }

  /** @param {PointerEvent} event */
  moved(event) {
    const { press } = this;
    if (press?.id !== event.pointerId) {
      if (this.tapped.length && event.pointerType === "mouse") this.sketch([...this.tapped, this.at(event)]);
    } else if (press.panning) {
      this.view.map.panBy([-event.movementX, -event.movementY], { animate: false });
    } else {
      press.trail.push(this.at(event));
      press.dragged ||= apart(press.from, [event.clientX, event.clientY]) > SLOP;
      if (press.dragged) this.sketch([...this.tapped, ...press.trail]);
    }
  }

  /** @param {PointerEvent} event */
  up(event) {
    const { press } = this;
    if (press?.id !== event.pointerId) return;
    this.press = null;
    if (press.panning) return;
    if (!press.dragged) return this.tap(press.trail[0]);
    this.tapped.push(...(this.tool?.exact ? press.trail : this.simplified(press.trail)));
    this.finish();
  }

  /** @param {Point} point */
  tap(point) {
    const { tool, tapped, view } = this;
    if (!tool) return view.tokens.tappedGround(point);
    point = tool.aim?.(point) ?? point;
    const isAt = (/** @type {Point} */ earlier) => apart(earlier, point) < view.inPicture(REACH);
    if (this.canFinish && isAt(ends(tapped)[1])) return this.finish();
    const closes = tapped.length > 2 && isAt(tapped[0]);
    tapped.push(closes ? tapped[0] : point);
    if (closes || tapped.length >= Math.min(tool.takes, MOST_POINTS)) return this.finish();
    this.sketch(tapped);
  }

  // The sketch stays until the server has answered, so that a slow line does not seem lost.
  async finish() {
    const points = this.tapped.splice(0);
    this.sketch([]);
    const sketch = this.tool?.sketch?.(points)?.addTo(this.view.map);
    if (points.length >= (this.tool?.least ?? 1)) await this.tool?.use(points);
    sketch?.remove();
  }

  /** @param {Point[]} points */
  sketch(points) {
    this.sketches.clearLayers();
    this.view.map.getContainer().classList.toggle("sketching", this.tapped.length > 0);
    for (const point of this.tapped) L.circleMarker(latLng(point), { ...SKETCH, radius: 4 }).addTo(this.sketches);
    this.view.frame.querySelector("[data-do=finish]")?.toggleAttribute("hidden", !this.canFinish);
    if (points.length) this.tool?.sketch?.(points)?.addTo(this.sketches);
  }

  letGo() {
    this.press = null;
    this.sketch(this.tapped);
  }

  abandon() {
    this.tapped = [];
    this.letGo();
    this.view.measure();
  }

  /** @param {PointerEvent} event */
  at(event) {
    return pointOf(this.view.map.mouseEventToLatLng(event));
  }

  /** @param {Point[]} trail @returns {Point[]} */
  simplified(trail, tolerance = 1) {
    const points = L.LineUtil.simplify(trail.map(xy), this.view.inPicture(tolerance));
    return points.length > MOST_POINTS ? this.simplified(trail, 2 * tolerance) : points.map(({ x, y }) => [x, y]);
  }
}
