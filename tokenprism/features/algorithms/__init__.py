"""Small trainers, written to be read. Each yields a record of every step.

Start with `bpe.py`, then `wordpiece.py`, which changes one line of it, and then `unigram.py`.
"""
