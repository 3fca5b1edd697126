"""The TF-IDF engine. It takes `Terms` and blocks of texts, and opens no file of the user's.

A token is one occurrence in a text, its spelling is how it is written, and its term is what it
counts as. Start at `model.Model`. The first pass, `count.read_tokens`, turns texts into numbers:

division    joins the words that are divided at a line's end
tokenize    where the tokens are
phrases     entries of several tokens, such as O-Ring
lookup      which term a spelling counts as (`listing` has the vocabulary's keys, `stems` its stems)
statistics  N, each term's count, df and earliness, and the texts' lengths
spool       keeps the numbers for the second pass

The second pass works on those numbers, a block at a time:

formulas    tf, idf, norm and the factors of the rank, as tables (`options` picks from them)
scores      each text's terms and their scores
ranks       scores times factors (`factors` computes those of each term, `labels` counts for them)
budget      the number of tokens for each text that keeps a share; `threshold` is its counterpart
select      which tokens stay (`top` finds a text's best, `joining` writes the texts)
ngrams      counts of words and n-grams, for the vectorizer
tables      scores as tables and as a sparse matrix
"""
