"""A file for each command other than extend: merge, remove, check, undo, log, diff and export.

edit         `set`
lookup       `show`; `shown` is its report
baseline     what a merge compares a sheet with
pairing      which row of a sheet is which of the baseline
corrections  the edited rows of a merge, cell by cell
differences  the cells that `diff` and `log` list
dictionaries the .dic files that `export` must not replace
git_merge    `check --fix` during a git conflict
sides        its two sides' rows, columns and settings, merged
suspects     the entries that `check` leaves to a person
"""
