"""Reviewers' strikes and corrections, as they enter the ledger.

evidence     the statements behind a line
reach        which statements a ruling overrules, and which are later word
corrections  a reviewer's own statement, and the line that it gives
ledger       the ledger under all rulings
"""
