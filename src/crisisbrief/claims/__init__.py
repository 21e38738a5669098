"""A post's text to typed claims, linked to places, subjects and incidents."""
