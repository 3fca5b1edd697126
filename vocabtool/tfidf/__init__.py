"""The TF-IDF engine. It takes `Terms` and blocks of texts, and opens no file of the user's.

Start at `model.Model`. The first pass, `count.read_tokens`, turns texts into numbers:

tokenize    where the tokens are
phrases     entries of several tokens, such as O-Ring
lookup      which term a form counts as
statistics  N, and each term's count and df

The second pass works on those numbers, a block at a time:

formulas    tf, idf and norm, as tables (`options` picks from them)
scores      each text's terms and their scores
select      which tokens stay, and the shortened texts
tables      scores as tables and as a sparse matrix
"""
