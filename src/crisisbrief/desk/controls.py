"""The controls that say how a table is read, and the reader's messages in their terms."""

import re

FIELD_NAMES = {
    "text": "Text",
    "time": "Time",
    "id": "Id",
    "author": "Author",
    "title": "Title",
    "date": "Date, if apart from the time",
    "source_type": "Kind of source",
    "url": "Link",
    "lat": "Latitude",
    "lon": "Longitude",
}
LABELS = FIELD_NAMES | {"answers": "Also read", "header": "Header row", "order": "03/04 means"}
ORDERS = {"day": "3 April", "month": "March 4"}
LEAVE_OUT = "Leave out"
OPTION = re.compile(
    rf"--column (?P<field>{'|'.join(LABELS)})=(?P<name>\w*)|--day-first or --month-first|--(?P<order>day|month)-first"
)


def _control(option: re.Match[str]) -> str:
    choice = LEAVE_OUT if option["name"] == "" else ORDERS.get(option["order"])
    control = f"“{LABELS[option['field'] or 'order']}” under Columns"
    return f"“{choice}” for {control}" if choice else control


def on_screen(message: str) -> str:
    """Name the control where the message names an option of the command."""
    return OPTION.sub(_control, message)
