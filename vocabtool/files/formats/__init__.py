"""The file formats, each from bytes to cells or texts, and back.

detect        which format a file has
decoding      a text file in any encoding, as UTF-8
lines         a text file as lines, as paragraphs or as one text
wordlists     a word a line: plain, with counts, or as a spell checker's .dic
hunspell      a .dic with its .aff, as entries with forms; `affixes` makes a stem's words
delimited     CSV and TSV; `csv_parser` finds the cells, and `tsv_quotes` tells if quotes are text
json_records  a record of JSON Lines, read and changed in place
json_types    the values of JSON Lines as typed columns
parquet       Parquet
sheets        a workbook's cells: `Grid` as read, and `Sheet` to write
workbooks/    ODS, XLSX and XLS
"""
