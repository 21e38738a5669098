"""The desk over HTTP.

server       the application, and the process that serves it
guard        who may ask
api          the JSON API, and in shapes what it takes and gives
pages        the pages for incidents, files and sources
report       the report page inside the desk's frame, and the pages that ask, review and publish
views        what all of them share
"""
