"""The copies for responders and for the public, in every format. All people and numbers are fictional."""

import io
import json
import os
import shutil
import subprocess
import sys
import zipfile
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

import crisisbrief
from crisisbrief import records as r
from crisisbrief.cli import main
from crisisbrief.records.report import Development, Overview
from crisisbrief.render import FORMATS, render
from crisisbrief.render.privacy import hide
from crisisbrief.render.public import for_public

EXPORTS = [name for name in FORMATS if not name.startswith("run")]
NOON = datetime(2031, 5, 4, 12, tzinfo=UTC)
CALLER = "+919876543210"
CALL = "zuleikha and 3 kids trapped behind the blue mill, 14 Alder Road, Orley. Ring 98765 43210"
NEWS = "Police say 4 died. A boat went behind the blue mill for Zuleikha, says @jo_m88"
CONTACTS = ["43210", "jo_m88", "Tamsin", "quillf"]
PERSONAL = ["zuleikha", "blue mill", "Alder Road", "51.50735", "0.12776"]


def report_of(*posts, **period):
    span = {"start": NOON, "end": NOON + timedelta(hours=12), "posts": len(posts)}
    facts = tuple(r.Fact(text=post.text, sources=(post.id,), importance=1) for post in posts)
    overview = period.pop("overview", None)
    return r.Report(
        title="Orley flood",
        hazard="flood",
        method="brief",
        timezone="Australia/Adelaide",
        tally=r.Tally(read=len(posts)),
        periods=(r.Period(**span, facts=facts, **period),),
        overview=overview,
        posts={post.id: post for post in posts},
    )


@pytest.fixture(scope="module")
def report():
    call = {"text": CALL, "sources": (CALLER,), "time": NOON, "key": f"lead:14 alder road:{CALLER}"}
    call["places"] = r.Place(name="Alder Road", lat=51.50735, lon=0.12776), r.Place(name="Orley")
    news = {"text": NEWS, "sources": ("https://social.example/users/quillf/statuses/1",), "time": NOON}
    count = {"kind": "dead", "label": "dead", "value": 4, "display": "4", "speaker": "Tamsin Post"}
    nodes = (
        r.Node(id="place:alder road", name="Alder Road", kind="place", sources=(CALLER,)),
        r.Node(id="entity:zuleikha", name="Zuleikha", kind="entity", sources=news["sources"]),
        r.Node(id="group:children", name="Children", kind="group", sources=(CALLER,)),
    )
    lead = r.Lead(
        **call,
        need="trapped",
        urgency=1,
        address="behind the blue mill, 14 Alder Road, Orley",
        people="zuleikha and 3 kids",
        names=("zuleikha",),
    )
    return report_of(
        r.Post(id=CALLER, text=CALL, author=CALLER, lat=51.50735, lon=0.12776, url="https://quillf.tumblr.com/post/1"),
        r.Post(id=news["sources"][0], text=NEWS, author="Tamsin Post", lat=51.50735, lon=0.12776),
        leads=(lead,),
        figures=(r.Figure(**news, **count),),
        parts=(r.Figure(**call, **count, scope="14 Alder Road"),),
        feared=(r.Figure(**news, **count),),
        graph=r.Graph(nodes, (r.Edge(nodes[0].id, nodes[2].id, 1),)),
        overview=Overview(
            as_of=NOON,
            summary=(r.Entry(text="1 call is open, at 14 Alder Road.", sources=(CALLER,)),),
            developments=(Development(**call, topic="need", importance=1),),
            unnamed={"road": r.Entry(**call), "shelter": r.Entry(**news)},
        ),
    )


def everything(report, format, **options):
    content = render(report, format, **options)
    if format.endswith("docx"):
        parts = zipfile.ZipFile(io.BytesIO(content))
        content = b"".join(parts.read(name) for name in parts.namelist() if name.endswith(("xml", "rels")))
    return " ".join(content.decode().replace("\\", "").lower().split())


