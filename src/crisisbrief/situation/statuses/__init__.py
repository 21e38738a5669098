"""Evacuation areas, shelters and roads: what each post says of them, and the latest word on each."""
