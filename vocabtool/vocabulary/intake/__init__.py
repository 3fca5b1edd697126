"""Inputs become one DataFrame, `incoming`, in which every row is accounted for.

incoming  its columns, and how a row is held
inputs    the options; which sheets of an input are read, and which column has the words
pairs     a table with a row for each lemma and form
matching  the vocabulary's column for each other one
gather    the rows of all inputs, cleaned; `damage` holds those that are not what was typed
admit     holds the rows that this vocabulary must not get, and follows a review sheet's decisions
guard     no entry or form is also a misreading, or comes back once rejected
capitals  names the rows that met an entry with other capitals
held      how a held sheet is known when it comes back
exported  the hidden sheet by which an export is known when it comes back
"""
