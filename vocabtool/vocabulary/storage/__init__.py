"""A vocabulary's bytes. The editing code gets DataFrames from `Stored`, and hands back a `Change`.

store     loads the file, and is the one way in which it changes
stored    a loaded table; `keys` finds its rows
change    the rows that go out and those that come in
backup    the file and those rows as they were
splice    where the changed rows go among the others
cells     what each form of a table offers: `csv_cells`, and `typed_cells` for Parquet and frames
staging   new files land together or not at all, under a lock
journal   the history; `checksums` guards it, and `patch` shrinks its old backups
search    which changes in the history have a word
"""
