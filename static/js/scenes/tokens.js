// Tokens. Each is a row of the list, which the server draws, and a marker that copies the row's face.
(() => {
  const { latLng, point: pointOf } = Scenes;
  const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
  // How long a move that was accepted may wait to be heard of, before another's is believed.
  const ECHO_MS = 2500;
  // How long a chosen token waits to be told where to go. A later tap is likelier to be a slip.
  const ARMED_MS = 20_000;

  class Token {
    place = null; // Where the server last said it was,
    moves = 0; // and after how many moves.
    wish = null; // Where we have put it, until the server agrees.

    constructor(view, key) {
      Object.assign(this, { view, key });
      this.marker = L.marker([0, 0], { icon: L.divIcon({ className: "token", iconSize: null }), keyboard: false }).addTo(view.map);
      this.element = this.marker.getElement();
      this.element.ariaHidden = true;
      this.marker.on("dragstart", () => {
        this.origin = this.point;
        view.tokens.choose(null);
      });
      this.marker.on("drag", () => view.measure(this.origin, this.settled(pointOf(this.marker.getLatLng()))));
      this.marker.on("dragend", () => {
        this.origin = null;
        view.measure();
        this.move(pointOf(this.marker.getLatLng()));
      });
    }

    get point() {
      return this.wish ?? this.place;
    }

    dress(row) {
      const face = row.querySelector(".face");
      Object.assign(this, { row, name: row.dataset.name, size: Number(row.dataset.size), isPin: "pin" in row.dataset });
      this.movable = "movable" in row.dataset && !this.view.readOnly;
      if (!this.element.firstChild?.isEqualNode(face)) this.element.replaceChildren(face.cloneNode(true));
      this.element.dataset.name = this.name;
      this.element.style.setProperty("--size", this.size);
      if (!this.origin) this.marker.dragging[this.movable ? "enable" : "disable"]();
      // The standing over the fallen, and the small over the large.
      const rank = (row.matches(".fallen") ? 0 : 10) + (this.movable ? 1 : 0) - this.size;
      if (rank !== this.rank) this.marker.setZIndexOffset((this.rank = rank) * 10_000);
    }

    // A panel may be older than a move that came straight down the socket.
    hear([x, y, moves]) {
      if (moves < this.moves) return;
      Object.assign(this, { place: [x, y], moves });
      if (this.wish && Scenes.apart(this.wish, this.place) < 2 && !this.unsent) this.wish = null;
      this.draw();
    }

    draw() {
      if (!this.origin && !this.marker.getLatLng().equals(latLng(this.point))) this.marker.setLatLng(latLng(this.point));
    }

    settled(point) {
      const within = this.view.within(point);
      return this.isPin ? within : this.view.within(this.view.grid.snapped(within, this.size));
    }

    async move(point) {
      this.view.tokens.arm(false);
      const wish = (this.wish = this.settled(point));
      const forget = () => {
        if (this.wish === wish) this.wish = null;
        this.draw();
        this.view.tokens.describe();
      };
      this.draw();
      this.view.tokens.describe();
      this.view.say(`${this.name} to ${this.view.grid.nameOf(wish)}`);
      this.unsent = (this.unsent ?? 0) + 1;
      // Of the moves that pile up behind a slow one, only the last is sent.
      const options = { once: false, unless: () => this.wish !== wish };
      const accepted = await this.view.send(`tokens/${this.key}/move/`, { x: wish[0], y: wish[1] }, options);
      this.unsent--;
      setTimeout(forget, accepted && Scenes.apart(wish, this.place) >= 2 ? ECHO_MS : 0);
    }
  }

  Scenes.Tokens = class {
    all = new Map();
    chosen = null;
    armed = false; // Whether a tap on the ground moves the chosen one.

    constructor(view) {
      this.view = view;
      this.list = view.find(".scene-list");
      this.list.addEventListener("click", ({ target }) => {
        const token = target.closest(".who, [data-arm]") && this.all.get(target.closest("li").dataset.key);
        if (!token) return;
        if (target.closest("[data-arm]")) return this.choose(token, true);
        this.choose(token === this.chosen ? null : token);
        view.map.panTo(latLng(token.point));
      });
      this.list.addEventListener("submit", (event) => {
        event.preventDefault();
        const point = view.grid.named(event.target.elements.square.value);
        if (!point || Scenes.apart(point, view.within(point)) > view.grid.cell / 2) {
          return view.warn(`Give a square from A1 to ${view.grid.nameOf(view.within(view.size))}.`);
        }
        this.chosen.move(point);
        view.map.panInside(latLng(point), { padding: [60, 60] });
        event.target.reset();
      });
      view.frame.addEventListener("keydown", (event) => this.pressed(event));
    }

    show(places) {
      const rows = new Map([...this.list.querySelectorAll("li[data-key]")].map((row) => [row.dataset.key, row]));
      for (const [key, token] of this.all) {
        if (rows.has(key)) continue;
        token.marker.remove();
        this.all.delete(key);
      }
      for (const [key, row] of rows) {
        const token = this.all.get(key) ?? this.add(key);
        token.dress(row);
        token.hear(places[key]);
      }
      if (this.chosen && !this.all.has(this.chosen.key)) this.choose(null);
      else this.mark();
    }

    add(key) {
      const token = new Token(this.view, key);
      token.marker.on("click", () => this.tapped(token));
      this.all.set(key, token);
      return token;
    }

    moved(places) {
      for (const [key, place] of Object.entries(places)) {
        if (place[2] > this.all.get(key)?.moves) this.all.get(key).hear(place);
      }
      this.describe();
    }

    // A foe opens the attack at once, as its row in the turn order does.
    tapped(token) {
      const attack = token.row.querySelector("[data-on-tap]");
      this.choose(attack || token === this.chosen ? null : token);
      attack?.click();
    }

    tappedGround(point) {
      if (!this.chosen) return this.view.map.panTo(latLng(point));
      if (this.armed && this.chosen.movable) this.chosen.move(point);
      this.choose(null);
    }

    pressed(event) {
      if (event.key === "Escape") return this.choose(null);
      if (!ARROWS[event.key] || !this.chosen?.movable || event.target.matches("input, select")) return;
      event.preventDefault();
      event.stopPropagation();
      this.chosen.move(this.view.grid.stepped(this.chosen.point, ARROWS[event.key]));
      this.view.map.panInside(latLng(this.chosen.point), { padding: [60, 60] });
    }

    // A pin is chosen in order to be read, so it has a button for moving it.
    choose(chosen, armed = !chosen?.isPin) {
      this.chosen = chosen;
      this.arm(Boolean(armed && chosen?.movable));
      this.mark();
    }

    arm(armed) {
      this.armed = armed;
      this.view.map.getContainer().classList.toggle("armed", armed);
      clearTimeout(this.disarming);
      if (armed) this.disarming = setTimeout(() => this.arm(false), ARMED_MS);
    }

    mark() {
      const { chosen } = this;
      for (const token of this.all.values()) {
        token.element.classList.toggle("chosen", token === chosen);
        token.row.classList.toggle("chosen", token === chosen);
        token.row.classList.toggle("movable", token.movable);
        token.row.querySelector("[data-choose]").ariaPressed = token === chosen;
      }
      this.describe();
    }

    // Each one's square, and how far it is from the chosen token, or else from the viewer's own.
    describe() {
      const [grid, tokens] = [this.view.grid, [...this.all.values()]];
      const own = this.view.isRm ? tokens.find(({ row }) => row.ariaCurrent) : tokens.find(({ movable }) => movable);
      const from = this.chosen ?? own;
      for (const token of tokens) {
        const where = token.row.querySelector(".where");
        const square = grid.nameOf(token.point);
        const words = from && from !== token ? `${square} · ${grid.distance(from.point, token.point)}` : square;
        if (where.textContent !== words) where.textContent = words;
      }
    }
  };
})();
