"""Where new posts come from without anyone's help.

poller       when each source is polled, and what is noted of it
folder       a watched folder
paging       newest-first pages, followed without gaps
feed         RSS, Atom and CAP
mastodon     a hashtag or a search, and whether the server hides it
bluesky      a search, and its login
social       what those two share
fetch        HTTP within limits, to addresses that are public or that the user named
"""
