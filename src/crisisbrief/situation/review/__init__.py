"""Reviewers' strikes and corrections, as they enter the ledger.

rulings      a line as a reviewer saw it, and what they made of it
evidence     the statements behind a line
reach        which statements a ruling overrules, and which are later word
corrections  a reviewer's own statement, and the line that it gives
ledger       the ledger under all rulings
"""
