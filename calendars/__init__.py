"""The campaign's calendar on the page: a month, the timeline and the editor."""
