import phonenumbers
import pytest
from hypothesis import given
from hypothesis import strategies as st

from crisisbrief.render.contacts import hide_contacts
from crisisbrief.render.organisations import is_organisation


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
        ("rele nan nimewo sa yo: {0}/{0} mesi", "36OO0151"),
        ("Lea {} 3 kids", "O917 555 O123"),
        ("call {} today", "76O-555-Ol19"),
        ("Jean {}", "375501OO"),
        ("Sam {}", "760\u2011555\u20110119"),
        ("Please rescue. Ravi {}", "98765 43210"),
        ("flat 12 {} please", "90000 50000"),
        ("Shelter volunteer Maria has a van, call {}", "202,555,0147"),
        ("The Red Cross shelter is full but we can host two families, call {}", "202-555-0147"),
        ("Police are not answering, call {}", "202-555-0147"),
        ("Priya {}", "88888-12345"),
        ("We are trapped, call {}", "٢٠٢٥٥٥٠١٤٢"),
        ("मदद करो {}", "९८७६५ ४३२१०"),
        ("助けて{}まで", "０９０－５５５５－０１４２"),
        ("求救电话{}谢谢", "18665550142"),
        ("call {} now", "two zero two 555 0144"),
        ("it is {} thanks", "Nine eight seven six five four three two one zero"),
        ("Sam {} two of us here", "202-555-0144"),
        ("Sam {}", "5️⃣5️⃣5️⃣0️⃣1️⃣4️⃣2️⃣9️⃣"),
        ("Sam {}", "2 0 2 5 5 5 0 1 4 2"),
        ("Ayşe {} 3 kişi", "+90 500 555 01 45"),
        ("Gül Sokak No 14 {} acil", "0532 555 01 45"),
        ("Олена {}", "8 (912) 555-01-42"),
        ("Chidi {}", "0808 555 0142"),
        ("Bilal {}", "0300 5550142"),
        ("Budi {} 4 orang", "0812 5555 0142"),
        ("Mette {}", "20 55 01 42"),
        ("Jan {}", "0049 171 5550142"),
        ("Jan {}", "0171/5550142"),
        ("Wanjiru {} 2 boats", "0712 555 014"),
        ("If you reach her, report {}, my mobile.", "202-555-0137"),
        ("My phone for the ticket: {}", "2025550136"),
        ("Spare room for evacuees. For more info call {} - Dave", "202-555-0147"),
        ("Generator to lend, for more information call {}", "202-555-0147"),
        ("The police have not come, call {} (Meera)", "202-555-0147"),
        ("We are behind the police station, call {}", "202-555-0147"),
        ("I run a boat for the Red Cross, call {}", "202-555-0147"),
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
        "Sandbags are at the depot. For more information call 760-555-0119",
        "Residents who need a ride should call 202-555-0150 (Alder County Sheriff).",
        "The Coast Guard is taking requests for boats in Alder Valley, ring them on 202-555-0151.",
        "District control room numbers for elderly residents: Pine Hollow 202-555-0162, Cedar Flat 202-555-0163",
        "NDRF helpline: 97110 55501, 011-24365550",
        "Freephone 0800 555 0142, or +91 1800 425 5550",
        "Defesa Civil de Vila Nova: (51) 3555-0142",
        "Updates: facebook.com/AlderCountySheriff, https://t.co/a1B2 and https://news.example/people/2031/flood",
        "Follow @AlderCountyOES, @AlderPolice, @SDFire or @AlderFireRescue. Facebook: see the map. Raised $5m",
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
        "2 345 678 displaced by 2031-05-04 0815; zones 1 2 3 4 5 6 7; homes at 3410-3424 Elm",
        "One or two of the 300 homes; levels 3.2 3.5 4.1 3.9 m; 1,20,000 in camps",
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
        ("mail jo.marsh at example dot org or jomarsh (at) gmail (dot) com", "mail [email] or [email]"),
        ("jomarsh at gmail, jo @ example.org; meet at the school", "[email], [email]; meet at the school"),
        ("https://api.whatsapp.com/send?phone=12025550143 wa.me/12025550143", "[link] [link]"),
        ("tiktok.com/@jo https://www.snapchat.com/add/jo https://nextdoor.com/profile/jo", "[link] [link] [link]"),
        ("vk.com/jo, jomarsh.tumblr.com, https://example.org/f?tel=%2B12025550143.", "[link], [link], [link]."),
        (
            "IG: jomarsh04 cashapp $jomarsh, my snap is jo_m, WeChat ID jomarsh",
            "IG: @… cashapp @…, my snap is @…, WeChat ID @…",
        ),
        ("ask @\u2068Jo Marsh\u2069, @jo.marsh_1 or my brother @AlderPolice", "ask @…, @… or my brother @…"),
        ("https://twitter.com/jo_m/status/12?s=1", "https://twitter.com/i/status/12"),
    ],
)
def test_addresses_handles_and_profiles_are_hidden(text, hidden):
    assert hide_contacts(text) == hidden


@pytest.mark.parametrize(
    "name",
    [
        "GusNewsom",
        "female_hiker",
        "govinda",
        "PoliceWife",
        "cedar_fire88",
        "JoMarshCNN",
        "KATE",
        "Jo Post",
        "jo_marsh_rescue",
        "JoMarshHealth",
        "Jo_Marsh_Fire",
        "JoeMarshNews",
        "RaviRescue",
        "MikePolice",
        "jo_in_alder_county",
    ],
)
def test_names_that_only_resemble_an_organisation(name):
    assert not is_organisation(name)


@given(st.text("0123456789 +-.()/@aZ", max_size=60))
def test_only_text_with_a_long_number_or_an_at_sign_changes(text):
    if hide_contacts(text) != text:
        assert "@" in text or sum(map(str.isdigit, text)) >= 6


@pytest.mark.parametrize("style", ["E164", "INTERNATIONAL", "NATIONAL"])
def test_every_countrys_mobile_number_is_hidden_whole(style):
    examples = (phonenumbers.example_number_for_type(region, 1) for region in sorted(phonenumbers.SUPPORTED_REGIONS))
    numbers = [
        phonenumbers.format_number(each, getattr(phonenumbers.PhoneNumberFormat, style)) for each in examples if each
    ]
    long = [number for number in numbers if sum(map(str.isdigit, number)) >= 8]
    assert len(long) > 150
    told = "Trapped at 4 Elm Road, Amal {}. Hurry"
    assert [each for each in long if hide_contacts(told.format(each), lead=True) != told.format("[phone]")] == []


@pytest.mark.parametrize(
    ("text", "hidden"),
    [
        ("If you are trapped, call the Coast Guard on 202-555-0151", None),
        ("The Coast Guard takes rescue requests, ring them on 202-555-0151.", None),
        ("Coast Guard rescue: 202-555-0151", None),
        ("Jo is missing. If you see her call Alder Police on 202-555-0150", None),
        ("Trapped, ID 9876543210 is my mobile", "9876543210"),
        ("Trapped. Flood helpline 202-555-0151 is busy, call me on 202-555-0152", "202-555-0152"),
        ("We are trapped, please tell the police 202-555-0152", "202-555-0152"),
        ("Family trapped near the fire station, call 202-555-0152", "202-555-0152"),
    ],
)
def test_a_lead_keeps_only_a_rescuers_number(text, hidden):
    assert hide_contacts(text, lead=True) == (text.replace(hidden, "[phone]") if hidden else text)
