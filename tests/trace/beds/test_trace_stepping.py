"""The stepping view, in headless Chromium."""

from pathlib import Path

import pytest
from selenium.webdriver import Keys

LESSON = Path(__file__).parents[3] / "apps/lessons/protocols.c"
EXACT = ["--link", "latency=10us", "--compute", "none"]  # the same order on every run
WINDOW = 32 << 20

# What is in the ranks' queues and on its way to them, as the page shows it.
SHOWN = """
[...document.querySelectorAll(".chip:not(.gone)")].map(chip =>
  `${chip.closest(".rank").dataset.rank} ${chip.closest("[data-place]").dataset.place}: ` +
  chip.textContent)
"""

# The steps after which a queue on the page is not as deep as its rank recorded.
WRONG_DEPTHS = """
steps.filter(step => ["posted", "unexpected"].some(place => step[place] !== stays.filter(stay =>
  stay.place === place && stay.rank === step.rank &&
  stay.from <= step.number && step.number < stay.to).length)).map(step => step.number)
"""
SHOW_ALL = "steps.map(step => (showStep(step), byId('sentence').textContent))"
LEFT_IN_FLIGHT = "stays.filter(stay => stay.place === 'flight' && stay.to === Infinity).length"


@pytest.fixture
def lesson(open_page, build):
    return lambda address="": open_page(
        2, program=build(LESSON, "-g"), options=EXACT, address=address
    )


def walk(page):
    """From here to the end: the function of each step, and what is shown after it."""
    seen = []
    while True:
        seen.append((page.one("#function code").text, page.value(SHOWN.strip())))
        if not page.one("#step-on").is_enabled():
            return seen
        page.press("n")


def about_tag(tag, seen):
    return [
        (function, [chip for chip in chips if f"tag {tag}" in chip])
        for function, chips in seen
        if function not in ("begin_call", "end_call")
    ]


def go_to(page, condition):
    page.value(f"showStep(steps.find(step => {condition}))")


def test_an_eager_message_waits_in_the_unexpected_queue(lesson):
    page = lesson("#messages/0")
    page.one("#step").click()

    assert page.one("#sentence").text.startswith("Rank 0 calls MPI_Send at protocols.c:")
    seen = walk(page)
    assert [function for function, _ in seen[:3]] == ["begin_call", "try_send_at_once", "end_call"]
    assert about_tag(1, seen) == [
        ("try_send_at_once", ["1 flight: EAGER from 0 tag 1, 8 B"]),
        ("keep", ["1 unexpected: EAGER from 0 tag 1, 8 B"]),
        ("meet", []),
    ]
    assert page.texts("[data-rank='0'] .accounts li") == [f"{WINDOW - 264:,} B for rank 1"]
    assert page.texts("[data-rank='1'] .accounts li")[-1] == "owes 264 B to rank 0"


def test_a_rendezvous_is_offered_accepted_and_sent(lesson):
    page = lesson("#messages/1")
    page.press("t")
    seen = about_tag(2, walk(page))

    assert seen[:4] == [
        ("send_offer", ["1 flight: OFFER from 0 tag 2, 781 KiB"]),
        ("keep", ["1 unexpected: OFFER from 0 tag 2, 781 KiB"]),
        ("accept_offer", ["0 flight: ACCEPT from 1 tag 2"]),
        ("send_on_accept", ["1 flight: DATA from 0 tag 2, 781 KiB"]),
    ]
    assert {function for function, _ in seen[4:]} == {"send_finish", "finish_filling"}
    assert seen[-1][1] == []
    assert page.texts(".journey .on-arrow") == ["OFFER", "ACCEPT", "DATA"]


def test_a_short_synchronous_send_is_eager_and_waits_for_the_accept(lesson):
    page = lesson("#messages/2")
    assert page.texts(".handshake .on-arrow") == ["envelope and data", "accept"]
    page.press("t")

    assert about_tag(3, walk(page)) == [
        ("start_receive", ["1 posted: from 0 tag 3"]),
        ("send_eagerly", ["1 flight: EAGER from 0 tag 3, 8 B", "1 posted: from 0 tag 3"]),
        ("meet", ["0 flight: ACCEPT from 1 tag 3"]),
        ("send_on_accept", []),
    ]
    assert page.one("#sentence").text.startswith("Rank 0 returns from MPI_Ssend")


def test_the_keys_the_buttons_and_the_address_agree(lesson):
    page = lesson()
    page.press("t", "n", Keys.RIGHT, Keys.PAGE_DOWN, "p")
    page.one("#step-on").click()
    assert page.one("#step-count").text.startswith("Step 4 of ")

    sentence = page.one("#sentence").text
    page.load(page.address())
    assert page.one("#sentence").text == sentence
    page.press(Keys.HOME)
    assert not page.one("#step-back").is_enabled()
    page.press(Keys.END)
    assert not page.one("#step-on").is_enabled()
    page.click_arrow(1)
    assert page.one("#only").is_selected()
    assert page.one("#journey h3").text.endswith("tag 2")
    page.press(Keys.ESCAPE)
    assert not page.one("#stage").is_displayed()
    assert page.facts()["tag"] == "2"


