"""Texts in files.

corpus   what was found: a `Corpus` is a list of files, and what one text is in each
finding  from the paths that the user named to that list
reading  the texts in blocks, and their labels
naming   what each text is called in a table of results
writing  other texts in the corpus's shape, and never over one of its files
"""
