// The form that aligns the grid with a picture. Its changes are drawn on this page alone until they are saved.
/** @import { View } from "./view.js" */
import { fieldsOf, on } from "../dom.js";
import { apart, Grid } from "./grid.js";

const SMALLEST_CELL = 8;

/** @param {number} number */
const brief = (number) => `${Math.round(number * 100) / 100}`;

export class Alignment {
  isOpen = false;
  /** The two points that were last marked. @type {Point[]} */
  marks = [];

  /** @param {View} view */
  constructor(view) {
    const form = view.find("form.lining");
    this.view = view;
    this.fields = fieldsOf(form);
    this.cell = view.grid.cell;
    on(form, "input", ({ target }) => {
      if (target.name === "across" && target.valueAsNumber >= 1) this.cell = view.size[0] / target.valueAsNumber;
      else if (this.marks.length && ["apart", "kind"].includes(target.name)) this.mark(this.marks);
      this.draw();
    });
    on(form, "submit", async (event) => {
      event.preventDefault();
      const { drawn, ...layout } = this.layout;
      if (await view.send("grid/", drawn ? { ...layout, drawn } : layout)) view.find("[name=tool]").click();
    });
  }

  get layout() {
    const { kind, unit, drawn } = this.fields;
    const [x, y, scale] = ["x", "y", "scale"].map((name) => Number(this.fields[name].value));
    return { kind: kind.value, cell: this.cell, x, y, scale, unit: unit.value, drawn: drawn.checked };
  }

  /** @param {boolean} isOpen */
  toggle(isOpen) {
    if (isOpen === this.isOpen) return;
    Object.assign(this, { isOpen, marks: [] });
    if (isOpen) this.fill(this.view.grid.layout);
    this.draw();
  }

  /** @param {GridLayout} layout */
  fill({ cell, drawn, x, y, kind, scale, unit }) {
    this.cell = cell;
    this.fields.drawn.checked = drawn;
    const values = { across: brief(this.view.size[0] / cell), x: brief(x), y: brief(y), kind, scale, unit };
    for (const [name, value] of Object.entries(values)) this.fields[name].value = `${value}`;
  }

  /** @param {Point[]} marks */
  mark([from, to]) {
    this.marks = [from, to];
    const longerSide = Math.max(Math.abs(to[0] - from[0]), Math.abs(to[1] - from[1]));
    const span = this.layout.kind === "squares" ? longerSide : apart(from, to);
    const cell = span / Math.max(1, Number(this.fields.apart.value));
    if (cell < SMALLEST_CELL) {
      return this.view.warn("Those are too close together. Zoom in, and mark two that are further apart.");
    }
    const plain = new Grid({ ...this.layout, cell, x: 0, y: 0 });
    const near = plain.isHex ? plain.centre(plain.cellAt(from)) : plain.crossing(from);
    this.fill({ ...plain.layout, x: from[0] - near[0], y: from[1] - near[1] });
    this.draw();
  }

  draw() {
    this.view.gridLines.show(this.isOpen ? new Grid(this.layout) : this.view.grid, this.isOpen);
  }
}
