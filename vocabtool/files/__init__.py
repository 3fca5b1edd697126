"""Bytes to tables and texts, and back. Nothing here knows about vocabularies.

Start at `tables.read_tables` for what editors bring, `corpora/` for what analysts bring, and
`output.py` for what goes out.

tables         the one table reader, and the rule for which sheet is read
headers        the rule for which row is the header
pandas_index   the rule for the index that pandas writes
numbers        a table of measurements, for `cluster`
corpus_tables  a table of texts, in batches
cells          cells of any type as text; `lists` in text cells; `frames` to pandas and back
interchange    Polars and Arrow, in and out; `objects` for what must not pass for data
corpora/       texts in files and folders
output         a file appears whole or not at all, and never in place of an input
protection     the one guard: which places no output may take
landing        finished files take their places, all or none; `edits` tells which need a copy
system         moving and copying, where Windows or a network share may refuse
apostrophes    held and review sheets in CSV, safe from spreadsheets; `screen` for terminals
formats/       a file for each format
"""