@pytest.mark.parametrize("format", EXPORTS)
def test_the_default_copy_is_for_responders(report, format):
    text = everything(report, format)
    assert [detail for detail in CONTACTS if detail.lower() in text] == []
    assert "alder road" in text and "responders" in text


@pytest.mark.parametrize("format", EXPORTS)
def test_the_public_copy_points_to_nobody(report, format):
    text = everything(report, format, public=True)
    assert [detail for detail in CONTACTS + PERSONAL if detail.lower() in text] == []
    assert "public" in text


def test_the_public_copy_keeps_need_people_town_and_counts(report):
    copy = for_public(report)
    (lead,), (figure,) = copy.periods[0].leads, copy.periods[0].figures
    assert lead.text == "[name] and 3 kids, in Orley. A call for help (trapped), not quoted in this copy."
    assert lead.places == (r.Place(name="Orley"),) and copy.posts[lead.sources[0]].text == lead.text
    assert figure.text == "Police say 4 died. A boat went [address] for [name], says @…"
    assert copy.overview.summary[0].text == "1 call is open, at [address]."
    assert [node.name for node in copy.periods[0].graph.nodes] == ["Children"] and not copy.periods[0].graph.edges


def test_a_span_cut_from_a_handle_or_a_number_does_not_give_it_away():
    call = r.Post(id="p", text="Ravi is trapped at 4 Elm Road 98765 43210, tell @ivo_quillf_99")
    spans = {"address": "4 Elm Road 98765", "people": "ivo_quillf", "names": ("Ravi", "ivo_quillf_99")}
    made = report_of(call, leads=(r.Lead(text=call.text, sources=("p",), need="trapped", urgency=1, **spans),))
    (lead,) = hide(made).periods[0].leads
    assert (lead.address, lead.people, lead.names) == ("4 Elm Road …", "…", ("Ravi", "…"))
    assert "quillf" not in repr(for_public(made))


def test_a_name_that_was_taken_for_the_people_is_removed():
    lead = r.Lead(text="priya and baby Hope", sources=("p",), need="trapped", urgency=1, people="priya and baby Hope")
    assert for_public(report_of(leads=(lead,))).periods[0].leads[0].people == "[name] and baby [name]"


def test_a_call_whose_spans_were_missed_is_still_not_quoted():
    call = r.Post(id="938912345678901234", text="王芳和孩子被困在幸福小区")
    copy = for_public(report_of(call, leads=(r.Lead(text=call.text, sources=(call.id,), need="trapped", urgency=1),)))
    assert not any(detail in repr(copy) for detail in ("王芳", "幸福", call.id))


def in_public(text, **period):
    return for_public(report_of(r.Post(id="p", text=text), **period)).periods[0].facts[0].text


@pytest.mark.parametrize(
    ("wording", "detail", "placeholder"),
    [
        *(
            ("Water is in the kitchen at {} again", address, "[address]")
            for address in (
                "221B Baker Street|12 north elm ave|4500 W 3rd St|Calle Mayor 14|Carrera 7 # 45-10|Rua das Flores, 123|"
                "12 rue des Lilas|Via Garibaldi 8|Lindenstraße 14a|Kerkstraat 3|Gül Sokak No: 14|Jl. Melati No. 5|"
                "ул. Ленина, д. 5|Flat 4B|House No. 23/4|3丁目5-1|SW1A 2AA|18 Las Palmas"
            ).split("|")
        ),
        *(
            ("Our car is at {} today", position, "[position]")
            for position in (
                "18.53416, -72.33512",
                "34°07'24\"N",
                "8FVC9G8F+6X",
                "///index.home.raft",
                "https://maps.app.goo.gl/a1B2",
            )
        ),
        ("{} needs insulin", "Priya Nair", "[name]"),
        ("Body Of {} Found Near River", "John Smith", "[name]"),
        ("My neighbour {} has no power", "Oluwaseun", "[name]"),
        ("{}, 54, died in her car", "Thandeka Quillfeather", "[name]"),
        ("Our house is gone, said {}.", "Mark Brown", "[name]"),
        ("Buscamos a {} desde ayer", "José de la Cruz Pérez", "[name]"),
        ("Mrs. {} lost her roof", "Okonkwo-Reyes", "[name]"),
        ("Spare room, ask for {}", "Dave", "[name]"),
        ("Ищем {} со вчера", "Ольга Петрова", "[name]"),
    ],
)
def test_other_posts_lose_names_addresses_and_positions(wording, detail, placeholder):
    assert in_public(wording.format(detail)) == wording.format(placeholder)


