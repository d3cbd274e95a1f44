// Tokens. Each is a row of the list, which the server draws, and a marker that copies the row's portrait.
/** @import { View } from "./view.js" */
import { cancel, dataOf, fieldsOf, find, findAll, on } from "../dom.js";
import { apart } from "./grid.js";
import { L, latLng, pointOf } from "./leaflet.js";

/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const STATES = ["party", "foes", "neither", "fallen", "hurt"];
// How long to keep showing an accepted move of our own while the server's update for it has not come.
const ECHO_MS = 2500;
// How long a tap on the ground moves the chosen token. A later tap is probably a slip.
const ARMED_MS = 20_000;

/** Shows on a token what the turn order says of its character. @param {HTMLElement} row @param {HTMLElement} face */
function copyFigure(row, face) {
  const figure = document.getElementById(`figure-${row.dataset.character}`);
  for (const name of STATES) {
    const holds = figure ? figure.classList.contains(name) : name === row.dataset.side;
    for (const each of [row, face]) each.classList.toggle(name, holds);
  }
  row.ariaCurrent = figure?.ariaCurrent ?? null;
  face.classList.toggle("current", Boolean(row.ariaCurrent));
  for (const slot of findAll("[data-copies]", row)) {
    const originals = figure ? findAll(dataOf(slot).copies, figure) : [];
    slot.replaceChildren(...originals.map((each) => each.cloneNode(true)));
  }
  const [attack, link] = [figure?.dataset.attack, row.querySelector("a[data-on-tap]")];
  if (link) Object.assign(link, { href: attack ?? "", hidden: !attack });
}

class Token {
  place = [0, 0]; // Where the server last said it was,
  moves = 0; // and after how many moves.
  /** Where the viewer has put it, until the server agrees. @type {Point | null} */
  wish = null;
  /** Where the current drag began. @type {Point | null} */
  origin = null;
  unsent = 0;
  rank = Number.NaN;

  /** @param {View} view @param {HTMLElement} row */
  constructor(view, row) {
    this.view = view;
    this.row = row;
    this.key = dataOf(row).key;
    const icon = L.divIcon({ className: "token", iconSize: undefined });
    this.marker = L.marker([0, 0], { icon, keyboard: false }).addTo(view.map);
    this.element = /** @type {HTMLElement} */ (this.marker.getElement());
    this.element.ariaHidden = "true";
    this.marker.on("click", ({ originalEvent }) => {
      const isOnBook = originalEvent.target instanceof Element && originalEvent.target.closest(".badge.book");
      if (isOnBook) find("a[data-stat-block]", this.row).click();
      else view.tokens.tapped(this);
    });
    this.marker.on("dragstart", () => {
      this.origin = this.point;
      view.tokens.choose(null);
    });
    this.marker.on("drag", () =>
      view.measure([this.origin ?? this.point, this.snap(pointOf(this.marker.getLatLng()))]),
    );
    this.marker.on("dragend", () => {
      this.origin = null;
      view.measure();
      this.move(pointOf(this.marker.getLatLng()));
    });
  }

  get point() {
    return this.wish ?? this.place;
  }

  /** @param {HTMLElement} row */
  showRow(row) {
    const face = find(".face", row);
    copyFigure(row, face);
    this.row = row;
    this.size = Number(row.dataset.size);
    this.isPin = "pin" in row.dataset;
    this.movable = "movable" in row.dataset && !this.view.readOnly;
    if (!this.element.firstChild?.isEqualNode(face)) this.element.replaceChildren(face.cloneNode(true));
    this.element.dataset.name = row.dataset.name;
    this.element.style.setProperty("--size", `${this.size}`);
    if (!this.origin) this.marker.dragging?.[this.movable ? "enable" : "disable"]();
    // Standing tokens are drawn over fallen ones, and small over large.
    const rank = (row.matches(".fallen") ? 0 : 10) + (this.movable ? 1 : 0) - this.size;
    if (rank !== this.rank) this.marker.setZIndexOffset(rank * 10_000);
    this.rank = rank;
  }

  /** Ignores a panel that is older than a move which was broadcast. @param {number[]} place */
  setPlace([x, y, moves]) {
    if (moves < this.moves) return;
    Object.assign(this, { place: [x, y], moves });
    if (this.wish && apart(this.wish, this.place) < 2 && !this.unsent) this.wish = null;
    this.draw();
  }

  draw() {
    const place = latLng(this.point);
    if (!this.origin && !this.marker.getLatLng().equals(place)) this.marker.setLatLng(place);
  }

  /** @param {Point} point */
  snap(point) {
    const within = this.view.within(point);
    return this.isPin ? within : this.view.within(this.view.grid.snapped(within, this.size));
  }

