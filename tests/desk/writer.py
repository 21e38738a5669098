"""A child process that imports files until it is killed, and says what it would have acknowledged."""

import json
import resource
from itertools import count

from crisisbrief.desk.errors import StorageError
from crisisbrief.desk.intake import Intake
from crisisbrief.desk.store import Store
from crisisbrief.read import Upload

POSTS_A_FILE = 120


def write(path, round, pipe, room=None):
    store = Store(path)
    intake = Intake(store, 1)
    if room:
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
    for name in (f"{round}-{number}" for number in count()):
        lines = (json.dumps({"id": f"{name}/{i}", "text": f"Culvert {i} is blocked"}) for i in range(POSTS_A_FILE))
        try:
            (file,) = store.add_files(1, [Upload(name, "\n".join(lines).encode())])
            pipe.send(("uploaded", name))
            intake.add_file(store.file(1, file))
            pipe.send(("added", name))
        except StorageError as error:
            pipe.send(("refused", str(error)))
            break
