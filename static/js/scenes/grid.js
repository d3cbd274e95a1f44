// Squares and hexes, as in scenes/grid.py. A point is [x, y], in the picture's pixels.

const PITCH = Math.sqrt(3) / 2;

/** @param {Point} a @param {Point} b */
export const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/** As a spreadsheet letters its columns. @type {(n: number) => string} */
const lettersOf = (n) => (n < 0 ? "" : lettersOf(Math.floor(n / 26) - 1) + String.fromCharCode(65 + (n % 26)));

export class Grid {
  /** @param {GridLayout} layout */
  constructor(layout) {
    this.layout = layout;
    this.kind = layout.kind;
    this.cell = layout.cell;
    this.x = layout.x;
    this.y = layout.y;
    this.isHex = this.kind === "rows" || this.kind === "columns";
    this.wide = this.cell * (this.kind === "columns" ? PITCH : 1);
    this.high = this.cell * (this.kind === "rows" ? PITCH : 1);
  }

  /** @param {number[]} cell */
  centre([column, row]) {
    const across = column + 0.5 + (this.kind === "rows" ? (row & 1) / 2 : 0);
    const down = row + 0.5 + (this.kind === "columns" ? (column & 1) / 2 : 0);
    return [this.x + across * this.wide, this.y + down * this.high];
  }

  /** @param {Point} point */
  cellAt(point) {
    const column = Math.floor((point[0] - this.x) / this.wide);
    const row = Math.floor((point[1] - this.y) / this.high);
    if (!this.isHex) return [column, row];
    const near = [0, -1, 1].flatMap((i) => [0, -1, 1].map((j) => [column + i, row + j]));
    const off = (/** @type {number[]} */ cell) => apart(this.centre(cell), point);
    return near.reduce((best, cell) => (off(cell) < off(best) ? cell : best));
  }

  /** The nearest corner of a square. @param {Point} point */
  crossing([x, y]) {
    return [x - this.x, y - this.y].map((each, i) => Math.round(each / this.cell) * this.cell + (i ? this.y : this.x));
  }

  /** @param {Point} point */
  snapped(point, size = 1) {
    if (this.kind === "none") return point.map(Math.round);
    const isEven = this.kind === "squares" && size % 2 === 0;
    return (isEven ? this.crossing(point) : this.centre(this.cellAt(point))).map(Math.round);
  }

  /** @param {Point} point @param {number[]} step */
  stepped(point, [right, down]) {
    if (!this.isHex) return [point[0] + right * this.cell, point[1] + down * this.cell];
    const [column, row] = this.cellAt(point);
    return this.centre([column + right, row + down]);
  }

  /** A partial cell at the top or left edge shares the first cell's name. @param {Point} point */
  nameOf(point) {
    const [column, row] = this.cellAt(point).map((each) => Math.max(each, 0));
    return lettersOf(column) + (row + 1);
  }

  /** @param {string} name */
  named(name) {
    const [, letters, row] = /^\s*([A-Z]{1,3})[\s,-]*(\d{1,4})\s*$/.exec(name.normalize("NFKC").toUpperCase()) ?? [];
    if (!letters) return null;
    const column = [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0);
    return this.centre([column - 1, Number(row) - 1]);
  }

  // Hexes are counted. Squares are measured as the crow flies, to the nearest whole one.
  /** @param {Point} from @param {Point} to */
  cellsBetween(from, to) {
    if (this.kind === "none") return apart(from, to) / this.cell;
    if (!this.isHex) return Math.round(apart(from, to) / this.cell);
    const [[a, b], [c, d]] = [from, to].map((point) => {
      const [along, line] = this.kind === "rows" ? this.cellAt(point) : this.cellAt(point).reverse();
      return [along - (line >> 1), line];
    });
    return Math.max(Math.abs(a - c), Math.abs(b - d), Math.abs(a - c + b - d));
  }

  /** @param {Point[]} ends */
  distance([from, to]) {
    const length = this.cellsBetween(from, to) * this.layout.scale;
    return `${length.toLocaleString("en", { maximumFractionDigits: 1 })} ${this.layout.unit}`.trim();
  }

  // Adds to a canvas's path the lines that pass through a box.
  /** @param {CanvasPath} pen @param {Point} from @param {Point} to */
  trace(pen, [left, top], [right, bottom]) {
    const [first, last] = [this.cellAt([left, top]), this.cellAt([right, bottom])];
    if (!this.isHex) {
      for (let x = this.x + first[0] * this.cell; x <= right; x += this.cell) {
        pen.moveTo(x, top);
        pen.lineTo(x, bottom);
      }
      for (let y = this.y + first[1] * this.cell; y <= bottom; y += this.cell) {
        pen.moveTo(left, y);
        pen.lineTo(right, y);
      }
      return;
    }
    const [radius, turn] = [this.cell / Math.sqrt(3), this.kind === "rows" ? Math.PI / 6 : 0];
    // Each hex draws three sides, and its neighbours draw the others.
    const corners = [1, 2, 3].map((n) => turn + (n * Math.PI) / 3);
    for (let column = first[0] - 1; column <= last[0] + 1; column++) {
      for (let row = first[1] - 1; row <= last[1] + 1; row++) {
        const [x, y] = this.centre([column, row]);
        pen.moveTo(x + Math.cos(turn) * radius, y + Math.sin(turn) * radius);
        for (const angle of corners) pen.lineTo(x + Math.cos(angle) * radius, y + Math.sin(angle) * radius);
      }
    }
  }
}
