"""What the engines and the storage stand on. Nothing here knows about words.

arrays      Arrow strings and NumPy arrays, without loading pandas
utf8        the check that text passes before a kernel reads it
threads     ordered, bounded work on all cores
cache       keeps machine code and tables between runs
interning   strings to numbers, by the hash table in `slots`

Compiled loops. To write one, read the first two:

kernels     the rules for a kernel, and its loader
primitives  what a kernel can call
arguments   how arguments cross into machine code
compiler    builds a kernel with numba, with or without bounds checks
"""
