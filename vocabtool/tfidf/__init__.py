"""The TF-IDF engine. It takes `Terms` and blocks of texts, and opens no file of the user's.

A token is one occurrence in a text, its form is how it is written, and its term is what it counts
as. Start at `model.Model`. The first pass, `count.read_tokens`, turns texts into numbers:

tokenize    where the tokens are
phrases     entries of several tokens, such as O-Ring
lookup      which term a form counts as (`stems` finds an entry by its stem)
statistics  N, and each term's count and df
spool       keeps the numbers for the second pass

The second pass works on those numbers, a block at a time:

formulas    tf, idf and norm, as tables (`options` picks from them)
scores      each text's terms and their scores
select      which tokens stay (`top` finds a text's best terms, `joining` writes the texts)
tables      scores as tables and as a sparse matrix
"""