@pytest.mark.parametrize(
    "text",
    [
        "Mayor Elena Ortiz and Sheriff Tom Baker ordered Pine Hollow and Cedar Flat to leave. Ortiz at 6 PM Monday",
        "Hurricane Maria hit San Juan and Santa Rosa; Red Cross teams are at Mary Walker High School",
        "Highway 76 and Mill Road are closed. 3 people on Main Street, 12 road closures, 1,200 homes, 45,000 120,000",
        "On Thursday, December 7 all 46 Manzanita Court residents left. Sandbags: Orley Library, 9 Elm Street",
        "Storm Damage Will Close Schools, Says National Weather Service",
    ],
)
def test_officials_places_and_counts_stay_public(text):
    assert in_public(text) == text


def test_a_shelter_keeps_its_address():
    text = "Shelter open at Orley Hall, 200 Main Street"
    status = r.Status(text=text, sources=("p",), kind="shelter", subject="Orley Hall", status="open")
    assert in_public(text, statuses=(status,)) == text


def test_an_order_keeps_the_road_on_which_a_caller_lives():
    order = "Evacuate Tanager Lane now"
    status = r.Status(text=order, sources=("p",), kind="evacuation", subject="Zone 4", status="order")
    lead = r.Lead(text="stuck on Tanager Lane", sources=("q",), need="trapped", urgency=1, address="Tanager Lane")
    assert in_public(order, statuses=(status,), leads=(lead,)) == order
    assert in_public("A boat went to Tanager Lane", leads=(lead,)) == "A boat went to [address]"


@given(st.text("Ab c1 2.,#@/+-(\\[", max_size=40), st.text("Ab c1.,(\\[", max_size=12))
def test_any_text_and_spans_give_a_copy_whose_citations_resolve(text, span):
    lead = r.Lead(text=text, sources=(text,), need="trapped", urgency=1, address=span, people=span, names=(span,))
    made = report_of(r.Post(id=text, text=text, author=span), r.Post(id="other", text=text + span), leads=(lead,))
    for copy in hide(made), for_public(made):
        assert {id for entry in copy.periods[0].entries() for id in entry.sources} == copy.posts.keys()
        assert len(copy.posts) == 2


def cited(id, **post):
    return hide(report_of(r.Post(id=id, text="Mill Road is closed", **post))).periods[0].facts[0].sources[0]


@pytest.mark.parametrize(
    "id",
    [
        *("+12025550191", "919876543210", "9876543210", "07700900123", "202-555-0191", "sms:+4915155501234:7"),
        *("<a1@jo-marsh.example>", "at://did:plc:a1b2/app.bsky.feed.post/3k", "https://social.example/@jo/11"),
        *("Jo Marsh-3", "jo_marsh_17", "WhatsApp Chat with Amal.txt:12"),
    ],
)
def test_an_id_that_names_a_person_gets_the_same_stand_in_every_time(id):
    assert cited(id, author="Jo Marsh") == cited(id, author="Jo Marsh", time=NOON) != cited(id + "1", author="Jo Marsh")
    assert cited(id, author="Jo Marsh").startswith("hidden-")


@pytest.mark.parametrize(
    "id",
    [
        *("17", "1448746145", "938912345678901234", "CrisisFACTS-001-Twitter-12345-0", "post-a2025550191bcdef"),
        *("2031-05-04-0815", "203105040815", "sitrep-4.pdf#page=3", "https://news.example/2031/flood"),
    ],
)
def test_other_ids_stay(id):
    assert cited(id, author="Tamsin Post") == id


