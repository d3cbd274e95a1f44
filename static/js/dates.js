// Dates in the viewer's own time zone.
import { dataOf, findAll, on } from "./dom.js";

/** @type {Record<string, Intl.DateTimeFormatOptions>} */
const STYLES = {
  time: { weekday: "long", day: "numeric", month: "long", hour: "2-digit", minute: "2-digit", timeZoneName: "short" },
  moment: { day: "numeric", month: "short", year: "numeric", hour: "2-digit", minute: "2-digit" },
  day: { day: "numeric", month: "long", year: "numeric" },
};

// British English, to match the dates that the server writes.
export function localiseDates() {
  for (const time of findAll("time[data-local]")) {
    time.textContent = new Date(time.dateTime).toLocaleString("en-GB", STYLES[dataOf(time).local]);
    delete time.dataset.local;
  }
}

localiseDates();
on(document, "htmx:load", localiseDates);

// The server needs the zone for the days in the history, and the times in its exports.
document.cookie = `zone=${Intl.DateTimeFormat().resolvedOptions().timeZone}; path=/; max-age=31536000; samesite=lax`;
