"""The library's verbs. The command and the desk call only these."""
