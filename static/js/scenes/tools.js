// The tools that mark the map. Whatever can be dragged out can also be tapped out, point by point.
(() => {
  const { latLng, point: pointOf, apart } = Scenes;
  const SLOP = 6; // How far a finger may slip, and still have tapped.
  const REACH = 14; // How near a tap must be to a line or a corner.
  const MOST_POINTS = 500;
  const WIDEST_BRUSH = 1000;
  const SKETCH = { className: "sketch", interactive: false };

  const written = (points) => points.map((point) => point.map(Math.round).join(",")).join(" ");

  // `takes` is how many taps complete it: with Infinity, it waits to be told that it is finished.
  function toolsOf(view) {
    const fog = (values) => view.send(`${view.value("tool")}/`, values);
    const radius = () => Math.min(Math.max(1, view.inPicture(Number(view.value("radius")))), WIDEST_BRUSH);
    const ends = (points) => [points[0], points.at(-1)];
    return {
      ping: { takes: 1, use: (points) => view.send("ping/", { x: points.at(-1)[0], y: points.at(-1)[1] }) },
      ruler: {
        takes: 2,
        sketch: (points) => view.measure(...ends(points).map((point) => view.grid.snapped(point))),
        use: (points) => view.say(view.grid.distance(...ends(points).map((point) => view.grid.snapped(point)))),
      },
      grid: { takes: 2, sketch: (points) => L.polyline(ends(points).map(latLng), SKETCH), use: (points) => view.lining.mark(...ends(points)) },
      box: {
        takes: 2,
        sketch: (points) => L.rectangle(L.latLngBounds(ends(points).map(latLng)), SKETCH),
        use(points) {
          const { min, max } = L.bounds(ends(points));
          return fog({ x: min.x, y: min.y, width: Math.max(1, max.x - min.x), height: Math.max(1, max.y - min.y) });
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
        sketch: (points) => L.polyline([points[0], ...points].map(latLng), { ...SKETCH, className: "sketch brush", weight: 2 * view.value("radius") }),
        use: (points) => fog({ shape: "brush", points: written(points), radius: radius() }),
      },
      draw: {
        takes: Infinity,
        least: 2,
        // Walls follow the grid.
        aim: (point) => (view.grid.kind === "squares" && apart(point, view.grid.crossing(point)) < view.grid.cell / 4 ? view.grid.crossing(point) : point),
        sketch: (points) => L.polyline(points.map(latLng), { ...SKETCH, className: `ink ${view.value("colour")}` }),
        use: (points) => view.send("draw/", { points: written(points), colour: view.value("colour") }),
      },
      erase: {
        takes: 1,
        exact: true,
        sketch: (points) => L.polyline(points.map(latLng), SKETCH),
        use(points) {
          const keys = new Set(points.flatMap((point) => view.lines.near(point, view.inPicture(REACH))));
          return keys.size && view.send("erase/", [...keys].map((key) => ["line", key]));
        },
      },
    };
  }

  Scenes.Tools = class {
    tapped = []; // The points of a shape that is being tapped out.
    press = null; // The pointer that is down: its id, where it began, and its trail.

    constructor(view) {
      Object.assign(this, { view, tools: toolsOf(view), sketches: L.layerGroup().addTo(view.map) });
      const ground = view.map.getContainer();
      ground.addEventListener("pointerdown", (event) => this.down(event));
      ground.addEventListener("pointermove", (event) => this.moved(event));
      ground.addEventListener("pointerup", (event) => this.up(event));
      ground.addEventListener("pointercancel", () => this.abandon());
      ground.addEventListener("contextmenu", (event) => this.tool && event.preventDefault());
      view.frame.addEventListener("change", ({ target }) => ["tool", "shape"].includes(target.name) && this.pick());
      view.frame.addEventListener("keydown", (event) => {
        if (event.key === "Escape") this.abandon();
        if (event.key === "Enter" && event.target === ground) this.tap(pointOf(view.map.getCenter()));
      });
      view.map.on("click", ({ latlng }) => this.tool || this.tap(pointOf(latlng)));
      this.pick();
    }

    pick() {
      const { view } = this;
      // Ping goes when the scene is put away.
      if (!view.value("tool")) view.find("[name=tool]").checked = true;
      const name = view.value("tool");
      const names = ["reveal", "cover"].includes(name) ? [name, view.value("shape")] : [name];
      this.tool = this.tools[names.at(-1)];
      for (const each of view.frame.querySelectorAll("[data-for]")) {
        each.classList.toggle("wanted", each.dataset.for.split(" ").some((one) => names.includes(one)));
      }
      view.map.getContainer().classList.toggle("marking", Boolean(this.tool));
      view.map.dragging[this.tool ? "disable" : "enable"]();
      if (this.tool) view.tokens.choose(null);
      view.lining?.toggle(name === "grid");
      this.abandon();
    }

    down(event) {
      if (!this.tool) return;
      // A second finger is a pinch.
      if (this.press || !event.isPrimary) return this.letGo();
      this.press = { id: event.pointerId, from: [event.clientX, event.clientY], trail: [this.at(event)], panning: event.button !== 0 };
      event.currentTarget.setPointerCapture(event.pointerId);
    }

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

    up(event) {
      const { press } = this;
      if (press?.id !== event.pointerId) return;
      this.press = null;
      if (press.panning) return;
      if (!press.dragged) return this.tap(press.trail[0]);
      this.tapped.push(...(this.tool.exact ? press.trail : this.simplified(press.trail)));
      this.finish();
    }

    tap(point) {
      const { tool, tapped, view } = this;
      if (!tool) return view.tokens.tappedGround(point);
      point = tool.aim?.(point) ?? point;
      const isAt = (earlier) => apart(earlier, point) < view.inPicture(REACH);
      if (tapped.length >= tool.least && isAt(tapped.at(-1))) return this.finish();
      const closes = tapped.length > 2 && isAt(tapped[0]);
      tapped.push(closes ? tapped[0] : point);
      if (closes || tapped.length >= Math.min(tool.takes, MOST_POINTS)) return this.finish();
      this.sketch(tapped);
    }

    // The sketch stays until the server has answered, so that a slow line does not seem lost.
    async finish() {
      const points = this.tapped.splice(0);
      this.sketch([]);
      const sketch = this.tool.sketch?.(points)?.addTo(this.view.map);
      if (points.length >= (this.tool.least ?? 1)) await this.tool.use(points);
      sketch?.remove();
    }

    sketch(points) {
      this.sketches.clearLayers();
      this.view.map.getContainer().classList.toggle("sketching", this.tapped.length > 0);
      for (const point of this.tapped) L.circleMarker(latLng(point), { ...SKETCH, radius: 4 }).addTo(this.sketches);
      this.view.find("[data-do=finish]")?.toggleAttribute("hidden", !(this.tapped.length >= this.tool?.least));
      if (points.length) this.tool.sketch?.(points)?.addTo(this.sketches);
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

    at(event) {
      return pointOf(this.view.map.mouseEventToLatLng(event));
    }

    simplified(trail, tolerance = 1) {
      const points = L.LineUtil.simplify(trail.map((point) => L.point(point)), this.view.inPicture(tolerance));
      return points.length > MOST_POINTS ? this.simplified(trail, 2 * tolerance) : points.map(({ x, y }) => [x, y]);
    }
  };
})();
