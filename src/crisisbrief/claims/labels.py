"""What the reader can say of a post and of its words. `training/labels/GUIDE.md` defines each label."""

COUNTS = tuple(
    "dead injured missing evacuated sheltered affected rescued stranded destroyed damaged area contained outage cases "
    "money loss".split()
)
STATES = tuple(
    "evac.order evac.reported evac.warning evac.lifted evac.stay shelter.open shelter.full shelter.closed road.closed "
    "road.open service.down service.up".split()
)
ROLES = ("at", "by", "event", "addr", "who", "name")
KINDS = ("", *COUNTS, *STATES, *ROLES)
STANCES = ("asserted", "feared", "rumour", "denied", "past", "joke", "other")
SCOPES = ("whole", "part", "more", "zero", "all")

TOPICS = tuple(
    "cause toll damage declaration warning evacuation shelter health power water phones transport schools hazmat "
    "security need rescue aid funding".split()
)
HAZARDS = tuple(
    "- fire blaze cyclone flood tornado storm quake landslide volcano heat disease chemical blast crash attack".split()
)
NEEDS = ("trapped", "medical", "missing", "help", "supplies", "shelter")  # by danger to life
GROUPS = ("elderly", "disabled", "children", "homeless", "low_income", "non_english", "medical", "isolated")
OF_A_LINE = ("whole", "major", "fleeting")  # how a report would do on the first page
FLAGS = ("call", "safe", "died", "me", *GROUPS, *OF_A_LINE)


def _columns(**widths: int) -> dict[str, slice]:
    ends = [sum(list(widths.values())[: at + 1]) for at in range(len(widths))]
    return {name: slice(end - width, end) for (name, width), end in zip(widths.items(), ends, strict=True)}


# Where each group of logits stands in the encoder's two outputs.
TOKEN = _columns(kind=len(KINDS), stance=len(STANCES), scope=len(SCOPES), begins=1)
POST = _columns(grade=4, topic=len(TOPICS), hazard=len(HAZARDS), need=len(NEEDS), flags=len(FLAGS))
