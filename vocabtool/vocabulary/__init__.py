"""The vocabulary: a table file, and a folder beside it.

Start at `procedure.py`, which has the six steps. `api.py` has one call for each command. A command
plans a `Change` on DataFrames of text, and `storage/` lands it.

api          `Vocabulary` and `extend_frame`
procedure    backup, reindex, import, concat, deduplicate, sort
deduplicate  the fifth step
derive       the derived columns; add one there
extension    what goes into the six steps, and the change that comes out
rules        what the six steps need to know beside the rows
leftovers    what other tools have left in a table
conversions  what a spreadsheet makes of a word
columns      which column is for what
series       cleaning, keys and look-ups for a Series of words
settings     what a vocabulary remembers
git          conflict markers, and git's three versions of a file
reports      what the calls return
terms        any vocabulary, as TF-IDF needs it
suggestions  the nearest entries

intake/      inputs become one DataFrame, with each row's file, number, fate and reason
storage/     load, backup, splice, lock and journal
upkeep/      show, set, merge, remove, check, undo, log and export
"""
