"""Bytes to tables and texts, and back. Nothing here knows about vocabularies.

Start at `tables.read_tables` for what editors bring, `corpora.Corpus` for what analysts bring, and
`output.write_table` for what goes out. They pick a format (`formats`) and call its file:

decoding    bytes to UTF-8
delimited   CSV and TSV
wordlists   a word a line, and Hunspell's .dic
workbooks   ODS, XLSX and XLS in; `ods` and `xlsx` vet and write their XML
columnar    Parquet and DataFrames
headers     which row is the header
"""
