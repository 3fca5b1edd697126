"""What every layer stands on; nothing here knows about words.

errors     the one exception, and wording shared by messages
reports    what calls return: a summary, JSON, a table in Jupyter
arrays     Arrow strings and NumPy, without loading pandas
threads    ordered, bounded work on all cores
sorting    the order of strings
progress   how long work reports to whoever listens
kernels    numba functions that load in milliseconds (`compiler` builds them, `cache` keeps them)
interning  strings to numbers
"""
