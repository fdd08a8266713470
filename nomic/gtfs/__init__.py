"""Make a Map from a timetable in the General Transit Feed Specification (GTFS)."""