def test_a_sender_is_private_whatever_name_they_are_saved_under():
    posts = (
        r.Post(id=kind, text="Road closed", author="Alder Police", source_type=kind) for kind in ("WhatsApp", "news")
    )
    assert [post.author for post in hide(report_of(*posts)).posts.values()] == [None, "Alder Police"]


FLOOD = (
    (1, "Stay safe everyone, the flood is serious."),
    (2, "My mother Asha Rao is trapped on the roof at 14 Alder Road, water rising. Please rescue. 98765 43210"),
)


def test_the_command_and_the_library_give_a_public_copy(posts, tmp_path, capsys):
    (source := tmp_path / "posts.json").write_text(json.dumps(posts(*FLOOD)))
    assert main(["report", str(source), "--public"]) == 0
    made = crisisbrief.report(source, public=True, out=tmp_path / "report.md")
    for text in capsys.readouterr().out, (tmp_path / "report.md").read_text(), made.render("json").decode():
        assert "trapped" in text and "Asha" not in text and "Alder Road" not in text
    assert main(["report", str(source), "--public", "--contacts"]) == 1
    assert "only one" in capsys.readouterr().err


@pytest.mark.skipif(sys.platform != "linux", reason="the folders and the tracer are Linux's")
def test_a_run_leaves_no_device_id_and_opens_no_connection(posts, tmp_path):
    from huggingface_hub.constants import HF_HUB_CACHE

    from crisisbrief.files import cache_folder

    (source := tmp_path / "posts.json").write_text(json.dumps(posts(*FLOOD)))
    crisisbrief.report(source)  # any model is fetched now
    (cache := tmp_path / "home" / ".cache").mkdir(parents=True)
    (cache / cache_folder().name).symlink_to(cache_folder())
    # ONNX Runtime stays quiet by itself where it sees the variables of a CI service, so none is passed on.
    environment = {name: os.environ[name] for name in ("PATH", "PYTHONPATH") if name in os.environ}
    environment |= {"HOME": str(cache.parent), "HF_HUB_CACHE": HF_HUB_CACHE}
    program = (
        "import sys\n"
        "sys.addaudithook(lambda event, args: event in ('socket.connect', 'socket.getaddrinfo') and print(event))\n"
        "from crisisbrief.cli import main\n"
        "assert main(['report', 'posts.json', '--out', 'report.json']) == 0 and 'onnxruntime' in sys.modules"
    )
    # Python's hook cannot see what a native library opens, and strace can.
    trace = tmp_path / "trace"
    tracer = ["strace", "-f", "--seccomp-bpf", "-e", "trace=connect,sendto,sendmmsg", "-o", trace]
    trace.touch()
    command = [*(tracer if shutil.which("strace") else []), sys.executable, "-c", program]
    run = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert (run.returncode, run.stdout) == (0, ""), run.stderr
    assert "AF_INET" not in trace.read_text()
    assert [path for path in cache.parent.rglob("*") if path.is_file() and cache_folder().name not in path.parts] == []


@pytest.mark.parametrize("form", [[], ["--json"]])
def test_answers_for_the_public_point_to_nobody(posts, tmp_path, capsys, form):
    texts = (
        "Please help, my mother Edith Varga is trapped in the attic at 12 Birch Lane, the flood water is rising",
        "Edith Varga says that the flood has closed the Mill Road bridge",
        "The flood has closed the Mill Road bridge in both directions, police say",
    )
    (path := tmp_path / "posts.json").write_text(json.dumps(posts(*enumerate(texts))))

    def answers(*options):
        for question in ("Who is trapped in the attic?", "Has the flood closed the Mill Road bridge?"):
            assert main(["ask", str(path), question, *form, *options]) == 0
        return " ".join(capsys.readouterr().out.split())

    ours, public = answers(), answers("--public")
    assert [detail in ours and detail not in public for detail in ("Varga", "Birch")] == [True, True]
    assert "A call for help" in public
    assert "Mill Road bridge" in public
    assert main(["ask", str(path), "Who is trapped?", "--public", "--contacts"]) == 1
