"""The sections of a report: what changed, who needs help, and what is not known."""
