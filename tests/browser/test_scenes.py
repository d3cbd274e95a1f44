"""Scenes, with an RM at a laptop and a player on a phone's touch screen."""

from io import BytesIO

import pytest
from PIL import Image, ImageDraw
from playwright.sync_api import expect

from play.table import TableState
from tests.browser.seats import (
    PHONE,
    budget,
    dialog,
    follow,
    newest,
    press,
    scrolls_sideways,
    submit,
    wait_until_live,
)
from tests.journal.desk import write
from tests.scenes.maps import Sent, change, lit, make, put, reveal, saved
from tests.servers import wait_until

pytestmark = pytest.mark.slow

TOUCH = {"has_touch": True, "is_mobile": True, "reduced_motion": "reduce"}
HALL, TOMB = (40, 160, 40), (230, 0, 230)
# The deepest tile that is on the page tells where the picture is, and how large.
LOCATE = """([x, y, side]) => {
    const tiles = [...document.querySelectorAll("[data-tile]")];
    const tile = tiles.toSorted((a, b) => b.dataset.tile[0] - a.dataset.tile[0])[0];
    const [z, column, row] = tile.dataset.tile.split("/").map(Number);
    const span = 512 * 2 ** (Math.ceil(Math.log2(side / 512)) - z);
    const { left, top, width } = tile.getBoundingClientRect();
    return [left + (x / span - column) * width, top + (y / span - row) * width];
}"""


def at(page, x, y, side=2100):
    """Where a pixel of the picture is on the screen."""
    expect(page.locator("[data-tile]").first).to_be_attached()
    return page.evaluate(LOCATE, [x, y, side])


def token(page, name):
    return page.locator(f'.token[data-name="{name}"]')


def where(page, name):
    return page.locator(f'.scene-list [data-name="{name}"] .where')


def tool(page, name):
    page.get_by_role("radio", name=name, exact=True).check()


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=4)
    page.mouse.up()


def touch(page, *frames):
    """Each frame is where the fingers are."""
    session = page.context.new_cdp_session(page)
    kinds = ["touchStart", *["touchMove"] * (len(frames) - 1), "touchEnd"]
    for kind, fingers in zip(kinds, [*frames, []], strict=True):
        points = [{"x": x, "y": y} for x, y in fingers]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})


def shows(page, colour):
    pixels = Image.open(BytesIO(page.locator(".scene-map").screenshot())).convert("RGB")
    common = (found for count, found in pixels.getcolors(2**24) if count > 99)
    return pytest.approx(colour, abs=12) in common


