// Leaflet 1.9 is no ES module: it sets a global, which this exports. Its coordinates are (y, x).
import "../../vendor/leaflet/leaflet.js";

export const { L } = window;

/** @param {Point} point */
export const latLng = ([x, y]) => L.latLng(y, x);
/** @param {L.LatLng} place */
export const pointOf = ({ lat, lng }) => [lng, lat];
/** @param {Point} point */
export const xy = ([x, y]) => L.point(x, y);
