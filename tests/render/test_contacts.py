import pytest
from hypothesis import given
from hypothesis import strategies as st

from crisisbrief.render.contacts import hide_contacts, is_organisation


@pytest.mark.parametrize(
    ("wording", "number"),
    [
        ("Twitter: {} ALSO", "(760) 555-0119"),
        ("call me on {} 24 hours a day", "760.555.0119"),
        ("Vista CA 92084 {}", "760-555-0119"),
        ("spare room, {}.", "7605550119"),
        ("ring Tom {}", "+44 7700 900123"),
        ("{} is her number", "+44 (0)20 7946 0958"),
        ("Lea {} 3 kids", "0917 555 0123"),
        ("Lea {} 25 people inside", "+63 917 555 0123"),
        ("Cp #{} near the bridge", "09175550123"),
        ("appelez Marie au {}", "06 39 98 12 34"),
        ("Marie {}", "06.39.98.12.34"),
        ("llama a Rosa al {}", "612 555 019"),
        ("posti letto {} Via Roma", "349.5550107"),
        ("Jean {} Delmas 33", "3755-0142"),
        ("nimewo {}", "37550142"),
        ("Contact numbers: {} and ask", "3755,0142"),
        ("please contact Jean {} now", "3-755-555-0142"),
        ("Ravi {}", "+91 98765 43210"),
        ("Rua Nova {}", "(55) 99555-0123"),
        ("we have a boat {}", "555-0142"),
        ("Free room near the hospital {}", "760-555-0119"),
        ("For information contact Jo Marsh at {}", "760-555-0119"),
        ("The hotline is busy, so text me at {}", "760-555-0119"),
        ("rele nan nimewo sa yo: {} mesi", "37550142/36OO0151"),
        ("Lea {} 3 kids", "O917 555 O123"),
        ("call {} today", "76O-555-Ol19"),
        ("Jean {}", "375501OO"),
        ("Sam {}", "760\u2011555\u20110119"),
    ],
)
def test_private_numbers_are_hidden(wording, number):
    assert hide_contacts(wording.format(number)) == wording.format("[phone]")


@pytest.mark.parametrize(
    "text",
    [
        "For help with horses, ring County Animal Services at 760- 555-0119.",
        "Flood hotline: 0342-5550111 or 0342-5550112",
        "Call 911, or 2-1-1 for shelter, or text SHELTER to 43362",
        "Claims: 1-800-555-0111",
        "Llame al Departamento de Salud al 760-555-0119",
        "Sheriff's office: (760) 555-0119",
        "For more information call 760-555-0119",
        "760-555-0119 is the crisis line",
        "Follow @CityofVista, @NWSSanDiego, @RedCross and @fema; write to info@vista.example.gov",
        "Meet @5pm @Oak Hill School",
    ],
)
def test_public_contacts_stay(text):
    assert hide_contacts(text) == text


@pytest.mark.parametrize("lead", [False, True])
@pytest.mark.parametrize(
    "text",
    [
        "1,250,000 without power and 2500000 people affected; 1 200 000 evacuated",
        "Officials call it 1500-2000 acres, maybe 850-1100 homes",
        "Open 0800-1700, as in 2029-2030",
        "Time:2031-05-04 17:31:35, then 04.05.2031 and 5/4/31",
        "At 18.53416, -72.33512 and 34.123456 -117.123456",
        "Vista, CA 92084-1234; ZIP codes 92003 92028 92084",
        "Highways 17 24 70 101 and I-40 are closed",
        "Post 938912345678901234, case #4155985, FEMA-4353-DR",
        "$1500000 raised, IBAN IT60X0542811101000000123456",
        "https://news.example/2031/05/04/7605550119.html",
    ],
)
def test_other_numbers_are_untouched(text, lead):
    assert hide_contacts(text, lead=lead) == text


def test_a_leads_number_is_private_whatever_stands_beside_it():
    text = "Forty people in the shelter at 760-555-0119"
    assert hide_contacts(text) == text
    assert hide_contacts(text, lead=True) == "Forty people in the shelter at [phone]"


def test_a_help_line_does_not_cover_the_next_number():
    text = "County hotline 760-555-0100. Boat owner Sam is on 760-555-0119"
    assert hide_contacts(text) == "County hotline 760-555-0100. Boat owner Sam is on [phone]"


@pytest.mark.parametrize(
    ("text", "hidden"),
    [
        ("write to jo.marsh+x@mail.example.org.", "write to [email]."),
        ("info@example.com or jo [at] example.org", "[email] or [email]"),
        ("RT@jo_m: ask @jo.bsky.social, @jo@social.example or u/jo_m", "RT@…: ask @…, @… or @…"),
        ("see facebook.com/jo.marsh and https://social.example/@jo/12", "see [link] and [link]"),
        ("https://twitter.com/jo_m/status/12?s=1", "https://twitter.com/i/status/12"),
    ],
)
def test_addresses_handles_and_profiles_are_hidden(text, hidden):
    assert hide_contacts(text) == hidden


@pytest.mark.parametrize(
    "name", ["GusNewsom", "female_hiker", "govinda", "PoliceWife", "cedar_fire88", "JoMarshCNN", "KATE"]
)
def test_names_that_only_resemble_an_organisation(name):
    assert not is_organisation(name)


@given(st.text("0123456789 +-.()/@aZ", max_size=60))
def test_only_text_with_a_long_number_or_an_at_sign_changes(text):
    if hide_contacts(text) != text:
        assert "@" in text or sum(map(str.isdigit, text)) >= 6