def test_an_rm_and_a_player_on_a_phone_explore_a_fogged_map_and_fight_on_it(cast, seats):
    barrow = Image.new("RGB", (2100, 1400), HALL)
    ImageDraw.Draw(barrow).rectangle((1050, 0, 2100, 1400), TOMB)
    rm, ana = seats.signed_in(cast.rm), seats.at_table(cast.ana, PHONE, **TOUCH)
    assert ana.evaluate("typeof L") == "undefined"

    rm.goto(cast.rm.url("scenes"))
    follow(rm, "New scene")
    file = {"name": "The barrow.png", "mimeType": "image/png", "buffer": saved(barrow).read()}
    dialog(rm).get_by_label("Picture").set_input_files(file)
    press(dialog(rm), "Make it")
    wait_until_live(rm)
    tool(rm, "Reveal")
    drag(rm, at(rm, 560, 420), at(rm, 1040, 980))
    scene = cast.campaign.scenes.get()
    wait_until(lambda: cast.campaign.scenes.get().masks, "the first reveal")
    cast.rm.does("fight-new", name="The tomb", creature="goblin", number=2)
    fight = cast.campaign.encounters.get()
    cast.rm.does("token-new", scene, fight=fight.key, x=1295, y=735)
    put(cast.rm, scene, 735, 735, who=cast.fighter.key)
    expect(ana.get_by_role("button", name="Scene")).to_be_hidden()

    rm.goto(cast.rm.url("table"))
    wait_until_live(rm)
    with budget(rm, 2):
        follow(rm, "Show a scene")
        submit(rm, "Show The barrow")
    expect(token(ana, "Brann")).to_be_visible()
    wait_until(lambda: shows(ana, HALL), "the hall")
    assert not shows(ana, TOMB)
    assert not scrolls_sideways(ana)
    expect(token(rm, "Goblin 1")).to_be_visible()
    expect(ana.locator(".token")).to_have_count(1)

    # She drags her token to the door, and then taps it a square on.
    touch(ana, *([at(ana, x, 735)] for x in (735, 800, 880, 945)))
    expect(where(rm, "Brann")).to_have_text("N11")
    token(ana, "Brann").tap()
    ana.touchscreen.tap(*at(ana, 1015, 735))
    expect(where(rm, "Brann")).to_have_text("O11")

    tool(rm, "Reveal")
    tool(rm, "Brush")
    drag(rm, at(rm, 1050, 735), at(rm, 1450, 735))
    wait_until(lambda: shows(ana, TOMB), "the tomb")
    press(rm, "Undo revealing an area")
    wait_until(lambda: not shows(ana, TOMB), "the fog to close")
    tool(rm, "Polygon")
    for corner in ((1000, 450), (1550, 450), (1550, 1000), (1000, 1000)):
        rm.mouse.click(*at(rm, *corner))
    press(rm, "Finish")
    wait_until(lambda: shows(ana, TOMB), "the tomb")
    expect(ana.locator(".token")).to_have_count(1)

    wide = token(ana, "Brann").bounding_box()["width"]
    touch(ana, *([(180 - gap, 200), (180 + gap, 200)] for gap in (100, 85, 70, 55)))
    wait_until(lambda: token(ana, "Brann").bounding_box()["width"] < 0.7 * wide, "the pinch")

    cast.rm.does("fight-start", fight)
    cast.rm.does("round-new")
    while (key := TableState(cast.campaign).fighting().current()) != cast.fighter.key:
        cast.rm.does("end-turn", key)
    expect(token(ana, "Brann").locator(".current")).to_be_visible()
    expect(ana.locator(".token")).to_have_count(4)
    press(ana, "Fit to the screen")
    with budget(ana, 2):
        token(ana, "Goblin 2").tap()
        submit(ana, "Attack")
    expect(newest(rm)).to_contain_text("Brann attacks Goblin 2")
    cast.rm.does("talishar-wound", cast.named("Goblin 1"), where="physical", amount=20)
    expect(token(ana, "Goblin 1").locator(".fallen")).to_be_visible()

    cast.rm.does("fight-end", fight)
    expect(ana.locator(".token")).to_have_count(2)


def test_a_keyboard_moves_a_token_and_a_move_outlasts_a_lost_connection(cast, seats):
    scene = lit(cast.rm)
    put(cast.rm, scene, 35, 35, who=cast.fighter.key)
    cart = put(cast.rm, scene, 245, 315, label="A <i>cart")
    ana = seats.at_table(cast.ana)
    ana.get_by_label("List of tokens").first.check()
    expect(where(ana, "A <i>cart")).to_have_text("D5 · 25 ft")

    ana.get_by_role("button", name="Brann, A1").press("Enter")
    for key in ("ArrowRight", "ArrowRight", "ArrowDown"):
        ana.keyboard.press(key)
    wait_until(lambda: Sent(cast.ben).places["Brann"] == (175, 105), "the arrows")

    ana.context.set_offline(True)
    ana.get_by_label("Move it to").fill("d 7")
    ana.keyboard.press("Enter")
    cast.rm.does("token-move", scene, cart, x=245, y=35)
    ana.context.set_offline(False)
    expect(where(ana, "A <i>cart")).to_have_text("D1 · 30 ft")
    wait_until(lambda: Sent(cast.ben).places["Brann"] == (245, 455), "the move to be sent again")