  /** @param {Point} point */
  async move(point) {
    this.view.tokens.arm(false);
    const wish = this.snap(point);
    this.wish = wish;
    const forget = () => {
      if (this.wish === wish) this.wish = null;
      this.draw();
      this.view.tokens.describe();
    };
    this.draw();
    this.view.tokens.describe();
    this.view.say(`${this.row.dataset.name} to ${this.view.grid.nameOf(wish)}`);
    this.unsent++;
    // Of the moves that pile up behind a slow one, only the last is sent.
    const options = { once: false, unless: () => this.wish !== wish };
    const accepted = await this.view.send(`tokens/${this.key}/move/`, { x: wish[0], y: wish[1] }, options);
    this.unsent--;
    setTimeout(forget, accepted && apart(wish, this.place) >= 2 ? ECHO_MS : 0);
  }
}

export class Tokens {
  /** @type {Map<string | undefined, Token>} */
  all = new Map();
  /** @type {Token | null} */
  chosen = null;
  disarming = 0;
  armed = false; // Whether a tap on the ground moves the chosen token.

  /** @param {View} view */
  constructor(view) {
    this.view = view;
    this.list = view.find(".scene-list");
    on(this.list, "click", ({ target }) => {
      const token = target.closest(".who, [data-arm]") && this.all.get(target.closest("li")?.dataset.key);
      if (!token) return;
      if (target.closest("[data-arm]")) return this.choose(token, true);
      this.choose(token === this.chosen ? null : token);
      view.map.panTo(latLng(token.point));
    });
    on(this.list, "submit", (event) => {
      event.preventDefault();
      const point = view.grid.named(fieldsOf(event.target).square.value);
      if (!point || apart(point, view.within(point)) > view.grid.cell / 2) {
        return view.warn(`Give a square from A1 to ${view.grid.nameOf(view.within(view.size))}.`);
      }
      this.chosen?.move(point);
      view.map.panInside(latLng(point), { padding: [60, 60] });
      event.target.reset();
    });
    on(view.frame, "keydown", (event) => this.pressed(event));
  }

  /** @param {Places} places */
  show(places) {
    const rows = new Map(findAll("li[data-key]", this.list).map((row) => [dataOf(row).key, row]));
    for (const [key, token] of this.all) {
      if (rows.has(token.key)) continue;
      token.marker.remove();
      this.all.delete(key);
    }
    for (const [key, row] of rows) {
      const token = this.all.get(key) ?? new Token(this.view, row);
      this.all.set(key, token);
      token.showRow(row);
      token.setPlace(places[key]);
    }
    if (this.chosen && !this.all.has(this.chosen.key)) this.choose(null);
    else this.mark();
  }

  /** @param {Places} places */
  moved(places) {
    for (const [key, place] of Object.entries(places)) {
      const token = this.all.get(key);
      if (token && place[2] > token.moves) token.setPlace(place);
    }
    this.describe();
  }

  /** A foe opens the attack at once, as its row in the turn order does. @param {Token} token */
  tapped(token) {
    const attack = token.row.querySelector("[data-on-tap]:not([hidden])");
    this.choose(attack || token === this.chosen ? null : token);
    attack?.click();
  }

  /** @param {Point} point */
  tappedGround(point) {
    if (!this.chosen) return this.view.map.panTo(latLng(point));
    if (this.armed && this.chosen.movable) this.chosen.move(point);
    this.choose(null);
  }

  /** @param {EventOf<"keydown">} event */
  pressed(event) {
    if (event.key === "Escape") return this.choose(null);
    if (!ARROWS[event.key] || !this.chosen?.movable || event.target.matches("input, select")) return;
    cancel(event);
    this.chosen.move(this.view.grid.stepped(this.chosen.point, ARROWS[event.key]));
    this.view.map.panInside(latLng(this.chosen.point), { padding: [60, 60] });
  }

  /** A pin is usually chosen to be read, so only its Move button arms it. @param {Token | null} chosen */
  choose(chosen, armed = !chosen?.isPin) {
    this.chosen = chosen;
    this.arm(Boolean(armed && chosen?.movable));
    this.mark();
  }

  /** @param {boolean} armed */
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
      find("[data-choose]", token.row).ariaPressed = `${token === chosen}`;
    }
    this.describe();
  }

  // Shows each token's square, and how far it is from the chosen token, or else from the viewer's own.
  describe() {
    const [grid, tokens] = [this.view.grid, [...this.all.values()]];
    const own = this.view.isRm ? tokens.find(({ row }) => row.ariaCurrent) : tokens.find(({ movable }) => movable);
    const from = this.chosen ?? own;
    for (const token of tokens) {
      const where = find(".where", token.row);
      const square = grid.nameOf(token.point);
      const words = from && from !== token ? `${square} · ${grid.distance([from.point, token.point])}` : square;
      if (where.textContent !== words) where.textContent = words;
    }
  }
}
