"""A file for each command other than extend: merge, remove, check, undo, log and export.

corrections  the edited rows of a merge, cell by cell
suspects     the entries that `check` leaves to a person
"""
