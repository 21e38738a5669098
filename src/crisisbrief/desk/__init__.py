"""The desk: a local web application that follows a running incident."""
