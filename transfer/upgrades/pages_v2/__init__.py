"""The journal's Markdown reader, as it was when format version 2 was released."""