def test_the_rm_lines_up_a_grid_draws_and_points(cast, seats):
    scene = lit(cast.rm)
    put(cast.rm, scene, 900, 500, leads_to=f"page:{write(cast.rm, 'The well', 'It is dry.').key}")
    rm, ana = seats.at_table(cast.rm), seats.at_table(cast.ana, PHONE, **TOUCH)

    tool(rm, "Grid")
    drag(rm, at(rm, 320, 900), at(rm, 1220, 900))
    rm.get_by_label("Cells apart").fill("9")
    rm.get_by_label("A cell is").fill("2")
    rm.get_by_label("Unit").fill("m")
    press(rm, "Save the grid")
    expect(rm.get_by_role("radio", name="Move")).to_be_checked()
    grid = cast.campaign.scenes.get().grid
    assert (grid.cell, grid.x, grid.y) == pytest.approx((100, 20, 0), abs=6)

    tool(rm, "Draw")
    drag(rm, at(rm, 300, 700), at(rm, 900, 700))
    expect(ana.locator("path.ink")).to_have_count(1)
    tool(rm, "Erase")
    rm.mouse.click(*at(rm, 600, 700))
    expect(ana.locator("path.ink")).to_have_count(0)

    rm.get_by_label("More for this scene").click()
    press(rm, "Bring everyone here")
    expect(ana.locator(".ping")).to_have_text("Rae")
    expect(ana.locator(".scene-map")).to_be_visible()
    tool(ana, "Ruler")
    for x in (570, 1370):
        ana.touchscreen.tap(*at(ana, x, 850))
    expect(ana.locator(".measure")).to_have_text("16 m")
    tool(ana, "Ping")
    ana.touchscreen.tap(*at(ana, 700, 850))
    expect(rm.locator(".ping").get_by_text("Ana")).to_be_visible()

    tool(ana, "Move")
    token(ana, "The well").tap()
    follow(ana, "Open The well")
    expect(dialog(ana)).to_contain_text("It is dry.")


def test_a_click_moves_only_what_has_just_been_picked_up_and_undo_says_what_it_takes(cast, seats):
    scene = make(cast.rm)
    reveal(cast.rm, scene, 0, 0, 1000, 1400)
    cast.rm.does("scene-show", scene)
    put(cast.rm, scene, 1600, 300, leads_to=f"page:{write(cast.rm, 'The well', 'It is dry.').key}")
    put(cast.rm, scene, 1645, 665, label="A wight")
    rm = seats.at_table(cast.rm, reduced_motion="reduce")
    ana = seats.at_table(cast.ana, PHONE, **TOUCH)
    undo, before = rm.locator("#scene-undo button"), Sent(cast.rm).places

    def click_the_hall():
        token(rm, "A wight").hover()  # It waits for the map to stop panning.
        rm.mouse.click(*at(rm, 900, 600))

    token(rm, "The well").click()
    follow(rm, "Open The well")
    expect(rm.get_by_text("It is dry.")).to_be_visible()
    rm.keyboard.press("Escape")
    click_the_hall()
    token(rm, "The well").click()
    click_the_hall()
    token(rm, "A wight").click()
    follow(rm, "Change the token of A wight")
    submit(rm, "Save")
    click_the_hall()
    token(rm, "A wight").click()
    rm.locator("#say textarea").click()
    click_the_hall()
    expect(undo).to_have_accessible_name("Undo moving A wight")
    assert Sent(cast.rm).places == before

    token(rm, "The well").click()
    press(rm, "Move The well")
    click_the_hall()
    expect(token(ana, "The well")).to_be_attached()
    press(rm, "Undo moving The well")
    expect(ana.locator(".token")).to_have_count(0)
    assert Sent(cast.rm).places == before
    assert Sent(cast.ana).ground["fog"]

    tool(rm, "Reveal")
    rm.mouse.click(*at(rm, 1200, 900))
    press(rm, "Undo the unfinished shape")
    expect(undo).to_have_accessible_name("Undo moving A wight")


