"""Reviewers' decisions. They are kept apart from the report and applied to each fresh one.

lines        a report's lines, and when two of them say the same
rulings      what the decisions make of one line
verdicts     whether a reviewer's wish can be granted
apply        the whole report under the decisions
news         what is new since the last published report
"""
