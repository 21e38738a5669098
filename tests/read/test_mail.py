"""E-mail, written with the standard library."""

import mailbox
from datetime import UTC, datetime
from email.message import EmailMessage
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crisisbrief.errors import CrisisbriefError
from crisisbrief.read import Upload, limits, read

NEWS, OLD = "Mill Bridge has reopened.", "Mill Bridge is closed."
HEADER = "From: Bo Day <bo@example.org>\nSent: 13 March 2031 09:00\nTo: Ann Lee\nSubject: Bridge\n\n"


def mail(body, subject="Re: Mill Bridge closed", **options):
    message = EmailMessage()
    message["From"], message["Date"] = "Ann Léa <ann@example.org>", "Fri, 14 Mar 2031 20:05:00 +0200"
    message["Subject"] = subject
    message.set_content(body, **options)
    return message


@pytest.mark.parametrize(
    "body",
    [
        f"{NEWS}\n\nOn Thu, 13 Mar 2031 at 09:00, Bo Day <\nbo@example.org> wrote:\n> {OLD}\n>\n> Bo",
        f"El 13/03/2031 a las 9:00, Bo Day escribió:\n> {OLD}\n\n{NEWS}",
        f"{NEWS}\n\nOn Thursday, Bo Day wrote:\n{OLD}",
        f"{NEWS}\n\n-----Original Message-----\n{HEADER}{OLD}",
        f"{NEWS}\n\nDe : Bo Day\nEnvoyé : jeudi 13 mars 2031\nÀ : Ann\nObjet : Pont\n\n{OLD}",
        f"Hi Bo,\n\n{NEWS}\n\nKind regards,\nAnn Léa\nHead of Roads | Alder County\n"
        f"+1 202 555 0100\n\n{'_' * 32}\n{HEADER}{OLD}",
        f"{NEWS}\n\n-- \nAnn, who is on duty all of this week",
        f"{NEWS}\n\nAnn\n\nSent from my iPhone",
        f"{NEWS}\n\nThanks, Ann\n\nThis e-mail is confidential, and meant for its\nintended recipient only.",
    ],
)
def test_a_reply_is_only_its_own_words(load, body):
    assert load(bytes(mail(body))).posts.select("author", "time", "text").rows() == [
        ("Ann Léa", datetime(2031, 3, 14, 18, 5, tzinfo=UTC), NEWS)
    ]


@pytest.mark.parametrize(
    "body",
    [
        "Thanks,\nwe have the boat. Two people are still trapped.",
        "The list is confidential, and intended for crews.\nTwo people are trapped.",
        "Warning: do not drink the water.\nNeeds:\n- Water\n- Insulin\n> 200 homes are flooded",
        "Figures at 14:00 on 14 March 2031:\nDeaths: 3\nMissing: 2",
    ],
)
def test_what_only_looks_like_a_signature_or_a_quotation_stays(load, body):
    assert load(bytes(mail(body, "Flood"))).posts["text"].to_list() == [f"Flood.\n{body}"]


@pytest.mark.parametrize(
    "more", ["Two are still on the roof.", "Deaths: 3", "PS Oak Road too", "SEND A BOAT TO US NOW"]
)
def test_what_is_said_after_a_signature_is_read(load, more):
    assert load(bytes(mail(f"{NEWS}\nThanks,\nAnn Léa\nHead of Roads\n{more}"))).posts["text"][0] == f"{NEWS}\n{more}"


def test_what_is_forwarded_is_read(load):
    body = f"See below.\n\n---------- Forwarded message ---------\n{HEADER}{OLD}\n\nRegards\nBo Day"
    assert load(bytes(mail(body, "Fwd: Bridge"))).posts["text"].to_list() == [f"Bridge.\nSee below.\n{OLD}"]


def test_a_message_in_html_alone(load):
    body = f'<style>p {{}}</style><div>Mill Bridge\nhas <b>reopened</b>.</div><div class="gmail_quote">{OLD}</div>'
    assert load(bytes(mail(body, subtype="html"))).posts["text"].to_list() == [NEWS]


def test_a_mailbox_with_attachments(tmp_path, monkeypatch):
    first = mail("From the bridge we see smoke.", "Año", charset="latin-1")
    first.add_alternative("<p>From the bridge we see smoke.</p>", subtype="html")
    first.add_attachment(b"time,text\n2031-03-14,Rain\n", maintype="text", subtype="csv", filename="log.csv")
    first.add_attachment(b"x", maintype="application", subtype="msword", filename="old.doc")
    box = mailbox.mbox(tmp_path / "inbox")
    for message in (first, mail(NEWS)):
        box.add(message)
    box.close()
    reading = read(tmp_path / "inbox", zone=ZoneInfo("UTC"))
    assert reading.posts["text"].to_list() == ["Rain", "Año.\nFrom the bridge we see smoke.", NEWS]
    assert ["old.doc" in notice for notice in reading.notices] == [True]
    monkeypatch.setattr(limits, "MOST_MAILS", 1)
    with pytest.raises(CrisisbriefError, match="limit of 1 messages"):
        read(tmp_path / "inbox", zone=ZoneInfo("UTC"))


WORDS = st.lists(st.text(st.characters(categories=["Ll", "Nd"]), min_size=1), min_size=1, max_size=40)


@given(WORDS, st.sampled_from(["quoted-printable", "base64", "8bit"]))
def test_any_sentence_survives_any_transfer_encoding(words, encoding):
    text = f"We saw {' '.join(words)}."
    assert read(Upload("a", bytes(mail(text, cte=encoding))), zone=ZoneInfo("UTC")).posts["text"].to_list() == [text]
