// What is drawn under the tokens. At Leaflet's zoom 0, a pixel of the picture is a pixel of the page.
/** @import { Grid } from "./grid.js" */
import { dataOf, make } from "../dom.js";
import { L, latLng, xy } from "./leaflet.js";

const TILE = 512;
const RETRY_MS = 3000;
const SMALLEST_CELL = 7; // On the screen. Any finer, and a grid is only a grey wash.

/** @param {Point} size */
const covering = (size) => ({
  minZoom: -Infinity,
  bounds: L.latLngBounds([0, 0], latLng(size)),
  updateWhenZooming: false,
});

export class Tiles extends L.GridLayer {
  /** @type {Set<HTMLElement>} */
  images = new Set();

  // `urlOf("z/x/y")` changes when the tile does, and is empty for a tile with nothing in it.
  /** @param {Point} size @param {(tile: string) => string} urlOf */
  constructor(size, urlOf, zIndex = 1) {
    const finer = devicePixelRatio >= 1.5 ? 1 : 0;
    const minNativeZoom = -Math.max(0, Math.ceil(Math.log2(Math.max(...size) / TILE))) - finer;
    super({ ...covering(size), tileSize: TILE >> finer, minNativeZoom, maxNativeZoom: -finer, keepBuffer: 1, zIndex });
    this.firstZoom = minNativeZoom;
    this.urlOf = urlOf;
    this.on("tileunload", ({ tile }) => this.images.delete(tile));
  }

  /** @param {L.Coords} coords @param {L.DoneCallback} done */
  createTile({ z, x, y }, done) {
    const image = make("img", { alt: "" });
    image.dataset.tile = `${z - this.firstZoom}/${x}/${y}`;
    image.addEventListener("load", () => done(undefined, image), { once: true });
    image.addEventListener("error", () => {
      image.src = L.Util.emptyImageUrl;
      setTimeout(() => this.refresh([image]), RETRY_MS);
    });
    this.images.add(image);
    this.refresh([image]);
    return image;
  }

  /** @param {Iterable<HTMLElement>} images */
  refresh(images = this.images) {
    for (const image of images) {
      const url = this.urlOf(dataOf(image).tile) || L.Util.emptyImageUrl;
      if (this.images.has(image) && image.getAttribute("src") !== url) image.setAttribute("src", url);
    }
  }
}

export class GridLines extends L.GridLayer {
  vivid = false;

  /** @param {L.Map} map @param {Point} size @param {Grid} grid */
  constructor(map, size, grid) {
    super({ ...covering(size), tileSize: TILE, zIndex: 3 });
    this.map = map;
    this.size = xy(size);
    this.grid = grid;
  }

  /** @param {Grid} grid */
  show(grid, vivid = false) {
    Object.assign(this, { grid, vivid });
    // Leaflet's own `redraw` would ask for tiles between two zoom levels.
    if (this.map.hasLayer(this)) this.remove().addTo(this.map);
  }

  /** @param {L.Coords} coords */
  createTile({ z, x, y }) {
    const { grid, vivid } = this;
    const [scale, sharpness] = [2 ** z, Math.min(devicePixelRatio, 2)];
    const canvas = make("canvas", { width: 1, height: 1 });
    const isVisible = (grid.layout.drawn || vivid) && grid.kind !== "none" && grid.cell * scale >= SMALLEST_CELL;
    const pen = isVisible && canvas.getContext("2d");
    if (!pen) return canvas;
    canvas.width = canvas.height = TILE * sharpness;
    const side = TILE / scale;
    pen.scale(scale * sharpness, scale * sharpness);
    pen.translate(-x * side, -y * side);
    pen.rect(0, 0, this.size.x, this.size.y);
    pen.clip();
    pen.beginPath();
    grid.trace(pen, [x * side, y * side], [(x + 1) * side, (y + 1) * side]);
    pen.lineWidth = (vivid ? 1.5 : 1) / scale;
    pen.strokeStyle = getComputedStyle(this.map.getContainer()).getPropertyValue(vivid ? "--marked" : "--gridline");
    pen.stroke();
    return canvas;
  }
}

export class Lines extends L.LayerGroup {
  /** @type {Line[]} */
  lines = [];

  /** @param {Line[]} lines */
  show(lines) {
    this.lines = lines;
    this.clearLayers();
    for (const [, colour, pieces] of lines) {
      const places = pieces.map((piece) => piece.map(latLng));
      L.polyline(places, { className: `ink ${colour}`, interactive: false }).addTo(this);
    }
  }

  /** The keys of the lines that pass within reach of a point. @param {Point} point @param {number} reach */
  near(point, reach) {
    const passes = (/** @type {Point[]} */ piece) =>
      piece.slice(1).some((end, n) => L.LineUtil.pointToSegmentDistance(xy(point), xy(piece[n]), xy(end)) <= reach);
    return this.lines.filter(([, , pieces]) => pieces.some(passes)).map(([key]) => key);
  }
}