def test_on_a_large_map_the_rm_starts_where_the_party_is(cast, seats):
    scene = make(cast.rm, columns=60, rows=60)
    reveal(cast.rm, scene, 0, 0, 700, 700)
    put(cast.rm, scene, 35, 35, who=cast.fighter.key)
    cast.rm.does("scene-show", scene)
    rm = seats.at_table(cast.rm)
    brann = token(rm, "Brann")
    expect(brann).to_be_in_viewport()
    rm.set_viewport_size({"width": 1000, "height": 600})
    expect(brann).to_be_in_viewport(ratio=0.9)
    close = brann.bounding_box()["width"]
    press(rm, "Fit to the screen")
    wait_until(lambda: brann.bounding_box()["width"] < 0.7 * close, "the whole map")


@pytest.mark.parametrize("how", ["paste", "drop"])
def test_a_picture_is_pasted_or_dropped(cast, seats, how):
    rm = seats.signed_in(cast.rm)
    rm.goto(cast.rm.url("scenes"))
    rm.evaluate(
        """([how, bytes]) => {
            const data = new DataTransfer();
            data.items.add(new File([new Uint8Array(bytes)], "image.png"));
            const options = { bubbles: true, dataTransfer: data, clipboardData: data };
            const Kind = how === "drop" ? DragEvent : ClipboardEvent;
            document.body.dispatchEvent(new Kind(how, options));
        }""",
        [how, list(saved(Image.new("RGB", (90, 60), HALL)).read())],
    )
    expect(dialog(rm).get_by_label("Name")).to_be_focused()
    rm.keyboard.type("A meadow\n")
    expect(rm.get_by_role("heading", name="A meadow", level=2)).to_be_visible()
    assert cast.campaign.scenes.get().pyramid == (90, 60)


def test_the_map_appears_after_its_code_failed_to_download(seats, cast):
    lit(cast.rm)
    page = seats.signed_in(cast.ana)
    page.route("**/scenes/grid.js", lambda route: route.abort("internetdisconnected"), times=1)
    page.goto(cast.ana.url("table"))
    expect(page.locator("[data-tile]").first).to_be_attached()


@pytest.mark.slow
def test_a_token_shows_each_viewer_what_the_turn_order_does(skirmish, seats):
    cast, [goblin, _] = skirmish, skirmish.goblins
    scene = lit(cast.rm)
    change(cast.rm, "token-new", scene, who="fight")
    rm, ana = seats.signed_in(cast.rm), seats.at_table(cast.ana)
    rm.goto(seats.server + cast.rm.url("scene", scene))
    cast.rm.does("talishar-wound", goblin, where="physical", amount=1)
    cast.rm.does("effects", who=goblin.key, effect="bleeding")
    cast.rm.does("effects", who=cast.mage.key, effect="poisoned", hidden="on")

    expect(token(rm, "Ilva").locator(".if-affected")).to_be_visible()
    expect(token(ana, "Goblin 1").locator(".if-hurt")).to_be_visible()
    expect(token(ana, "Goblin 1")).to_contain_text("Bleeding")
    expect(token(ana, "Goblin 2").locator(".badge:visible")).to_have_count(0)
    expect(token(ana, "Ilva").locator(".badge:visible")).to_have_count(0)
    expect(token(ana, "Brann").locator(".current.party")).to_be_visible()
    expect(rm.locator("#scene-tokens .vitals")).to_have_count(4)
    expect(ana.locator("#scene-tokens .vitals")).to_have_count(1)
    cast.rm.does("talishar-wound", goblin, where="physical", amount=20)
    for page in (rm, ana):
        expect(token(page, "Goblin 1").locator(".if-fallen")).to_be_visible()
    cast.ana.does("end-turn", cast.fighter)
    expect(token(ana, "Goblin 2").locator(".current")).to_be_visible()
    expect(ana.locator("p#turn")).to_contain_text("waiting for Goblin 2")
