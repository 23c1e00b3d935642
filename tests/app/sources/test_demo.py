from workbench.app.sources import demo


def test_the_programme_takes_prices_from_linked_pages_with_no_network(store, cli, job):
    name = demo.add_programme_demo(store, job).name
    assert cli("approve", name).code == 0
    ran = cli("run", name)
    assert (ran.code, len(ran.lines)) == (0, 9)
    last = ran.lines[-1]
    assert (last["title"], last["date"], last["venue"]) == ("Kestrel Brass", "2027-04-10", "Main Hall")
    assert last["price"]["amount"] == "15"
