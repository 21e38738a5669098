"""Reviewers' decisions. They are kept apart from the report, and bear on each fresh one.

Strikes and corrections enter the ledger in `situation.review`. The rest is here:

lines        a report's lines
docket       which decisions are about a line
verdicts     whether a reviewer's wish can be granted
marks        pins, wordings, and the work on leads, put on the report
kept         pinned and corrected facts that the ranking has dropped
news         what has changed since an earlier report
older        decisions and reports that version 0.2 stored
"""