def test_credit_is_spent_owed_and_repaid(open_page):
    page = open_page(2, "credit", 600, options=EXACT)
    page.press("t")
    repaid = -(-WINDOW // 4 // 16256) * 16256

    go_to(page, "step.kind === 'repay'")
    assert page.one("#function code").text == "peer_repay"
    assert f"sends back {repaid:,} bytes" in page.one("#sentence").text
    assert "0 flight: CREDIT from 1 8.02 MiB" in page.value(SHOWN.strip())
    page.press("p")
    assert f"owes {repaid:,} B to rank 0" in page.texts(".accounts li")

    go_to(page, "step.kind === 'regain'")
    assert page.texts("[data-rank='0'] .chip.gone") == ["CREDIT from 1 8.02 MiB"]
    left = WINDOW - 600 * 16256 - 256 + repaid
    assert page.texts(".accounts .new") == [f"{left:,} B for rank 1"]


@pytest.mark.parametrize(
    ("ranks", "scene", "options"),
    [
        (2, ["protocols"], []),
        (3, ["ring", 2], ["--check"]),
        (2, ["rarities"], []),
        (2, ["threads", 5], []),
        (4, ["halves"], EXACT),
        (2, ["window"], []),
        (2, ["window"], EXACT),
    ],
)
def test_every_step_is_told_and_the_queues_are_as_recorded(open_page, ranks, scene, options):
    page = open_page(ranks, *scene, options=options)
    page.press("t")
    sentences = page.value(SHOW_ALL)

    assert [text for text in sentences if "undefined" in text or "NaN" in text] == []
    assert page.value(WRONG_DEPTHS.strip()) == []
    assert page.value(LEFT_IN_FLIGHT) == 0
    functions = set(page.value("steps.map(step => tell(step).name)"))
    expected = {"rarities": {"cancel_receive", "withdraw", "p2p_claim"}, "window": {"access_start"}}
    assert functions >= expected.get(scene[0], {"end_call"})


def test_a_deadlock_ends_with_what_is_stuck(open_page):
    page = open_page(2, "deadlock")
    page.press("t", Keys.END)

    assert sorted(page.value(SHOWN.strip())) == [
        "0 posted: from 1 tag 0",
        "1 posted: from 0 tag 0",
        "1 unexpected: EAGER from 0 tag 1, 8 B",
    ]


def test_a_long_queue_shows_its_ends_and_what_changed(open_page):
    page = open_page(2, "pile", 30, options=EXACT)
    page.press("t")
    go_to(page, "step.kind === 'match'")

    assert page.texts("[data-rank='1'] [data-place=unexpected] li") == [
        "EAGER from 0 tag 0, 8 B",
        "EAGER from 0 tag 1, 8 B",
        "27 more",
        "EAGER from 0 tag 29, 8 B",
    ]
    assert page.texts(".chip.gone") == ["EAGER from 0 tag 29, 8 B"]


def test_what_was_dropped_is_declared_and_not_made_up(open_page):
    page = open_page(2, "pile", 100, options=[*EXACT, "--trace-events", 90])
    page.press("t", Keys.HOME)
    assert page.texts("[data-rank='1'] [data-place=unexpected] li") == ["not recorded"]

    go_to(page, "step.kind === 'match'")
    (queue,) = page.texts("[data-rank='1'] [data-place=unexpected] li")
    tag = page.value("view.step.message.tag")
    assert queue == f"{tag} from before the record"
    assert page.texts("[data-rank='0'] .accounts li") == [f"{WINDOW - 100 * 264:,} B for rank 1"]
    assert page.value(LEFT_IN_FLIGHT) == 0
    assert all(page.value(SHOW_ALL))


def test_a_pause_in_the_recording_is_declared(open_page):
    page = open_page(2, "pcontrol")
    page.press("t")
    go_to(page, "step.rank === 1 && step.mark?.level === 0")

    assert page.texts("[data-rank='1'] li") == ["not recorded"] * 4
    assert page.value(LEFT_IN_FLIGHT) == 0


def test_of_many_ranks_those_concerned_come_first(open_page):
    page = open_page(40, "ring", 1, options=EXACT)
    page.press("t")
    go_to(page, "step.kind === 'send' && step.rank === 37")

    assert page.texts(".who b")[:3] == ["Rank 37", "Rank 38", "Rank 0"]
    page.one("#ranks button").click()
    assert len(page.all(".who")) == 40


def test_200000_events_can_be_stepped_through(open_page):
    page = open_page(2, "ring", 22_000, address="#?step=150000")
    page.press("n")

    assert page.one("#step-count").text.startswith("Step 150,001 of ")
    assert page.value("document.querySelectorAll('*').length") < 1000
    assert page.one("#thinned").get_attribute("textContent") == ""
