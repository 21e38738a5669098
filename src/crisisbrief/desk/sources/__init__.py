"""Where new posts come from without anyone's help.

poller       when each source is polled, and what is noted of it
folder       a watched folder
paging       newest-first pages, followed without gaps
feed         RSS, Atom and CAP
social       Mastodon and Bluesky searches
fetch        HTTP within limits, to addresses that are public or that the user named
"""
