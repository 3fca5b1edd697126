"""The vocabulary: a table file, and a folder beside it.

Start at `api.Vocabulary`, then read the six steps in `extend.extend_rows`. A command that changes something
makes a plan, which is a `change.Change`, and `store.Store` lands it.

settings    what is remembered: the key, the language, rejected words
derive      lower, length, trigrams, stem and users' own columns
contents    a loaded table: its columns' roles, finding rows, and where changed rows go
  cells_text, cells_typed    its cells, in CSV and in Parquet or a DataFrame
store       lock, backup, atomic replace; `journal` is the history
sources     editors' files: which sheets and which column; `damage` knows damaged words
incoming    their rows, in the columns that `matching` finds; `admit` holds those that cannot go in
extend      the six steps; `deduplicate` is the fifth
foreign     what other tools have left in a table
merge, remove, undo, log, check, export    one command each; `suspects` is check's eye for odd words
terms       any vocabulary, as TF-IDF needs it
suggest     nearest entries; its loops are in `suggest_kernels`, and what OCR confuses in `misreading_costs`
"""
