"""`--split`, and what the commands say about the files and codecs that they are given."""

from tests.support.captures import call, har


def record(shop, note):
    calls = call("/orders/1", {"id": 1, "note": note}), call("/me", {"name": "Ada"})
    (shop.folder / "app.har").write_text(har(*calls))


def test_check_gates_each_endpoint(shop):
    record(shop, "short")
    shop.commit()
    record(shop, "a good deal longer")
    result = shop.payloadbench("check", "--split", "app.har", "--base", "HEAD", exits=1)
    assert "Failed: GET /orders/{id} response as JSON grew" in result.stdout


def test_submit_prints_the_table_and_what_it_left_out(connected_shop):
    shop = connected_shop
    record(shop, "again and " * 100)
    (shop.folder / "session").mkdir()
    (shop.folder / "app.har").rename(shop.folder / "session/app.har")
    (shop.folder / "session/package.json").write_text('{"name": "app"}')
    flags = "--profile", "size", "--codecs", "python/json,python/orjsn", "--skip", "/me", "--split"
    result = shop.payloadbench("submit", "session", *flags, exits=0)
    assert "The advised steps save" in result.stdout and "You left it out" in result.stdout
    assert "Left out package.json" in result.stderr
    assert "matches python/orjsn. The nearest is python/orjson." in result.stderr
