"""Calendars, which name the clock's days and change no rule."""
